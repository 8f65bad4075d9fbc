import type { PlanSession } from "../../core/session.js";
import { isVerb, type Situation, VERBS, type VerbInfo } from "./verbs.js";

/** The setting that says whether the work is followed. */
type Following = { readonly progress: boolean };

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

function offeredIn(situation: Situation, { progress }: Following): [string, VerbInfo][] {
  const unfollowed = situation === "building" && !progress ? ["check", "verify", "implement"] : [];
  return Object.entries<VerbInfo>(VERBS).filter(
    ([verb, { when }]) => when.includes(situation) && !unfollowed.includes(verb),
  );
}

/** A complete verb gets no completions, because Enter would then complete it instead of running it. */
export function completeVerb(
  typed: string,
  situation: Situation,
  settings: Following,
): { value: string; label: string; description: string }[] | null {
  if (isVerb(typed.replace(/^--/, ""))) return null;
  const dashes = typed.startsWith("-") ? "--" : "";
  const matches = offeredIn(situation, settings)
    .map(([verb, { about }]) => ({ value: dashes + verb, label: dashes + verb, description: about }))
    .filter(({ value }) => value.startsWith(typed));
  return matches.length > 0 ? matches : null;
}

export function helpText(situation: Situation, settings: Following): string {
  const isPlanning = ["exploring", "reviewing", "pending"].includes(situation);
  const line = (words: string, about: string): string => `/plan ${words.padEnd(21)}${about}`;
  // A bare /plan is the name for what it opens.
  const verbs = offeredIn(situation, settings).filter(([verb]) => !["help", "review", "check"].includes(verb));
  return [
    line("", BARE[situation === "building" && !settings.progress ? "idle" : situation]),
    isPlanning ? line("<words>", "tell the model more") : line("<task>", "plan a new task"),
    ...verbs.map(([verb, { takes, about }]) => line(takes ? `${verb} ${takes}` : verb, about)),
  ].join("\n");
}
