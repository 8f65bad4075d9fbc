import { FEEDBACK_FIELD } from "./drafts.js";
import type { EventOf } from "./events.js";
import { unsentOnWork } from "./implementation.js";
import { feedbackMessage } from "./messages.js";
import { type Implementation, latestOf, type Round, type Thread, unsentComments } from "./state.js";
import { workFeedbackMessage } from "./work-messages.js";

/** A feedback message that was composed, and what went into it. */
export interface Feedback {
  readonly message: string;
  readonly text: string;
  readonly threads: readonly Thread[];
  readonly revision: number;
}

export function feedbackOn(round: Round, text: string): Feedback {
  const threads = unsentComments(round);
  return { message: feedbackMessage(round, threads, text), text, threads, revision: latestOf(round)?.number ?? 0 };
}

export function feedbackOnWork(implementation: Implementation, text: string): Feedback {
  const { revision } = implementation;
  const threads = unsentOnWork(implementation);
  return { message: workFeedbackMessage(implementation, threads, text), text, threads, revision };
}

/** A message can wait in a queue. Whatever the person has changed since composing it is still unsent. */
export function eventsOnArrival(round: Round, feedback: Feedback): EventOf<"feedback_sent" | "drafted">[] {
  const unchanged = (field: "text" | "answer"): string[] =>
    unsentComments(round)
      .filter((now) => now[field] && feedback.threads.some((sent) => sent.id === now.id && sent[field] === now[field]))
      .map(({ id }) => id);
  const { revision, text } = feedback;
  const sent = { type: "feedback_sent", comments: unchanged("text"), answers: unchanged("answer"), revision } as const;
  const isDraftSent = round.drafts[FEEDBACK_FIELD]?.text.trim() === text;
  return isDraftSent ? [sent, { type: "drafted", field: FEEDBACK_FIELD }] : [sent];
}
