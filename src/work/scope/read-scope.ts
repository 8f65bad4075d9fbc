import type { Scope } from "../../core/scope.js";
import type { Workspace } from "../../core/workspace.js";
import { structureOf } from "../../text/plan/structure.js";
import { checksOf } from "./checks.js";
import { type Claim, claimsInProse } from "./claims.js";
import { claimsInCode, claimsInCommand } from "./code-blocks.js";
import { filesOf, type Surroundings, shorterNames } from "./files.js";
import { type Passage, passagesOf } from "./passages.js";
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

/** Reads what approving a plan would cover. The workspace tells which of the plan's names are files. */
export async function readScope(plan: string, options: ScopeOptions & { workspace?: Workspace } = {}): Promise<Scope> {
  const reading = read(plan, options.notes);
  const counted = reading.claims.filter(({ role, certainty }) => role !== "cited" && certainty !== "pattern");
  const names = counted
    .toSorted((a, b) => Number(a.certainty === "guess") - Number(b.certainty === "guess"))
    .flatMap((claim) => [claim.name, ...shorterNames(claim)]);
  const locations = await options.workspace?.locate([...new Set(names)].slice(0, MOST_NAMES), options.planPath);
  return assemble(reading, { ...options, locations });
}

/** The same without a look at the workspace, and so without a wait. */
export function scopeOf(plan: string, options: ScopeOptions = {}): Scope {
  return assemble(read(plan, options.notes), options);
}

type Reading = Omit<Scope, "files" | "ruledOut" | "symbols"> & { claims: Claim[]; hasSteps: boolean };

function read(written: string, notes = ""): Reading {
  const plan = written.normalize();
  const outline = readSteps(plan);
  const passages = passagesOf(plan, outline);
  // Steps in the front matter only sum up a body that holds the work.
  const { bodyStart } = structureOf(plan);
  const hasSteps = outline.steps.some(({ line }) => line >= bodyStart);
  const claims = [...passages.flatMap(claimsIn), ...claimsInNotes(notes)];
  return { ...outline, ...checksOf(plan, passages), claims, hasSteps };
}

function assemble({ claims, hasSteps, ...rest }: Reading, options: ScopeOptions): Scope {
  const { planPath } = options;
  return { ...rest, ...filesOf(claims, hasSteps, options), ...(planPath && { planPath }) };
}

function claimsIn(passage: Passage): Claim[] {
  if (passage.code) return claimsInCode(passage);
  const commands = [...passage.text.matchAll(/`([^`]+)`/g)].flatMap(([, code = ""]) => claimsInCommand(passage, code));
  return [...claimsInProse(passage), ...commands];
}

/** A note wins over the plan's lists, but promises nothing. Its quotes are left out, since they hold dropped steps. */
function claimsInNotes(notes: string): Claim[] {
  if (notes.trim() === "") return [];
  return passagesOf(notes.normalize().replace(/^>.*$/gm, ""), { steps: [], phases: [] })
    .map((passage): Passage => ({ ...passage, node: { ...passage.node, start: 0 }, isOptional: true }))
    .flatMap(claimsIn)
    .map((claim) => (claim.role === "ruledOut" ? claim : { ...claim, isListed: true }));
}
