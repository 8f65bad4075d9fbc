import { plural } from "../../core/plan-text.js";
import type { PlanSession } from "../../core/session.js";
import { type Round, unsentComments } from "../../core/state.js";
import { CONTRACT_TYPE, PLAN_TYPE } from "../conversation/contracts.js";
import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";

const LABEL = "your plan review";

/** Keeps `/tree` from landing on a hidden message, and from losing the way back to the person's work. */
export class TreeGuide {
  /** The end of the branch that `/tree` last left. */
  private left: { readonly leaf: string | null; readonly round: Round | undefined } | undefined;

  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
    private readonly notices: Notices,
  ) {}

  /** Tells the person why, when it does. */
  refuses(targetId: string): boolean {
    const target = this.host.ctx.sessionManager.getEntry(targetId);
    const isHidden = target?.type === "custom_message" && [CONTRACT_TYPE, PLAN_TYPE].includes(target.customType);
    if (isHidden)
      this.notices.tell("That is a hidden Plan Mode message. Choose one of your own or the model's.", "warning");
    return isHidden;
  }

  rememberBranch(): void {
    this.left = { leaf: this.host.ctx.sessionManager.getLeafId(), round: this.session.state.stage.round };
  }

  /** Names the person's own work that the new branch lacks. `/tree` hides records, so a label is the way back. */
  pointBack(): void {
    if (!this.left) return;
    const { leaf, round } = this.left;
    const { pi, ctx } = this.host;
    const sessions = ctx.sessionManager;
    const arrivedAt = sessions.getLeafId();
    if (arrivedAt && sessions.getLabel(arrivedAt) === LABEL) pi.setLabel(arrivedAt, undefined);

    const work = round ? workOnlyIn(round, this.session.round) : [];
    if (!leaf || work.length === 0) return;
    const label = sessions.getLabel(leaf) ?? LABEL;
    pi.setLabel(leaf, label);
    const list = new Intl.ListFormat("en-GB").format(work);
    this.notices.tell(
      `The branch you left keeps ${list}. To go back, press Ctrl+L in /tree and choose "${label}".`,
      "warning",
    );
  }
}

function workOnlyIn(left: Round, current: Round | undefined): string[] {
  const edits = left.revisions.filter(
    ({ author, digest }) => author === "person" && !current?.revisions.some((other) => other.digest === digest),
  );
  const comments = unsentComments(left).filter(
    ({ id, text, answer }) =>
      !current?.comments.some((other) => other.id === id && other.text === text && other.answer === answer),
  );
  const drafts = Object.entries(left.drafts).filter(([field, { text }]) => current?.drafts[field]?.text !== text);
  return Object.entries({ "saved edit": edits, "unsent comment": comments, draft: drafts }).flatMap(
    ([noun, { length }]) => (length > 0 ? plural(length, noun) : []),
  );
}
