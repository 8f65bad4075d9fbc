import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import { previousOf, type Revision, revisionOf } from "../../core/state.js";

/** The two revisions that were asked for; by default the latest and the one before it. */
export function revisionsToCompare(session: PlanSession, wanted: { from?: number; to?: number }): [Revision, Revision] {
  const { round, revision: latest } = session.requirePlan();
  const find = (number: number): Revision => {
    const revision = revisionOf(round, number);
    if (!revision) throw new Refusal(`There is no revision ${number}. The latest is revision ${latest.number}.`);
    return revision;
  };
  const to = find(wanted.to ?? latest.number);
  const from = wanted.from === undefined ? previousOf(round, to) : find(wanted.from);
  if (!from) throw new Refusal(`Revision ${to.number} is the first, so there is nothing to compare it with.`);
  return [from, to];
}
