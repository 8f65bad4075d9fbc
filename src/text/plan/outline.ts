import { type OutlineEntry, outlineOf } from "../markdown/layout.js";
import { stepsOf } from "./steps.js";

/** A heading's part of the plan runs on to the next entry. A step's ends at `end`. */
export type Landmark = OutlineEntry & { readonly end?: number };

/** The headings, and under them the steps that are not headings themselves. */
export function outlineWithSteps(text: string): Landmark[] {
  const headings = outlineOf(text);
  const entries: Landmark[] = [...headings];
  let next = 0;
  for (const step of stepsOf(text)) {
    while ((headings[next]?.line ?? Infinity) <= step.start) next++;
    const above = headings[next - 1];
    if (above?.line === step.start) continue;
    entries.push({
      depth: (above?.depth ?? 0) + 1,
      title: `${step.number}. ${step.title}`,
      line: step.start,
      end: step.end,
    });
  }
  return entries.sort((a, b) => a.line - b.line);
}
