import type { Revision } from "../../core/state.js";
import { alignmentOf, type Followed, follow } from "../../text/plan/alignment.js";
import type { Lines } from "../../text/plan/structure.js";

interface Sighting {
  readonly revision: Revision;
  readonly followed: Followed;
}

/** A passage of one revision, and where it was in the last few revisions that it was looked for in. */
interface Trail {
  readonly passage: string;
  sightings: readonly Sighting[];
}

const SIGHTINGS_KEPT = 3;
/** For this many revisions after a comment, its removed passage is searched for even if it came back reworded. */
const RECENT_REVISIONS = 3;
const trails = new WeakMap<Revision, Map<string, Trail>>();

/**
 * Finds some lines of `origin` in a later revision, and gives the text that they had.
 * Aligning every earlier revision with each new one would take seconds in a long round. So a passage that was found
 * before is carried over by one shared alignment, and only one that has been touched since is looked for afresh.
 */
export function followFrom(origin: Revision, lines: Lines, revision: Revision): Followed & { passage: string } {
  const trail = trailOf(origin, lines);
  const distance = (sighting: Sighting): number => Math.abs(sighting.revision.number - revision.number);
  const [nearest] = trail.sightings.toSorted((a, b) => distance(a) - distance(b));
  if (nearest?.revision === revision) return { ...nearest.followed, passage: trail.passage };

  const mayBeBack = (): boolean =>
    revision.number - origin.number <= RECENT_REVISIONS ||
    trail.passage
      .split("\n")
      .some((line) => /\p{L}/u.test(line) && revision.text.includes(line.replace(/^\P{L}+/u, "")));
  const followed =
    (nearest && carriedOver(nearest, revision, mayBeBack)) ?? follow(alignmentOf(origin.text, revision.text), lines);
  trail.sightings = [{ revision, followed }, ...trail.sightings].slice(0, SIGHTINGS_KEPT);
  return { ...followed, passage: trail.passage };
}

function carriedOver(last: Sighting, revision: Revision, mayBeBack: () => boolean): Followed | undefined {
  const { status } = last.followed;
  if (status === "gone" && mayBeBack()) return undefined;
  const now = follow(alignmentOf(last.revision.text, revision.text), last.followed);
  if (status === "gone") return { status, start: now.start, end: now.start };
  return now.status === "same" ? { ...now, status } : undefined;
}

function trailOf(origin: Revision, { start, end }: Lines): Trail {
  const ofOrigin = trails.get(origin) ?? new Map<string, Trail>();
  const key = `${start}-${end}`;
  const trail = ofOrigin.get(key) ?? {
    passage: origin.text
      .split("\n", end + 1)
      .slice(start)
      .join("\n"),
    sightings: [],
  };
  trails.set(origin, ofOrigin.set(key, trail));
  return trail;
}
