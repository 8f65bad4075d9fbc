import { PLAN_FIELD } from "../core/drafts.js";
import { lineRange } from "../core/messages.js";
import { Refusal } from "../core/refusal.js";
import { PlanSession } from "../core/session.js";
import { latestOf, type Round, unsentComments } from "../core/state.js";
import type { Outcome } from "../review/host.js";
import { FileStore } from "./file-store.js";

/** Which plan is under review. */
export interface Subject {
  /** The same identity carries on the same history. */
  readonly identity: string;
  /** For messages. */
  readonly name: string;
  /** Whether the identity is the plan's own text, so that no later revision will find this history. */
  readonly isAnonymous?: boolean;
}

/** One plan's history in the state folder, brought up to date with what the plan says now. */
export class StoredReview {
  readonly session: PlanSession;
  /** What the person should know as the review opens. */
  readonly notice: string | undefined;
  private readonly store: FileStore;

  constructor(
    private readonly subject: Subject,
    text: string,
    old?: string,
  ) {
    this.store = new FileStore(subject.identity);
    this.session = new PlanSession(this.store);
    this.session.restore(this.store.open(subject.name));
    const { damage } = this.session.state;
    if (damage) throw new Refusal(`${damage} Delete ${this.store.path} to start afresh.`);
    if (this.session.phase === "off") this.session.startRound();
    const news = this.catchUp(text, old);
    const warning = this.store.failure && `${this.store.failure} You can still approve or send feedback.`;
    this.notice = [news, warning].filter(Boolean).join(" ") || undefined;
  }

  /** Lets go of the work that has been delivered. Returns what to say of the rest. */
  settle(outcome: Outcome, isDelivered: boolean): string {
    const { session, store, subject } = this;
    if (isDelivered && outcome.kind === "approved") {
      store.discard();
      return store.failure ?? "";
    }
    if (isDelivered && outcome.kind === "feedback") {
      session.messageStarted(outcome.message);
      return store.failure ?? "";
    }
    const { round } = session.requirePlan();
    const unsent = unsentWork(round);
    if (unsent.length > 0)
      return store.failure
        ? `${store.failure} Here it is:\n\n${unsent.join("\n\n")}`
        : "Unsent work is kept for next time.";
    const hasPlace = !subject.isAnonymous && (round.place ?? 0) > 0;
    if (round.comments.length === 0 && !hasPlace) store.discard();
    return "";
  }

  private catchUp(text: string, old: string | undefined): string | undefined {
    const { session } = this;
    const { round } = session;
    const lastRead = round?.revisions.findLast(({ author }) => author === "model")?.text;
    // An edit that was neither sent nor written is unsent work, and stays the latest revision while the file is the same.
    const keepsEdit = lastRead === text && round?.movedOn === false;
    const latest = keepsEdit ? session.requirePlan().revision : { text, author: "model" as const };
    const baseline = round?.revisions.findLast((each) => each.text !== latest.text && each.text !== text);
    if (old !== undefined && baseline?.text !== old) {
      session.dispatch({ type: "seen", revision: session.revise(old, "model").number });
      session.revise(text, "model");
    }
    session.revise(latest.text, latest.author);

    const before = latestOf(round);
    const setAside = [
      before?.author === "person" &&
        !round?.movedOn &&
        before.text !== latest.text &&
        `your edit is revision ${before.number} in the history`,
      round && unsentComments(round).length > 0 && "your unsent comments are from before",
    ].filter(Boolean);
    const isNews = lastRead !== text && setAside.length > 0;
    return isNews ? `The file has changed: ${setAside.join(", and ")}.` : undefined;
  }
}

/** Everything that the person wrote and nobody has been sent, each piece under a label. */
export function unsentWork(round: Round): string[] {
  const latest = latestOf(round);
  const edit = latest?.author === "person" && !round.movedOn ? latest : undefined;
  return [
    ...unsentComments(round).map((comment) => `Comment on ${lineRange(comment)}:\n${comment.text}`),
    ...Object.entries(round.drafts).map(
      ([field, { text }]) => `${field === PLAN_FIELD ? "Unsaved edit" : "Half-typed text"}:\n${text}`,
    ),
    ...(edit ? [`The plan with your edits:\n${edit.text}`] : []),
  ];
}
