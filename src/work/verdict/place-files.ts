import type { Scope, ScopeFile, ScopePaths } from "../../core/scope.js";
import { indexOf } from "../scope/path-index.js";
import { type ChangedFile, INCIDENTAL, relationsOf } from "./related-files.js";

export type { ChangedFile };

export type Placement = { readonly path: string; readonly steps: readonly number[]; readonly line?: number } & (
  | { readonly place: "planned" | "not_in_plan" }
  | { readonly place: "related" | "ruled_out"; readonly reason: string }
);

export interface Placing {
  /** One for each change, in the same order. */
  readonly placed: readonly Placement[];
  /** `steps` are those that promised the file. None means the plan as a whole. */
  readonly untouched: readonly { readonly path: string; readonly steps: readonly number[]; readonly line: number }[];
  /** Files changed, and the plan names none of them: it may describe its work only in words. */
  readonly namesNone: boolean;
}

/** Reading a file takes a call to git. */
const MOST_READ = 50;

interface Lookups {
  planned(path: string): ScopeFile[];
  ruledOut(path: string): ScopePaths[];
}

const known = new WeakMap<Scope, Lookups>();

/** Holds the changed files against the scope. */
export function placeFiles(scope: Scope, changes: readonly ChangedFile[]): Placing {
  const { planned, ruledOut } = lookupsOf(scope);
  const touched = new Set<ScopeFile>(scope.planPath ? planned(scope.planPath) : []);
  const byPath = changes.map(({ path, from }): Placement | undefined => {
    const entries = from ? [...planned(path), ...planned(from)] : planned(path);
    for (const entry of entries) touched.add(entry);
    const ruling = ruledOut(path)[0] ?? (from ? ruledOut(from)[0] : undefined);
    // The plan's own boxes get ticked, wherever it lies.
    if (ruling && path !== scope.planPath)
      return { path, place: "ruled_out", reason: "ruled out by the plan", steps: [], line: ruling.line };
    return entries[0] && { path, place: "planned", steps: stepsOf(entries), line: entries[0].line };
  });

  const done = byPath.flatMap((placement) => (placement?.place === "planned" ? placement : []));
  const relationOf = relationsOf(scope, changes, done);
  const placed = changes.map((change, index): Placement => {
    const { path } = change;
    const relation = byPath[index] ? undefined : relationOf(change);
    return (
      byPath[index] ?? (relation ? { path, place: "related", ...relation } : { path, place: "not_in_plan", steps: [] })
    );
  });
  const untouched = scope.files.flatMap((file) => {
    const { path, promisedBy, line } = file;
    return promisedBy && !touched.has(file) && ruledOut(path).length === 0 ? { path, steps: promisedBy, line } : [];
  });
  const work = placed.filter((each) => each.place !== "related" || !Object.values(INCIDENTAL).includes(each.reason));
  return { placed, untouched, namesNone: work.length > 0 && work.every(({ place }) => place === "not_in_plan") };
}

/** The files whose text could show that they follow from planned work. */
export function needsText(scope: Scope, changes: readonly ChangedFile[]): string[] {
  const { placed } = placeFiles(scope, changes);
  return placed.flatMap(({ place, path }) => (place === "not_in_plan" ? path : [])).slice(0, MOST_READ);
}

/** The steps that name a path. None means the plan as a whole, and `undefined` that nothing names it. */
export function stepsNaming(scope: Scope, path: string): number[] | undefined {
  const entries = lookupsOf(scope).planned(path);
  return entries.length > 0 ? stepsOf(entries) : undefined;
}

function lookupsOf(scope: Scope): Lookups {
  const lookups = known.get(scope) ?? { planned: indexOf(scope.files), ruledOut: indexOf(scope.ruledOut) };
  known.set(scope, lookups);
  return lookups;
}

function stepsOf(entries: readonly ScopeFile[]): number[] {
  return [...new Set(entries.flatMap(({ steps }) => steps))].sort((a, b) => a - b);
}
