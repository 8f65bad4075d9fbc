import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { plural } from "../../core/plan-text.js";
import { type PlanRecord, replay } from "../../core/records.js";
import { type Round, unsentComments } from "../../core/state.js";
import { CONTRACT_TYPE, PLAN_TYPE } from "../conversation/contracts.js";
import type { Basics } from "../host/basics.js";
import { branchOf } from "../session/branch.js";
import { isRecord, recordsIn } from "../session/store.js";

const LABEL = "your plan review";

/** Keeps `/tree` from landing on a hidden message, and shows the way to the person's work on other branches. */
export class TreeGuide {
  /** The end of the branch that `/tree` last left. */
  private left: { readonly leaf: string | null; readonly round: Round | undefined } | undefined;

  constructor(private readonly deps: Basics<"host" | "session" | "notices">) {}

  /** Whether `/tree` must not go to this entry. If so, it tells the person why. */
  refuses(targetId: string): boolean {
    const target = this.deps.host.ctx.sessionManager.getEntry(targetId);
    const isHidden = target?.type === "custom_message" && [CONTRACT_TYPE, PLAN_TYPE].includes(target.customType);
    if (isHidden)
      this.deps.notices.tell("That is a hidden Plan Mode message. Choose one of your own or the model's.", "warning");
    return isHidden;
  }

  rememberBranch(): void {
    this.left = { leaf: this.deps.host.ctx.sessionManager.getLeafId(), round: this.deps.session.state.stage.round };
  }

  /**
   * Tells the person of work that stayed on the old branch, and labels that branch, since `/tree` hides our records.
   */
  pointBack(): void {
    if (!this.left) return;
    const { leaf, round } = this.left;
    const { pi, ctx } = this.deps.host;
    const sessions = ctx.sessionManager;
    const arrivedAt = sessions.getLeafId();
    if (arrivedAt && sessions.getLabel(arrivedAt) === LABEL) pi.setLabel(arrivedAt, undefined);

    if (leaf) this.pointTo(leaf, round, (work) => `The branch you left keeps ${work}. To go back`);
  }

  /** Two Pis on one session each write a branch, and a resume shows only the one that was written to last. */
  pointToOtherBranches(branch: readonly SessionEntry[]): void {
    const sessions = this.deps.host.ctx.sessionManager;
    for (const leaf of leavesWithWork(sessions.getEntries(), branch)) {
      // A label means that the person has been told, here or on leaving by /tree.
      if (sessions.getLabel(leaf)) continue;
      const { round } = replay(recordsIn(branchOf(this.deps.host.ctx, { leaf }))).state.stage;
      this.pointTo(
        leaf,
        round,
        (work) => `Another branch keeps ${work}, as happens when two Pis have one session open. To go there`,
      );
    }
  }

  private pointTo(leaf: string, round: Round | undefined, lead: (work: string) => string): void {
    const work = round ? workOnlyIn(round, this.deps.session.round) : [];
    if (work.length === 0) return;
    const { pi, ctx } = this.deps.host;
    const sessions = ctx.sessionManager;
    const label = sessions.getLabel(leaf) ?? LABEL;
    pi.setLabel(leaf, label);
    const list = new Intl.ListFormat("en-GB").format(work);
    this.deps.notices.tell(`${lead(list)}, press Ctrl+L in /tree and choose "${label}".`, "warning");
  }
}

/** The ends of the branches on which the person wrote something after they parted from the active one. */
function leavesWithWork(entries: readonly SessionEntry[], branch: readonly SessionEntry[]): string[] {
  const active = new Set(branch);
  const afterWork = new Set<string | null>();
  const leaves = new Set<string>();
  for (const entry of entries) {
    if (active.has(entry) || !(afterWork.has(entry.parentId) || isOwnWork(entry))) continue;
    afterWork.add(entry.id);
    leaves.add(entry.id).delete(entry.parentId ?? "");
  }
  return [...leaves];
}

function isOwnWork(entry: SessionEntry): boolean {
  const record = isRecord(entry) ? (entry.data as PlanRecord | undefined) : undefined;
  return record?.author === "person" || ["commented", "answered", "drafted", "typed"].includes(String(record?.type));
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
