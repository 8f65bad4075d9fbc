import { setTimeout as delay } from "node:timers/promises";
import { Refusal } from "../../core/refusal.js";
import { StoredReview } from "../terminal/stored-review.js";

/** A review whose agent has moved on takes a moment to close, and to unlock the history. */
const CLOSING_MS = 2000;

export function historyOf(history: string): StoredReview {
  return new StoredReview({ history, name: "This session's plan" });
}

export async function withHistory<Result>(
  history: string,
  use: (stored: StoredReview) => Result | Promise<Result>,
  deadline = Date.now() + CLOSING_MS,
): Promise<Result> {
  let stored: StoredReview;
  try {
    stored = historyOf(history);
  } catch (error) {
    if (!(error instanceof Refusal) || Date.now() > deadline) throw error;
    return delay(100).then(() => withHistory(history, use, deadline));
  }
  try {
    return await use(stored);
  } finally {
    stored.close();
  }
}

/** Records that the model has a message: feedback, given the `text` that the person typed, or else our own words. */
export function markSent(history: string, { message, text }: { message: string; text?: string }): void {
  const stored = historyOf(history);
  const { session } = stored;
  session.messageStarted(text === undefined ? message : session.composeFeedback(text));
  stored.close();
}
