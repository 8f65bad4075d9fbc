import type { Landmark } from "../../text/plan/outline.js";
import { type Section, sectionAt } from "../kit/outline-screen.js";
import type { PlacedComment } from "../kit/page.js";

/** The plan's headings and steps, each with how many marked items and open comments it has. */
export function countInSections(
  entries: readonly Landmark[],
  changes: readonly number[],
  comments: readonly PlacedComment[],
): Section[] {
  // The first entry is mostly the plan's title, and indenting all the others under it would only shorten them.
  const outermost = entries.slice(1).reduce((least, { depth }) => Math.min(least, depth), Infinity);
  const sections = entries.map((entry) => ({
    line: entry.line,
    // Worked out when it is read, so only for the rows in view.
    get title() {
      return entry.title;
    },
    depth: Math.max(0, entry.depth - outermost),
    changes: 0,
    comments: 0,
  }));
  let heading: (typeof sections)[number] | undefined;
  const headings = sections.map((section, index) => {
    if (entries[index]?.end === undefined) heading = section;
    return heading;
  });
  const count = (line: number, what: "changes" | "comments"): void => {
    const index = sectionAt(entries, line);
    // What follows the last step is not part of it.
    const section = line > (entries[index]?.end ?? line) ? headings[index] : sections[index];
    if (section) section[what]++;
  };
  for (const line of changes) count(line, "changes");
  for (const { start, thread } of comments) if (!thread?.isResolved) count(start, "comments");
  return sections;
}
