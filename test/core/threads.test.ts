import { expect, test } from "vitest";
import { splitReplies } from "../../src/core/prose-replies.js";
import { unsentComments } from "../../src/core/state.js";
import { hasNewReply } from "../../src/core/threads.js";
import { sessionWith } from "../support/review.js";

const PLAN = "# Plan: move\n\n1. Back up.\n2. Migrate `db.ts`.";
type Session = ReturnType<typeof sessionWith>;

function comment(session: Session, id: string, line: number, more = {}) {
  const comment = { id, revision: 1, start: line, end: line, heading: "", text: `About ${id}`, sent: false, ...more };
  session.dispatch({ type: "commented", comment });
}

function send(session: Session) {
  const message = session.composeFeedback("");
  session.messageStarted(message);
  return message;
}

function answeredThread() {
  const session = sessionWith(PLAN);
  comment(session, "a", 2);
  send(session);
  session.modelSaid("Comment 1: It is cheap.");
  return session;
}

test("comments are numbered through the round, and later feedback keeps earlier threads", () => {
  const session = answeredThread();
  comment(session, "b", 0);
  comment(session, "c", 3);
  session.dispatch({ type: "comment_deleted", id: "b" });
  comment(session, "d", 3);
  expect(send(session).match(/^Comment \d/gm)).toEqual(["Comment 3", "Comment 4"]);
  expect(session.round?.comments.map(({ number, replies }) => [number, replies.length])).toEqual([
    [1, 1],
    [3, 0],
    [4, 0],
  ]);
  expect(session.round.comments.filter(({ isResolved }) => isResolved)).toEqual([]);
});

test("undoing a deletion brings back the number and the replies, after a restart too", () => {
  const session = answeredThread();
  const [thread] = session.round.comments;
  session.dispatch({ type: "comment_deleted", id: "a" });
  session.dispatch({ type: "commented", comment: thread });
  session.restore(JSON.parse(JSON.stringify(session.records)));
  expect(session.round?.comments).toEqual([thread]);
});

test("an answer is unsent until its feedback starts, and goes out with the whole thread", () => {
  const session = answeredThread();
  session.dispatch({ type: "answered", id: "a", text: "How cheap?" });
  const message = session.composeFeedback("");
  expect(message).toBe(
    "Feedback on revision 1 of the plan.\n\nComment 1, on line 3:\n> 1. Back up.\n\nAbout a\n\nYou replied: It is cheap.\n\nMy answer: How cheap?",
  );
  expect(unsentComments(session.round)).toHaveLength(1);
  session.messageStarted(message);
  expect(unsentComments(session.round)).toEqual([]);
  expect(session.round?.comments[0].replies.map(({ author }) => author)).toEqual(["model", "person"]);
});

test("an answer that changed while its feedback was queued is still unsent", () => {
  const session = answeredThread();
  session.dispatch({ type: "answered", id: "a", text: "First" });
  const message = session.composeFeedback("");
  session.dispatch({ type: "answered", id: "a", text: "Second" });
  session.messageStarted(message);
  expect(unsentComments(session.round)).toMatchObject([{ answer: "Second" }]);
});

test("an answer voids an open approval, and goes along as a note", () => {
  const session = answeredThread();
  const ticket = session.openApproval();
  session.dispatch({ type: "answered", id: "a", text: "Keep it for a week." });
  expect(session.isCurrent(ticket)).toBe(false);
  const handoff = session.approve(session.openApproval(), { target: "current", withNotes: true });
  expect(handoff.message).toContain("My answer: Keep it for a week.");
  expect(handoff.comments).toMatchObject([{ number: 1 }]);
});

test("a reply is new until it is read, counts once, and reopens a resolved thread", () => {
  const session = answeredThread();
  const state = () => [
    hasNewReply(session.round.comments[0]),
    session.round.comments.filter(({ isResolved }) => !isResolved).length,
  ];
  expect(state()).toEqual([true, 1]);
  session.dispatch({ type: "replies_read", id: "a" });
  session.dispatch({ type: "replied", id: "a", text: "It is cheap." });
  expect(state()).toEqual([false, 1]);
  session.dispatch({ type: "resolved", id: "a" });
  expect(state()).toEqual([false, 0]);
  session.modelSaid("Comment 1: I was wrong.");
  expect(state()).toEqual([true, 1]);
  session.dispatch({ type: "resolved", id: "a" });
  session.dispatch({ type: "reopened", id: "a" });
  expect(state()).toEqual([false, 1]);
});

test("a label for a comment that the model never got stays in the note", () => {
  const session = sessionWith(PLAN);
  comment(session, "a", 2);
  session.modelSaid("Comment 1: a guess.");
  expect([session.round?.comments[0].replies, session.note()?.text]).toEqual([[], "Comment 1: a guess."]);
});

test("a comment on a file gives the path, the lines and the quote, and its draft keeps them", () => {
  const session = sessionWith(PLAN);
  const file = { path: "src/db.ts", start: 9, end: 10, quote: "open();\nclose();" };
  for (const text of ["Wh", "Why"]) {
    session.dispatch({
      type: "drafted",
      field: "comment:a",
      draft: { text, revision: 1, lines: { start: 3, end: 3 }, file },
    });
  }
  comment(session, "b", 3, { file });
  session.restore(session.records);
  expect(session.round?.drafts["comment:a"]).toMatchObject({ text: "Why", file });
  expect(send(session)).toContain(
    "Comment 1, on lines 10-11 of src/db.ts, which the plan cites on line 4:\n> open();\n> close();\n\nAbout b",
  );
});

test("version 1 comments get numbers, and those that later feedback put away are resolved threads", () => {
  const session = sessionWith(PLAN);
  for (const id of ["a", "b"]) {
    comment(session, id, 2);
    send(session);
  }
  comment(session, "c", 2);
  session.restore(session.records.map(({ answers: _, revision: __, ...record }) => ({ ...record, v: 1 })));
  expect(session.round?.comments).toMatchObject([
    { number: 1, sent: true, isResolved: true },
    { number: 2, sent: true, isResolved: false },
    { number: 3, sent: false },
  ]);
});

test.each([
  "Comment 2: Yes, *really*.",
  "**Comment 2:** Yes, *really*.",
  "**Comment 2**: Yes, *really*.",
  "**Comment 2: Yes,** *really*.",
  "- _comment #2_ — Yes, *really*.",
  "1. **Comment 2 (backups):** Yes, *really*.",
  "### Comment 2\n\nYes, *really*.",
  "Re: Comment 2：Yes, *really*.",
])("%j is a reply", (reply) => {
  expect(splitReplies(`Before.\n\n${reply}\n\nAfter.`, () => true)).toEqual({
    replies: [{ comment: 2, text: "Yes, *really*." }],
    rest: "Before.\n\nAfter.",
  });
});

test.each(["Comment 2 is right.", "As for Comment 2: yes.", "```\nComment 2: code\n```", "> Comment 2: quoted"])(
  "%j is no reply",
  (prose) => expect(splitReplies(prose, () => true)).toEqual({ replies: [], rest: prose }),
);

test("a reply keeps its list and its code, and ends at the next label or paragraph", () => {
  const first = "Two reasons:\n\n- speed\n- size\n\n```sh\nls\n\npwd\n```";
  expect(splitReplies(`Comment 1: ${first}\n\n- Comment 2: Done,\n  at last.\n- A warning.`, () => true)).toEqual({
    replies: [
      { comment: 1, text: first },
      { comment: 2, text: "Done,\n  at last." },
    ],
    rest: "- A warning.",
  });
});
