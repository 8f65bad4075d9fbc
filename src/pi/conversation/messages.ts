import type { ContextEvent, ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { withUnixNewlines } from "../../core/plan-text.js";
import { branchOf } from "../session/branch.js";

export type Message = ContextEvent["messages"][number];
export type AssistantMessage = Extract<Message, { role: "assistant" }>;

/** The model's messages on the active branch, oldest first. */
export function repliesOn(ctx: ExtensionContext): AssistantMessage[] {
  return branchOf(ctx).flatMap((entry) =>
    entry.type === "message" && entry.message.role === "assistant" ? entry.message : [],
  );
}

/** The entries that the last compaction left for the model to read. Without one, the branch itself. */
export function sinceCompaction(branch: readonly SessionEntry[]): readonly SessionEntry[] {
  const compaction = branch.findLast((entry) => entry.type === "compaction");
  if (!compaction) return branch;
  return branch.slice(branch.findIndex((entry) => entry.id === compaction.firstKeptEntryId || entry === compaction));
}

export function messagesIn(entries: readonly SessionEntry[]): Message[] {
  return entries.flatMap((entry): Message[] => {
    if (entry.type === "custom_message") return [{ ...entry, role: "custom", timestamp: 0 }];
    return entry.type === "message" ? [entry.message] : [];
  });
}

export function textBlocksOf(message: Message): string[] {
  if (!("content" in message)) return [];
  if (typeof message.content === "string") return [message.content];
  return message.content.flatMap((block) => (block.type === "text" ? block.text : []));
}

/** Whether the model can read this exact plan in the message, in its text or in a tool call. */
export function showsPlan(message: Message, plan: string): boolean {
  const calls = message.role === "assistant" ? message.content.filter((block) => block.type === "toolCall") : [];
  const texts: unknown[] = [
    textBlocksOf(message).join(""),
    ...calls.flatMap((call) => Object.values(call.arguments ?? {})),
  ];
  return texts.some(
    (text) => typeof text === "string" && text.length >= plan.length && withUnixNewlines(text).includes(plan),
  );
}
