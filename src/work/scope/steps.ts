import { digestOf } from "../../core/plan-text.js";
import type { Scope, ScopeStep } from "../../core/scope.js";
import { type Step, stepsOf } from "../../text/plan/steps.js";
import { OPTIONAL_TITLE } from "./vocabulary.js";

const MARKED_DONE = /^✅|✅$|^\[x\]|[([](?:done|completed?|已完成)[)\]]$|[—–:-] (?:DONE|COMPLETED?)$/i;
const OWN_NUMBER = /^\D{0,20}[\d.]+/;
const LIST_MARKERS = /^[ \t]*(?:\d+[.)]|[-*+]) +(?:\[.\])?/gm;
/** A title may be a whole paragraph, and is stored with every approval. */
const LONGEST_TITLE = 200;

export function readSteps(plan: string): Pick<Scope, "steps" | "phases"> {
  const steps = stepsOf(plan);
  const lines = plan.split("\n");
  const phases = [...new Set(steps.flatMap(({ phase }) => phase ?? []))];
  const indexes = new Map(phases.map((phase, index) => [phase, index]));
  return {
    steps: steps.map((step): ScopeStep => {
      const { number, label, title, start, end, phase } = step;
      return {
        number,
        ...(label && label !== `Step ${number}` && { label }),
        title: title.length > LONGEST_TITLE ? `${[...title].slice(0, LONGEST_TITLE).join("")}…` : title,
        wording: wordingOf(lines.slice(start, end + 1).join("\n")),
        line: start,
        ...((isOptional(step) || (phase && isOptional(phase))) && { isOptional: true }),
        ...(isTicked(step) && { isTicked: true }),
        ...(phase && { phase: indexes.get(phase) }),
      };
    }),
    phases: phases.map(({ label, title, start }) => ({ label, title, line: start })),
  };
}

/** Renumbering, ticking and rewrapping leave it the same. */
function wordingOf(source: string): string {
  const words = source.replace(OWN_NUMBER, "").replace(LIST_MARKERS, "").replace(/\s+/g, "");
  return digestOf(words).slice(0, 12);
}

function isOptional({ box, title }: Step): boolean {
  // In "Add `limit` (optional)", it is the argument that is optional, and a later sentence is about a detail.
  const [opening = ""] = title.split(/[.;] |。/, 1);
  return box.endsWith("*") || (OPTIONAL_TITLE.test(opening) && !/[(（][^)）]*[)）].*\p{L}/u.test(opening.slice(1)));
}

function isTicked({ box, title, children }: Step): boolean {
  if (box !== "") return box.startsWith("[x]");
  return MARKED_DONE.test(title) || (children.length > 0 && children.every(isTicked));
}
