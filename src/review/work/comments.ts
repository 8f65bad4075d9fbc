import { approvedRevision } from "../../core/implementation.js";
import type { Implementation } from "../../core/state.js";
import type { CheckedFile } from "../../work/files.js";
import type { Passage } from "../comments/commenting.js";
import { placeComments } from "../comments/placing.js";
import type { PlacedComment } from "../kit/page.js";

/** The unsent comments on the work. Sent ones are not shown: the model answers in the conversation. */
export function commentsOnWork(implementation: Implementation): PlacedComment[] {
  return placeComments(implementation.round, approvedRevision(implementation)).filter(
    ({ state, thread }) => state !== "sent" && (!thread || thread.number > implementation.commentsBefore),
  );
}

/** A comment on some lines of a file's diff, or without any on the whole file. */
export function passageOn(
  implementation: Implementation,
  { path, line = 0 }: CheckedFile,
  lines = { start: 0, end: 0, quote: "" },
): Passage {
  return { revision: approvedRevision(implementation), start: line, end: line, file: { path, ...lines, isDiff: true } };
}
