import type { Comment, EventOf } from "./events.js";
import { Refusal } from "./refusal.js";
import { latestOf, type Round, revisionOf, type Thread } from "./state.js";

export const THREAD_EVENTS = [
  "commented",
  "comment_deleted",
  "feedback_sent",
  "replied",
  "answered",
  "resolved",
  "reopened",
  "replies_read",
] as const;

export function nextThreadNumber({ comments, deletedComments }: Round): number {
  return [...comments, ...deletedComments].reduce((highest, { number }) => Math.max(highest, number), 0) + 1;
}

export function hasNewReply({ replies }: Thread): boolean {
  return replies.some(({ isNew }) => isNew);
}

/** The thread that the model knows by this number. */
export function threadNumbered(round: Round, number: number): Thread | undefined {
  return round.comments.find((thread) => thread.number === number && thread.wasSent);
}

/** Returns the same round when nothing changes. */
export function updateThreads(round: Round, event: EventOf<(typeof THREAD_EVENTS)[number]>, isOnWork: boolean): Round {
  if (event.type === "commented") return withComment(round, event.comment, isOnWork);
  if (event.type === "feedback_sent") return withFeedbackSent(round, event);

  const thread = round.comments.find(({ id }) => id === event.id);
  if (event.type === "comment_deleted") {
    if (!thread) return round;
    const comments = round.comments.filter((other) => other !== thread);
    return { ...round, comments, deletedComments: [...round.deletedComments, thread] };
  }
  if (!thread) throw new Refusal("That comment is not part of this round.");
  const change = (fields: Partial<Thread>): Round => ({
    ...round,
    comments: round.comments.map((other) => (other === thread ? { ...thread, ...fields } : other)),
  });

  switch (event.type) {
    case "replied": {
      // A model may give one reply both in its prose and in the tool call.
      const sinceAnswer = thread.replies.slice(thread.replies.findLastIndex(({ author }) => author === "person") + 1);
      if (sinceAnswer.some(({ text }) => text === event.text)) return round;
      const reply = { author: "model", text: event.text, isNew: true } as const;
      return change({ replies: [...thread.replies, reply], isResolved: false });
    }
    case "answered": {
      const answer = event.text.trim() || undefined;
      if (answer === thread.answer) return round;
      return change(answer ? { answer, isResolved: false, replies: readReplies(thread) } : { answer });
    }
    case "resolved":
      return thread.isResolved ? round : change({ isResolved: true, replies: readReplies(thread) });
    case "reopened":
      return thread.isResolved ? change({ isResolved: false }) : round;
    case "replies_read":
      return hasNewReply(thread) ? change({ replies: readReplies(thread) }) : round;
  }
}

function readReplies({ replies }: Thread): Thread["replies"] {
  return replies.map((reply) => ({ ...reply, isNew: false }));
}

/** A comment that is edited, or saved again after its deletion, keeps its number and its replies. */
function withComment(round: Round, comment: Comment, isOnWork: boolean): Round {
  const { id, revision, start, end, heading, text, sent, file } = comment;
  if (!revisionOf(round, revision)) throw new Refusal("That revision is not part of this round.");
  const all = [...round.comments, ...round.deletedComments];
  const earlier = all.find((thread) => thread.id === id);
  const thread: Thread = {
    number: nextThreadNumber(round),
    replies: [],
    ...(isOnWork && { isOnWork }),
    ...earlier,
    id,
    revision,
    start,
    end,
    heading,
    text,
    sent,
    ...(file && { file }),
    wasSent: sent || earlier?.wasSent === true,
    isResolved: sent && earlier?.isResolved === true,
  };
  return {
    ...round,
    comments: [...round.comments.filter((other) => other !== earlier), thread].sort((a, b) => a.number - b.number),
    deletedComments: round.deletedComments.filter((other) => other !== earlier),
  };
}

function withFeedbackSent(round: Round, { comments, answers = [], revision }: EventOf<"feedback_sent">): Round {
  const threads = round.comments.map((before): Thread => {
    const thread = comments.includes(before.id) ? { ...before, sent: true, wasSent: true } : before;
    if (!thread.answer || !answers.includes(thread.id)) return thread;
    const reply = { author: "person", text: thread.answer, isNew: false } as const;
    return { ...thread, replies: [...thread.replies, reply], answer: undefined };
  });
  return { ...round, comments: threads, lastFeedbackOn: revision ?? latestOf(round)?.number ?? 0 };
}
