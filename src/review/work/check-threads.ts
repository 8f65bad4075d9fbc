import { approvedRevision } from "../../core/implementation.js";
import { isWholeFile } from "../../core/messages.js";
import type { Implementation } from "../../core/state.js";
import type { Passage } from "../comments/commenting.js";
import { placeComments } from "../comments/placing.js";
import type { PlacedComment } from "../kit/page.js";
import type { CheckThreads } from "./check-page.js";
import type { Entry } from "./entry.js";

/** A thread stands under its file or its step. One whose file is no longer listed stands under the verdict. */
export function threadsOf(work: Implementation, entries: readonly Entry[]): CheckThreads {
  const shown: PlacedComment[] = [];
  const inDiff: PlacedComment[] = [];
  for (const placed of placeComments(work.round, approvedRevision(work))) {
    if (placed.thread && !placed.thread.isOnWork) continue;
    const { file, start } = placed.comment;
    const step = work.scope?.steps.findLast(({ line }) => line <= start)?.number;
    const found = entries.findIndex((entry) =>
      file ? entry.file?.path === file.path : entry.step && entry.step.number === step,
    );
    const line = Math.max(0, found);
    if (file && !isWholeFile(file) && entries[found]?.file?.change) inDiff.push(placed);
    else shown.push({ ...placed, start: line, end: line });
  }
  return { shown, inDiff };
}

/** What a comment on an entry is about: a whole file, a step, or else the plan's first line. */
export function passageOf(work: Implementation, { file, step }: Entry): Passage {
  const line = file?.line ?? work.scope?.steps.find(({ number }) => number === step?.number)?.line ?? 0;
  const whole = file && { path: file.path, start: 0, end: 0, quote: "", isDiff: true as const };
  return { revision: approvedRevision(work), start: line, end: line, file: whole };
}
