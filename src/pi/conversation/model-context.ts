import type { ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { areStepsFinished } from "../../core/implementation.js";
import { type Implementation, latestOf, type Revision, type Round } from "../../core/state.js";
import { undoNews } from "../../core/work-messages.js";
import type { Basics } from "../host/basics.js";
import {
  approvedPlanMessage,
  type ContractMode,
  contractMessage,
  editedPlanMessage,
  type HiddenMessage,
  lastContractDetails,
  lastContractOn,
  PLAN_TYPE,
  revisionNumberMessage,
  unapprovedPlanMessage,
} from "./contracts.js";
import { bindsThinkingToHistory, withoutSupersededPlans } from "./lean.js";
import { type Message, messagesIn, sinceCompaction } from "./messages.js";
import { canPieceTogether, handoffIn, lastMentionOn, type PlanMention } from "./plan-trail.js";

const PEER_CONTRACT_TYPE = "plan-mode-context";

interface Deps extends Basics<"session" | "settings"> {
  readonly asksForProgress: () => boolean;
  readonly describeShell: () => Promise<string>;
}

/**
 * Makes sure that the model has the current contract and the exact plan, without changing what it was sent before.
 * Whatever it lacks is appended to the conversation and stored. Only where Pi gives no chance of that, as for a
 * queued message, is it added to each request instead, at a place that does not move.
 */
export class ModelContext {
  /** The last contract that the model was given. It counts as outdated once a compaction has removed it. */
  private told: ContractMode | "outdated" | undefined;
  /** What that contract said about the shell. A resume may bring other settings, or another machine. */
  private toldOfShell: string | undefined;
  /** The revision that it said is being amended. An amendment and a new round can follow each other directly. */
  private toldOfAmendment: number | undefined;
  /** The last revision that the model wrote or was given, with its number if the model was told that. */
  private shown: PlanMention = {};
  private insertions: { index: number; message: HiddenMessage }[] = [];
  private isCompacted = false;
  private hasPeerContracts = false;

  constructor(private readonly deps: Deps) {}

  /** Works out what the model can still read of a branch. Call it after a compaction too. */
  restore(branch: readonly SessionEntry[]): void {
    const kept = sinceCompaction(branch);
    this.isCompacted = kept !== branch;
    this.told = lastContractOn(kept) ?? (lastContractOn(branch) && "outdated");
    this.toldOfShell = lastContractDetails(kept)?.shell;
    this.toldOfAmendment = lastContractDetails(kept)?.amends;
    this.shown = lastMentionOn(kept);
    const { round } = this.deps.session;
    const known = round && this.knownIn(round);
    if (this.isCompacted && known && !canPieceTogether(messagesIn(kept), round, known)) this.shown = {};
    this.hasPeerContracts = kept.some(
      (entry) => entry.type === "custom_message" && entry.customType === PEER_CONTRACT_TYPE,
    );
    this.insertions = [];
  }

  modelWrote({ digest, number }: Revision, { knowsNumber }: { knowsNumber: boolean }): void {
    this.shown = { digest, revision: knowsNumber ? number : undefined };
  }

  userSaid(text: string): void {
    this.shown = handoffIn(text) ?? this.shown;
  }

  knows({ digest }: Revision): boolean {
    return this.shown.digest === digest;
  }

  /** Ends retention after a run, if `retention` is `clear-on-start` or `clear-after-first-run`. */
  endRetention(): void {
    if (!this.deps.session.isPlanning && this.deps.settings.values.retention.startsWith("clear-"))
      this.deps.session.dispatch({ type: "released" });
  }

  /** The contract to append, if the mode or the shell's protection has changed. A session that never planned gets none. */
  async contractDue(isHandoff: boolean): Promise<HiddenMessage | undefined> {
    const { isGateShut, implementation, handedOff } = this.deps.session;
    const mode = isGateShut && !isHandoff ? "planning" : "normal";
    const shell = mode === "planning" ? await this.deps.describeShell() : undefined;
    const amended = mode === "planning" && !handedOff ? implementation : undefined;
    const isKnown = this.told === mode && this.toldOfShell === shell && this.toldOfAmendment === amended?.revision;
    if (isKnown || (this.told === undefined && mode === "normal" && !isHandoff)) return undefined;
    this.told = mode;
    this.toldOfShell = shell;
    this.toldOfAmendment = amended?.revision;
    return contractMessage(mode, shell, amended);
  }

  /** What to append to a prompt so that the model knows the latest revision, and its number. */
  async planDue(prompt: string): Promise<HiddenMessage | undefined> {
    const text = await this.textDue();
    const { isPlanning, latest } = this.deps.session;
    if (text || !isPlanning || !latest || latest.number === this.shown.revision) return text;
    this.shown = { digest: latest.digest, revision: latest.number };
    // Our own messages, such as feedback, name the revision themselves.
    const isNamed = latest.author === "model" && new RegExp(`revision ${latest.number}\\b`).test(prompt);
    return isNamed ? undefined : revisionNumberMessage(latest);
  }

  /** What the person has undone of the work, unless the prompt says so itself. */
  undoNewsDue(prompt = ""): HiddenMessage | undefined {
    const { session } = this.deps;
    const content = session.work && undoNews(session.work);
    if (!content || prompt.includes(content)) return undefined;
    session.dispatch({ type: "news_told" });
    return { customType: PLAN_TYPE, content: `From the user: ${content}`, display: false, details: {} };
  }

  /** The contract and plan that the model lacks, for a turn without a prompt hook. A handoff needs neither. */
  async allDue(): Promise<HiddenMessage[]> {
    if (this.deps.session.handoff) return [];
    return [await this.contractDue(false), await this.textDue()].filter((message) => message !== undefined);
  }

  /** The messages to send in one request, or `undefined` if they need no change. */
  async outbound(original: Message[], model: ExtensionContext["model"]): Promise<Message[] | undefined> {
    const { round, latest, isGateShut } = this.deps.session;
    if (!round && !this.told && !isGateShut) return undefined;

    let messages = original;
    if (this.hasPeerContracts)
      messages = messages.filter((each) => each.role !== "custom" || each.customType !== PEER_CONTRACT_TYPE);
    // Queued messages and turns that other extensions start get no prompt hook.
    for (const message of await this.allDue()) this.insertions.push({ index: messages.length, message });
    for (const { index, message } of this.insertions.toReversed()) {
      messages = messages.toSpliced(index, 0, { role: "custom", timestamp: 0, ...message });
    }
    const isLean = this.deps.settings.values.context === "lean" && !bindsThinkingToHistory(model);
    // The approved revision is never shortened, even if an abandoned amendment added later ones.
    if (isLean && round && round.revisions.length > 1 && latest === latestOf(round))
      messages = withoutSupersededPlans(messages, round);
    return messages === original ? undefined : messages;
  }

  /** The plan in force if it is new to the model: as a diff from a revision that it knows, or else whole. */
  private async textDue(): Promise<HiddenMessage | undefined> {
    const { isPlanning, round, latest, handedOff } = this.deps.session;
    if (!round || !latest || this.knows(latest)) return undefined;
    const known = this.knownIn(round);
    // After an exit the model still gets the person's edits, as they may ask for that plan. A compaction ends this.
    const isWanted = handedOff ? this.isRetained(handedOff) : isPlanning || known || !this.isCompacted;
    if (!isWanted) return undefined;

    this.shown = { digest: latest.digest, revision: latest.number };
    if (handedOff) return approvedPlanMessage(handedOff, this.deps.asksForProgress());
    const diff = isPlanning && known && (await import("./plan-diff.js")).diffForModel(known, latest);
    return known && diff ? editedPlanMessage(known, latest, diff) : unapprovedPlanMessage(latest);
  }

  private knownIn(round: Round): Revision | undefined {
    const known = round.revisions.filter((revision) => this.knows(revision));
    return known.find(({ number }) => number === this.shown.revision) ?? known.at(-1);
  }

  /** Whether the approved plan is given to the model again when it has lost it. */
  isRetained(implementation: Implementation): boolean {
    const { retention } = this.deps.settings.values;
    const isOver = retention === "clear-on-start" || (retention === "until-done" && areStepsFinished(implementation));
    return implementation.retained && !isOver;
  }
}
