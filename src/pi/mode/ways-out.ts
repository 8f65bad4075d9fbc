// Advice on what to type next. The core only says what is wrong, because it does not know Pi's commands.

import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";

export const WAYS_OUT: PlanSession["waysOut"] = {
  unwritable: "Writes stay blocked. Fix that and try again, or save the plan to a file and start a new session.",
  damaged: "Writes stay blocked. /plan show reads what is left, and /plan --exit leaves Plan Mode.",
};

/** For an approval whose message has not started. */
export function pendingAdvice({ isPlanning }: PlanSession): string {
  return `/plan retry approves it again${isPlanning ? ", and /plan continue goes back to planning" : ""}.`;
}

/** Such as "/plan or Ctrl+Alt+P". */
export function waysToOpen({ shortcut }: { shortcut: string }): string {
  return shortcut === "none" ? "/plan" : `/plan or ${shortcut.replace(/\b\w/g, (letter) => letter.toUpperCase())}`;
}

export function requirePlanMode(session: PlanSession): void {
  if (!session.isPlanning) throw new Refusal(session.problem ?? "Plan Mode is off. /plan starts it.");
}
