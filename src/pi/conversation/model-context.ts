import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import type { PlanSession } from "../../core/session.js";
import { latestOf, type Revision, type Round } from "../../core/state.js";
import type { LiveSettings } from "../host/live-settings.js";
import {
  approvedPlanMessage,
  CONTRACT_TYPE,
  type ContractMode,
  contractMessage,
  editedPlanMessage,
  type HiddenMessage,
  lastContractOn,
  modeOfContract,
  revisionNumberMessage,
  unapprovedPlanMessage,
} from "./contracts.js";
import { withoutSupersededPlans } from "./lean.js";
import { type Message, showsPlan } from "./messages.js";
import { lastMentionOn, missingBase, type PlanMention } from "./plan-trail.js";

const PEER_CONTRACT_TYPE = "plan-mode-context";

/**
 * Makes sure that the model has the current contract and the exact plan, without changing what it was sent before.
 * Normally they are appended to a prompt and stored. Where that was not possible, or compaction took them away,
 * they are inserted into each request at a place that does not move.
 */
export class ModelContext {
  /** The last contract that the model was given. */
  private told: ContractMode | "outdated" | undefined;
  /** The last revision that the model wrote or was given, with its number if the model was told that. */
  private shown: PlanMention = {};
  private insertions: { index: number; message: HiddenMessage }[] = [];
  /** The stretch for which the messages were last searched. Searching on every request would not scale. */
  private searched: string | undefined;
  private hasPeerContracts = false;

  constructor(
    private readonly session: PlanSession,
    private readonly settings: LiveSettings,
  ) {}

  restore(branch: readonly SessionEntry[]): void {
    this.told = lastContractOn(branch);
    this.shown = lastMentionOn(branch);
    this.hasPeerContracts = branch.some(
      (entry) => entry.type === "custom_message" && entry.customType === PEER_CONTRACT_TYPE,
    );
    this.forgetInsertions();
  }

  forgetInsertions(): void {
    this.searched = undefined;
    this.insertions = [];
  }

  modelWrote({ digest, number }: Revision, { knowsNumber }: { knowsNumber: boolean }): void {
    this.shown = { digest, revision: knowsNumber ? number : undefined };
  }

  knows({ digest }: Revision): boolean {
    return this.shown.digest === digest;
  }

  /** Unless the settings keep it, an approved plan is retained for one run only. */
  endRetention(): void {
    if (this.session.phase === "off" && this.settings.values.retention !== "keep")
      this.session.dispatch({ type: "released" });
  }

  /** The contract to append, if the mode has changed. A session that never planned gets none. */
  contractDue(isHandoff: boolean): HiddenMessage | undefined {
    const mode = this.session.isGateShut && !isHandoff ? "planning" : "normal";
    if (this.told === mode || (this.told === undefined && mode === "normal" && !isHandoff)) return undefined;
    this.told = mode;
    return contractMessage(mode);
  }

  /** What to append to a prompt so that the model knows the latest revision, and its number. */
  async planDue(prompt: string): Promise<HiddenMessage | undefined> {
    const edits = await this.editsDue();
    const { phase, latest } = this.session;
    if (edits || phase === "off" || !latest || latest.number === this.shown.revision) return edits;
    this.shown = { digest: latest.digest, revision: latest.number };
    // Our own messages, such as feedback, name the revision themselves.
    const isNamed = latest.author === "model" && new RegExp(`revision ${latest.number}\\b`).test(prompt);
    return isNamed ? undefined : revisionNumberMessage(latest);
  }

  /** The messages of one request, or nothing when they are fine as they are. */
  async outbound(original: Message[]): Promise<Message[] | undefined> {
    const { session } = this;
    const { round } = session;
    if (!round && !this.told && !session.isGateShut) return undefined;

    let messages = original;
    if (this.hasPeerContracts)
      messages = messages.filter((each) => each.role !== "custom" || each.customType !== PEER_CONTRACT_TYPE);
    if (this.searched !== this.stretch()) this.insertWhatIsMissing(messages);
    // Queued messages and turns that other extensions start get no prompt hook. A handoff has had its own.
    if (!session.handoff) {
      for (const message of [this.contractDue(false), await this.editsDue()]) {
        if (message) this.insertions.push({ index: messages.length, message });
      }
    }
    for (const { index, message } of this.insertions.toReversed()) {
      messages = messages.toSpliced(index, 0, { role: "custom", timestamp: 0, ...message });
    }
    if (this.settings.values.context === "lean" && round && round.revisions.length > 1)
      messages = withoutSupersededPlans(messages, round);
    return messages === original ? undefined : messages;
  }

  /** The latest revision if it is new to the model: as a diff from the one that it knows, or else whole. */
  private async editsDue(): Promise<HiddenMessage | undefined> {
    // A round that was left counts too, and goes whole: the person may now ask for the plan as they edited it.
    const { phase, round } = this.session.state.stage;
    const latest = latestOf(round);
    if (!latest || this.knows(latest)) return undefined;
    const base = phase === "off" ? undefined : this.knownIn(round);
    this.shown = { digest: latest.digest, revision: latest.number };
    const diff = base && (await import("./plan-diff.js")).diffForModel(base, latest);
    return base && diff ? editedPlanMessage(base, latest, diff) : unapprovedPlanMessage(latest);
  }

  private knownIn(round: Round): Revision | undefined {
    const known = round.revisions.filter((revision) => this.knows(revision));
    return known.find(({ number }) => number === this.shown.revision) ?? known.at(-1);
  }

  /** The round whose plan the model must have. */
  private roundInForce(): Round | undefined {
    const { stage } = this.session.state;
    if (stage.phase !== "off") return stage.round;
    const isRetained = stage.implementation?.retained && this.settings.values.retention !== "clear-on-start";
    return isRetained ? stage.implementation.round : undefined;
  }

  /** Insertions stay as they are within a round, and again within its implementation, which drops unapproved plans. */
  private stretch(): string {
    const { phase, handoff } = this.session;
    return `${this.roundInForce()?.id} ${phase === "off" || handoff ? "implementing" : "planning"}`;
  }

  private insertWhatIsMissing(messages: readonly Message[]): void {
    const { stage } = this.session.state;
    const round = this.roundInForce();
    const latest = latestOf(round);
    const missing: HiddenMessage[] = [];

    const contract = messages.findLast((message) => message.role === "custom" && message.customType === CONTRACT_TYPE);
    if (contract?.role === "custom") this.told = modeOfContract(contract.details);
    else if (this.told && this.told !== "outdated") missing.push(contractMessage(this.told));

    if (latest && stage.phase === "off") {
      if (!messages.some((message) => showsPlan(message, latest.text)))
        missing.push(approvedPlanMessage(latest, stage.implementation?.notes ?? ""));
    } else if (round && latest && !this.session.handoff) {
      const known = this.knownIn(round) ?? latest;
      const base = missingBase(messages, round, known);
      if (base) missing.push(unapprovedPlanMessage(base));
      if (base === known) this.shown = { digest: known.digest, revision: known.number };
    }
    const index = messages[0]?.role === "compactionSummary" ? 1 : 0;
    this.insertions = missing.map((message) => ({ index, message }));
    this.searched = this.stretch();
  }
}
