import type { Finding, FindingOf } from "./badges.js";
import type { Reference } from "./references.js";

export interface Citation extends Reference {
  readonly finding: Finding;
}

/** One revision, as checked against the workspace. */
export interface PlanCheck {
  /** Each missing path, and each citation of lines past the end, once. */
  readonly missing: readonly Citation[];
  /** The cited files that were modified after the plan was written. */
  readonly changed: readonly string[];
  readonly findingOf: FindingOf;
  /** Leaves out whatever only looked like a path. */
  among(references: readonly Reference[]): Citation[];
}

/** A reference as `path:12-30,40`. */
export function spelling({ path, lines }: Pick<Reference, "path" | "lines">): string {
  const ranges = lines.map(({ start, end }) => (end > start ? `${start + 1}-${end + 1}` : start + 1));
  return ranges.length > 0 ? `${path}:${ranges.join(",")}` : path;
}
