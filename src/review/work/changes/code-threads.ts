import type { Comment, FilePassage } from "../../../core/events.js";
import { approvedRevision } from "../../../core/implementation.js";
import { isWholeFile } from "../../../core/messages.js";
import type { Implementation } from "../../../core/state.js";
import { SIGNS } from "../../../text/diff/layout.js";
import { type DiffLine, followLines, indexOfNew, numberOf, type TextDiff } from "../../../text/diff/lines.js";
import { shortenedQuote } from "../../cited/file-screen.js";
import { commentOf } from "../../comments/commenting.js";
import { placeComments } from "../../comments/placing.js";
import { HEADING } from "../../diff/diff-file.js";
import type { LineRange, PlacedComment } from "../../kit/page.js";
import type { Comparison, Edits } from "./comparison.js";

/** A comment on the work, before it has a place in the diff. */
export interface CodeThread extends PlacedComment {
  readonly file: FilePassage;
}

export function codeThreads(work: Implementation): CodeThread[] {
  return placeComments(work.round, approvedRevision(work)).flatMap(({ comment, state, thread, answer }) =>
    comment.file?.isDiff
      ? { comment, state, thread, answer, file: comment.file, start: HEADING, end: HEADING, isAtFile: true }
      : [],
  );
}

/** Without lines, it is the whole file. A removed line has the number of the line after it. */
export function passageOf(path: string, lines: readonly DiffLine[], checkpoint: string): FilePassage {
  const start = lines[0]?.newLine ?? 0;
  const end = lines.findLast(({ kind }) => kind !== "removed")?.newLine ?? start;
  const quote = shortenedQuote(lines.map(({ kind, text }) => SIGNS[kind] + text).join("\n"));
  return { path, start, end, quote, isDiff: true, checkpoint };
}

/** The unsent comments whose lines have moved, with their present numbers, which are the ones to tell the model. */
export function renumbered(work: Implementation, comparison: Comparison): Comment[] {
  return codeThreads(work).flatMap(({ thread, state, file }) => {
    const edits = comparison.editsSince(file);
    if (!thread || state !== "not sent" || !edits?.diff || isWholeFile(file)) return [];
    const { start, end, status } = followLines(edits.diff, file);
    if (status !== "same" || (start === file.start && edits.path === file.path)) return [];
    return { ...commentOf(thread), file: { ...file, path: edits.path, start, end, checkpoint: comparison.to } };
  });
}

/** Puts a thread under its lines as they are now, or under the file's heading. `lines` are those of the new text. */
export function placeThread(
  thread: CodeThread,
  diff: TextDiff | undefined,
  edits: Edits | undefined,
): { placed: PlacedComment; lines?: LineRange } {
  const { file, state } = thread;
  // That nothing changed is news only once the model has answered.
  const isAnswered = state === "sent" && thread.thread?.replies.at(-1)?.author === "model";
  const unchanged = isAnswered && file.checkpoint !== undefined ? "same" : undefined;
  if (isWholeFile(file)) return { placed: { ...thread, status: edits ? "changed" : unchanged } };

  const quoted = file.quote.split("\n");
  const isOnRemoved = quoted.every((line) => line.startsWith(SIGNS.removed));
  const followed = edits?.diff
    ? followLines(edits.diff, file)
    : ({ ...file, status: edits ? "changed" : "same" } as const);
  // Removed lines have no place in the file, so any edit at the spot where they were counts.
  const isTouched = edits?.diff?.lines.some(({ kind, oldLine }) => kind !== "same" && oldLine === file.start);
  const fate = isOnRemoved ? (isTouched ? "changed" : "same") : followed.status;
  const status = fate === "same" ? unchanged : fate;
  const passage = quoted.map((line) => line.slice(1)).join("\n");
  if (!diff) return { placed: { ...thread, status, passage } };

  const lineAt = (line: number): number => numberOf(diff.lines[indexOfNew(diff, line)] as DiffLine);
  const lines = { start: followed.start, end: followed.end };
  if (fate !== "gone" && !isOnRemoved) {
    return { placed: { ...thread, status, start: lineAt(lines.start), end: lineAt(lines.end) }, lines };
  }
  const removed = diff.lines.findLast(
    ({ kind, newLine, text }) => kind === "removed" && newLine === lines.start && text === quoted.at(-1)?.slice(1),
  );
  const line = removed ? numberOf(removed) : lineAt(Math.max(0, lines.start - 1));
  return { placed: { ...thread, status, start: line, end: line, passage: removed ? undefined : passage }, lines };
}
