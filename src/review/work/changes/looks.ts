// What the person has seen of the work. A look covers only the files that came on screen.
import type { FileChange } from "../../../core/file-changes.js";
import type { Implementation } from "../../../core/state.js";
import type { DiffRow } from "../../../text/diff/layout.js";
import type { Verdict } from "../../../work/verdict/verdict.js";
import type { CommentRow } from "../../kit/content.js";
import { type Listed, stateOf } from "./entries.js";

/** Whether files changed after the newest look. If none did, `lastLook` can be the look before it. */
export function hasNews({ lastLook }: Verdict, { looks }: Implementation): boolean {
  return lastLook !== undefined && lastLook === looks[0];
}

/** The `news` since a look, with the whole change of each file that the look missed. */
export function withMissed(news: readonly FileChange[], all: readonly FileChange[], seen: readonly string[]): Listed[] {
  const known = new Set(seen);
  const wholes = new Map(all.map((change) => [change.path, change]));
  const listed = news.map((change): Listed => {
    const { path, from = path, before } = change;
    const whole = wholes.get(path);
    wholes.delete(path);
    const isMissed = whole && whole.before !== before && !known.has(stateOf(from, before));
    return isMissed ? { path, change: whole, missed: "changed again" } : { path, change };
  });
  const missed = [...wholes.values()].filter(({ path, after }) => !known.has(stateOf(path, after)));
  return [...listed, ...missed.map((change): Listed => ({ path: change.path, change, missed: "as it was" }))];
}

export function showsChange(row: DiffRow | CommentRow): boolean {
  if (row.kind === "line") return row.part.line.kind !== "same";
  return row.kind === "pair" && row.left?.line !== row.right?.line;
}
