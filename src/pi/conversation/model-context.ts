import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import type { PlanRecord } from "../../core/records.js";
import type { PlanSession } from "../../core/session.js";
import { latestOf, type Revision, type Round } from "../../core/state.js";
import type { LiveSettings } from "../host/live-settings.js";
import { isRecord } from "../session/store.js";
import {
  approvedPlanMessage,
  CONTRACT_TYPE,
  type ContractMode,
  contractMessage,
  type HiddenMessage,
  lastContractOn,
  modeOfContract,
  PLAN_TYPE,
  unapprovedPlanMessage,
} from "./contracts.js";
import { withoutSupersededPlans } from "./lean.js";
import { type Message, showsPlan } from "./messages.js";

const PEER_CONTRACT_TYPE = "plan-mode-context";

/**
 * Makes sure that the model has the current contract and the exact plan, without changing what it was sent before.
 * Normally they are appended to a prompt and stored. Where that was not possible, or compaction took them away,
 * they are inserted into each request at a place that does not move.
 */
export class ModelContext {
  /** The last contract that the model was given. */
  private told: ContractMode | "outdated" | undefined;
  /** Digest of the last revision that the model wrote or was given. */
  private shown: string | undefined;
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
    this.shown = branch.map(digestShownBy).findLast(Boolean);
    this.hasPeerContracts = branch.some(
      (entry) => entry.type === "custom_message" && entry.customType === PEER_CONTRACT_TYPE,
    );
    this.forgetInsertions();
  }

  forgetInsertions(): void {
    this.searched = undefined;
    this.insertions = [];
  }

  modelWrote({ digest }: Revision): void {
    this.shown = digest;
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

  /** The latest revision to append, if it is a person's and new to the model. */
  planDue(): HiddenMessage | undefined {
    // A round that was left counts too: the person may now ask for the plan as they edited it.
    const latest = latestOf(this.session.state.stage.round);
    if (!latest || latest.digest === this.shown) return undefined;
    this.shown = latest.digest;
    return unapprovedPlanMessage(latest);
  }

  /** The messages of one request, or nothing when they are fine as they are. */
  outbound(original: Message[]): Message[] | undefined {
    const { session } = this;
    const { round } = session;
    if (!round && !this.told && !session.isGateShut) return undefined;

    let messages = original;
    if (this.hasPeerContracts)
      messages = messages.filter((each) => each.role !== "custom" || each.customType !== PEER_CONTRACT_TYPE);
    if (this.searched !== this.stretch()) this.insertWhatIsMissing(messages);
    // Queued messages and turns that other extensions start get no prompt hook. A handoff has had its own.
    if (!session.handoff) {
      for (const message of [this.contractDue(false), this.planDue()]) {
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
    const latest = latestOf(this.roundInForce());
    const missing: HiddenMessage[] = [];

    const contract = messages.findLast((message) => message.role === "custom" && message.customType === CONTRACT_TYPE);
    if (contract?.role === "custom") this.told = modeOfContract(contract.details);
    else if (this.told && this.told !== "outdated") missing.push(contractMessage(this.told));

    if (latest && !messages.some((message) => showsPlan(message, latest.text))) {
      this.shown = latest.digest;
      missing.push(
        stage.phase === "off"
          ? approvedPlanMessage(latest, stage.implementation?.notes ?? "")
          : unapprovedPlanMessage(latest),
      );
    }
    const index = messages[0]?.role === "compactionSummary" ? 1 : 0;
    this.insertions = missing.map((message) => ({ index, message }));
    this.searched = this.stretch();
  }
}

function digestShownBy(entry: SessionEntry): string | undefined {
  if (entry.type === "custom_message" && entry.customType === PLAN_TYPE)
    return (entry.details as HiddenMessage["details"])?.digest;
  const record = isRecord(entry) ? (entry.data as PlanRecord | undefined) : undefined;
  return record?.type === "revised" && record.author === "model" ? String(record.digest) : undefined;
}
