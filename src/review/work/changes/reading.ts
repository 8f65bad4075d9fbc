import { setImmediate } from "node:timers/promises";
import type { Implementation } from "../../../core/state.js";
import { hasNewReply } from "../../../core/threads.js";
import type { LiveWork } from "../../../work/live-work.js";
import { codeThreads } from "./code-threads.js";
import { Comparison } from "./comparison.js";
import { type Entry, isNoise } from "./entries.js";

/** A comparison that is ready to be shown around one file, or around its first new reply. */
export async function prepare(
  work: LiveWork,
  implementation: Implementation,
  { since, path, earlier }: { since?: string; path?: string; earlier?: Comparison },
): Promise<Comparison> {
  const threads = codeThreads(implementation);
  const open = threads.filter(({ thread }) => !thread?.isResolved);
  const isNews = ({ thread }: (typeof open)[number]): boolean => thread !== undefined && hasNewReply(thread);
  const comparison = await Comparison.of(work, {
    since,
    passages: threads.map(({ file }) => file),
    listed: (since ? open.filter((each) => isNews(each) || each.state !== "sent") : open).map(({ file }) => file),
  });
  if (earlier) comparison.inherit(earlier);
  const { entries } = comparison;
  const discussed = new Set(open.map(({ file }) => comparison.editsSince(file)?.path ?? file.path));
  const near = comparison.around(
    Math.max(
      0,
      entries.findIndex((entry) => entry.path === path),
    ),
  );
  await comparison.read([
    ...near.filter((entry) => !isNoise(entry) || entry.path === path),
    ...entries.filter((entry) => discussed.has(entry.path) && !near.includes(entry)),
  ]);
  return comparison;
}

/** Each batch makes a new page, which costs a little for every file. So their number is bounded. */
const MOST_BATCHES = 50;
const SMALLEST_BATCH = 8;

/** Reads some more of the wanted files, by their indexes, starting with those nearest to the cursor's. */
export async function readMore(comparison: Comparison, wanted: readonly number[], cursor: number): Promise<void> {
  await setImmediate();
  const size = Math.max(SMALLEST_BATCH, Math.ceil(comparison.entries.length / MOST_BATCHES));
  const nearest = wanted.toSorted((a, b) => Math.abs(a - cursor) - Math.abs(b - cursor)).slice(0, size);
  await comparison.read(nearest.map((index) => comparison.entries[index] as Entry));
}
