import type { Revision } from "../../core/state.js";
import type { Location, Workspace } from "../../core/workspace.js";
import { parsePlan } from "../../text/markdown/parse.js";
import type { FindingOf } from "../../text/references/badges.js";
import { type Citation, type PlanCheck, spelling } from "../../text/references/citations.js";
import { createdInTree, type Reference, referencesAt } from "../../text/references/references.js";
import { linesOf } from "../../text/references/source-file.js";
import { scopeOf } from "../../work/scope/read-scope.js";
import type { ScreenContext } from "../kit/screen.js";

/** The most paths that are looked up, so that a huge plan is still checked quickly. The rest get no mark. */
const MOST_NAMES = 2000;
const ITEMS_PER_TURN = 50;

/** Checks the plan's paths, yielding often so that keys are handled. Gives `undefined` if there is no workspace. */
export async function checkRevision(
  { host, session }: Pick<ScreenContext, "host" | "session">,
  revision: Revision,
): Promise<PlanCheck | undefined> {
  const { workspace } = host;
  if (!workspace) return undefined;
  const { round } = session.requirePlan();
  // Use the time of the model's last revision: the person's edit does not mean that the files were read again.
  const written = round.revisions.findLast(({ number, author }) => number <= revision.number && author === "model");
  const writtenAt = host.writtenAt ?? Date.parse((written ?? round.revisions[0] ?? revision).at);
  // Once work on the plan has begun, it is no surprise that its own files are changed or gone.
  const work = session.implementation?.round.id === round.id ? session.implementation : undefined;
  const scope = work?.scope ?? (round.carried && scopeOf((round.revisions[0] ?? revision).text));
  const built = new Set(scope?.files.map(({ path }) => path));

  const { references, created } = await read(revision.text);
  const locations = await workspace.locate(
    [...new Set(references.map(({ name }) => name))].slice(0, MOST_NAMES),
    host.planPath ?? round.path,
  );
  const lineCounts = await countLines(references, locations, workspace);
  const isCreated = createdPaths(created);

  const findingOf: FindingOf = ({ path, name, lines, certainty }) => {
    const location = locations.get(name);
    if (!location) return undefined;
    if (location.kind === "several") return { kind: "found", paths: location.paths };
    if (location.kind === "absent") {
      const isPath = certainty === "sure" || (certainty === "likely" && location.hasFirstFolder);
      if (isPath && isCreated(path)) return { kind: "new" };
      return isPath && !built.has(path) ? { kind: "missing" } : undefined;
    }
    if (location.kind === "outside" && certainty !== "sure") return undefined;
    const lineCount = lineCounts.get(location.path) ?? Number.POSITIVE_INFINITY;
    const paths = [location.path];
    const isShort = !built.has(location.path) && lines.some(({ end }) => end >= lineCount);
    return isShort ? { kind: "short", paths, lineCount } : { kind: "found", paths };
  };

  const among = (some: readonly Reference[]): Citation[] =>
    some.flatMap((reference) => {
      const finding = findingOf(reference);
      return finding ? { ...reference, finding } : [];
    });
  const missing = new Map<string, Citation>();
  for (const citation of among(references)) {
    const { kind } = citation.finding;
    const key = kind === "short" ? spelling(citation) : citation.path;
    if ((kind === "missing" || kind === "short") && !missing.has(key)) missing.set(key, citation);
  }
  const changed = [...locations.values()].flatMap((at) =>
    at.kind === "file" && at.modifiedAt > writtenAt && !built.has(at.path) ? at.path : [],
  );
  return { among, missing: [...missing.values()], changed: [...new Set(changed)], findingOf };
}

async function read(text: string): Promise<{ references: Reference[]; created: string[] }> {
  const plan = parsePlan(text);
  const references: Reference[] = [];
  const inTrees: string[] = [];
  for (const [index, item] of plan.items.entries()) {
    if (index % ITEMS_PER_TURN === 0) await new Promise((resolve) => setImmediate(resolve));
    references.push(...referencesAt(plan, index));
    const name = createdInTree(item);
    if (name) inTrees.push(name);
  }
  const inText = references.flatMap(({ path, isCreated, certainty }) =>
    isCreated && certainty !== "guess" ? path : [],
  );
  return { references, created: [...inTrees, ...inText] };
}

/** Reads only the files inside the workspace whose lines are cited. */
async function countLines(
  references: readonly Reference[],
  locations: ReadonlyMap<string, Location>,
  workspace: Workspace,
): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (const { name, lines } of references) {
    const location = locations.get(name);
    if (lines.length === 0 || location?.kind !== "file" || counts.has(location.path)) continue;
    // Why a file cannot be read is told when the person opens it.
    const opened = await workspace.open(location.path).catch(() => undefined);
    counts.set(location.path, opened?.kind === "file" ? linesOf(opened.text).length : Number.POSITIVE_INFINITY);
  }
  return counts;
}

/** Tests whether the plan creates a path. Creating `src/cache/lru.ts` also covers `lru.ts` and `src/cache/`. */
function createdPaths(paths: readonly string[]): (path: string) => boolean {
  const partsOf = (path: string): string[] => path.split("/").filter((part) => part !== "" && part !== "..");
  const ends = (parts: string[]): string[] => parts.map((_, from) => parts.slice(from).join("/"));
  const pieces = (parts: string[]): string[] => parts.flatMap((_, last) => ends(parts.slice(0, last + 1)));
  const created = paths.map(partsOf);
  const whole = new Set(created.map((parts) => parts.join("/")));
  const partial = new Set(created.flatMap(pieces));
  return (path) => partial.has(partsOf(path).join("/")) || ends(partsOf(path)).some((end) => whole.has(end));
}
