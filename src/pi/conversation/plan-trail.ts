// Tracks which revision the model knows. It may have a revision only as an earlier text plus the changes since.

import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import type { PlanRecord } from "../../core/records.js";
import type { Revision, Round } from "../../core/state.js";
import { isRecord } from "../session/store.js";
import { CONTRACT_TYPE, PLAN_TYPE } from "./contracts.js";
import { type Message, messagesIn, showsPlan, textBlocksOf } from "./messages.js";
import { TOOL_NAMES } from "./tool-definitions.js";

/** The `details` of a hidden message or a tool result that tells the model of a revision. */
export interface PlanMention {
  readonly digest?: string;
  readonly revision?: number;
  /** The digest of the text that it builds on. Without one, the model has the whole text right there. */
  readonly base?: string;
}

/** The revision that a handoff, or a reminder of it, carries. */
export function handoffIn(text: string): PlanMention | undefined {
  const [, revision, digest] = /^<approved_plan revision="(\d+)" sha256="(\w{64})">$/m.exec(text) ?? [];
  return digest ? { digest, revision: Number(revision) } : undefined;
}

export function mentionIn(message: Message): PlanMention | undefined {
  const isContract = message.role === "custom" && message.customType === CONTRACT_TYPE;
  if (message.role === "user" || isContract) return handoffIn(textBlocksOf(message).join("\n"));
  // Earlier extensions had tools of the same names, but only our results have a summary.
  const isOurs =
    (message.role === "custom" && message.customType === PLAN_TYPE) ||
    (message.role === "toolResult" && TOOL_NAMES.some((name) => name === message.toolName) && message.details?.summary);
  const mention = isOurs ? (message.details as PlanMention | undefined) : undefined;
  return mention?.digest ? mention : undefined;
}

/** The last revision that the model wrote or was told of on a branch. A block of its own comes without a number. */
export function lastMentionOn(branch: readonly SessionEntry[]): PlanMention {
  const mentionOf = (entry: SessionEntry): PlanMention | undefined => {
    const [message] = messagesIn([entry]);
    if (message) return mentionIn(message);
    const record = isRecord(entry) ? (entry.data as PlanRecord | undefined) : undefined;
    return record?.type === "revised" && record.author === "model" ? { digest: String(record.digest) } : undefined;
  };
  const last = branch.findLast(mentionOf);
  return (last && mentionOf(last)) ?? {};
}

/** Whether the messages hold a revision whole, or else an earlier one and every change since. */
export function canPieceTogether(messages: readonly Message[], round: Round, revision: Revision): boolean {
  let needed: Revision | undefined = revision;
  for (const message of messages.toReversed()) {
    const { digest, base } = mentionIn(message) ?? {};
    if (digest === needed.digest && !base) return true;
    if (digest === needed.digest) needed = round.revisions.findLast((each) => each.digest === base);
    else if (showsPlan(message, needed.text)) return true;
    if (!needed) break;
  }
  return false;
}

/** The digests of a revision and of every text that the model pieces it together from. */
export function trailOf(messages: readonly Message[], digest: string): Set<string> {
  const trail = [digest];
  for (const message of messages.toReversed()) {
    const mention = mentionIn(message);
    if (mention?.base && mention.digest === trail.at(-1)) trail.push(mention.base);
  }
  return new Set(trail);
}
