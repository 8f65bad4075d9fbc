import type { Scope } from "../../core/scope.js";
import type { Workspace } from "../../core/workspace.js";
import { structureOf } from "../../text/plan/structure.js";
import { checksOf } from "./checks.js";
import { type Claim, claimsInProse } from "./claims.js";
import { claimsInCode, claimsInCommand } from "./code-blocks.js";
import { filesOf } from "./files.js";
import { type Passage, passagesOf } from "./passages.js";
import { type Surroundings, shorterNames } from "./resolve.js";
import { readSteps } from "./steps.js";

export { readSteps };

export interface ScopeOptions extends Surroundings {
  /** The plan's own file, from the working folder or absolute. */
  readonly planPath?: string;
  /** The note that goes with the approval. It may allow more files, or rule some out. */
  readonly notes?: string;
}

/** The most names that are looked up, so that a huge plan is still read quickly. The rest count as they are written. */
const MOST_NAMES = 3000;
const PASSAGES_PER_TURN = 50;

/** Reads what approving a plan would cover. The workspace tells which of the plan's names are files. */
export async function readScope(plan: string, options: ScopeOptions & { workspace?: Workspace } = {}): Promise<Scope> {
  const { passages, scopeWith } = read(plan);
  const claims: Claim[] = [];
  for (const [index, passage] of passages.entries()) {
    // Keys are handled while a long plan is read.
    if (index % PASSAGES_PER_TURN === PASSAGES_PER_TURN - 1) await new Promise((resolve) => setImmediate(resolve));
    for (const claim of claimsIn(passage)) claims.push(claim);
  }
  claims.push(...claimsInNotes(options.notes));
  const names = claims
    .toSorted((a, b) => Number(a.certainty === "guess") - Number(b.certainty === "guess"))
    .flatMap((claim) => [claim.name, ...shorterNames(claim)]);
  const { workspace, planPath } = options;
  const wanted = new Set(planPath ? [planPath, ...names] : names);
  const locations = await workspace?.locate([...wanted].slice(0, MOST_NAMES), planPath);
  // Changes have paths from the working folder, and the plan's own must compare with those.
  const own = locations?.get(planPath ?? "");
  return scopeWith(claims, { ...options, locations, planPath: own?.kind === "file" ? own.path : planPath });
}

/** The same without a look at the workspace, and so without a wait. */
export function scopeOf(plan: string, options: ScopeOptions = {}): Scope {
  const { passages, scopeWith } = read(plan);
  return scopeWith([...passages.flatMap(claimsIn), ...claimsInNotes(options.notes)], options);
}

function read(written: string): { passages: Passage[]; scopeWith(claims: Claim[], options: ScopeOptions): Scope } {
  const plan = written.normalize();
  const outline = readSteps(plan);
  const passages = passagesOf(plan, outline);
  const scopeWith = (claims: Claim[], options: ScopeOptions): Scope => ({
    ...outline,
    ...filesOf(passages, claims, structureOf(plan).bodyStart, options),
    ...checksOf(plan, passages),
    ...(options.planPath && { planPath: options.planPath }),
  });
  return { passages, scopeWith };
}

function claimsIn(passage: Passage): Claim[] {
  if (passage.code) return claimsInCode(passage);
  const commands = [...passage.text.matchAll(/`([^`]+)`/g)].flatMap(([, code = ""]) => claimsInCommand(passage, code));
  return [...claimsInProse(passage), ...commands];
}

/** A note wins over the plan's lists, but promises nothing. Its quotes are left out, since they hold dropped steps. */
function claimsInNotes(notes = ""): Claim[] {
  if (notes.trim() === "") return [];
  return passagesOf(notes.normalize().replace(/^>.*$/gm, ""), { steps: [], phases: [] })
    .map((passage): Passage => ({ ...passage, node: { ...passage.node, start: 0 }, isOptional: true }))
    .flatMap(claimsIn)
    .map((claim) => ({ ...claim, isListed: claim.role !== "ruledOut" }));
}
