import { plural } from "../../core/plan-text.js";
import { type Round, unsentComments } from "../../core/state.js";
import type { Planner } from "../planner.js";

const LABEL = "your plan review";

/** The end of a branch that `/tree` is about to leave. */
export interface BranchEnd {
  readonly leaf: string | null;
  readonly round: Round | undefined;
}

export function branchEnd({ ctx, session }: Planner): BranchEnd {
  return { leaf: ctx.sessionManager.getLeafId(), round: session.state.stage.round };
}

/** Names the person's own work that the new branch lacks. `/tree` hides records, so a label is the way back to it. */
export function pointBackTo(planner: Planner, { leaf, round }: BranchEnd): void {
  const { pi, ctx, session } = planner;
  const sessions = ctx.sessionManager;
  const arrivedAt = sessions.getLeafId();
  if (arrivedAt && sessions.getLabel(arrivedAt) === LABEL) pi.setLabel(arrivedAt, undefined);

  const work = round ? workOnlyIn(round, session.round) : [];
  if (!leaf || work.length === 0) return;
  const label = sessions.getLabel(leaf) ?? LABEL;
  pi.setLabel(leaf, label);
  const list = new Intl.ListFormat("en-GB").format(work);
  planner.tell(
    `The branch you left keeps ${list}. To go back, press Ctrl+L in /tree and choose "${label}".`,
    "warning",
  );
}

function workOnlyIn(left: Round, current: Round | undefined): string[] {
  const edits = left.revisions.filter(
    ({ author, digest }) => author === "person" && !current?.revisions.some((other) => other.digest === digest),
  );
  const comments = unsentComments(left).filter(
    ({ id, text }) => !current?.comments.some((other) => other.id === id && other.text === text),
  );
  const drafts = Object.entries(left.drafts).filter(([field, { text }]) => current?.drafts[field]?.text !== text);
  return Object.entries({ "saved edit": edits, "unsent comment": comments, draft: drafts }).flatMap(
    ([noun, { length }]) => (length > 0 ? plural(length, noun) : []),
  );
}
