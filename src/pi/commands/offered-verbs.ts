import { laterSteps } from "../../core/implementation.js";
import type { PlanSession } from "../../core/session.js";
import { isVerb, type Situation, VERBS, type Verb, type VerbInfo } from "./verbs.js";

const BARE: Record<Situation, string> = {
  idle: "enter Plan Mode",
  exploring: "show where the plan stands",
  reviewing: "open the review",
  pending: "open the review",
  building: "open the check",
  closed: "enter Plan Mode",
};

export function situationOf(session: PlanSession): Situation {
  if (session.work) return "building";
  if (!session.isPlanning) return session.latest ? "closed" : "idle";
  if (session.phase === "handoff_pending") return "pending";
  return session.latest && !session.handedOff ? "reviewing" : "exploring";
}

export interface Standing {
  readonly situation: Situation;
  /** The verbs of that situation that have nothing to do for this plan. */
  readonly needless?: readonly (Verb | false)[];
}

export function standingOf(session: PlanSession, { progress }: { readonly progress: boolean }): Standing {
  const { work } = session;
  const situation = situationOf(session);
  if (!work) return { situation };
  if (!progress) return { situation, needless: ["check", "verify", "implement"] };
  return {
    situation,
    needless: [!work.scope?.commands.length && "verify", laterSteps(work).length === 0 && "implement"],
  };
}

function offeredIn({ situation, needless = [] }: Standing): [string, VerbInfo][] {
  return Object.entries<VerbInfo>(VERBS).filter(
    ([verb, { when }]) => when.includes(situation) && !needless.includes(verb as Verb),
  );
}

/** A complete verb gets no completions, because Enter would then complete it instead of running it. */
export function completeVerb(
  typed: string,
  standing: Standing,
): { value: string; label: string; description: string }[] | null {
  if (isVerb(typed.replace(/^--/, ""))) return null;
  const dashes = typed.startsWith("-") ? "--" : "";
  const matches = offeredIn(standing)
    .map(([verb, { about }]) => ({ value: dashes + verb, label: dashes + verb, description: about }))
    .filter(({ value }) => value.startsWith(typed));
  return matches.length > 0 ? matches : null;
}

export function helpText(standing: Standing): string {
  const { situation, needless } = standing;
  const isPlanning = ["exploring", "reviewing", "pending"].includes(situation);
  const line = (words: string, about: string): string => `/plan ${words.padEnd(21)}${about}`;
  // A bare /plan is the name for what it opens.
  const verbs = offeredIn(standing).filter(([verb]) => !["help", "review", "check"].includes(verb));
  return [
    line("", BARE[needless?.includes("check") ? "idle" : situation]),
    isPlanning ? line("<words>", "tell the model more") : line("<task>", "plan a new task"),
    ...verbs.map(([verb, { takes, about }]) => line(takes ? `${verb} ${takes}` : verb, about)),
  ].join("\n");
}
