import { Refusal } from "../../core/refusal.js";
import { PlanSession } from "../../core/session.js";
import { latestOf, unsentComments } from "../../core/state.js";
import { FileStore } from "../../io/history/file-store.js";
import { clearOldHistories } from "../../io/history/histories.js";
import { unsentWork } from "../../io/history/unsent-work.js";
import type { Outcome } from "../../review/kit/host.js";

/** Which plan is under review. */
export interface Subject {
  /** A name from histories.ts. */
  readonly history: string;
  /** For messages. */
  readonly name: string;
  readonly isFile?: boolean;
}

/** What a review starts from. */
interface Arrival {
  readonly text: string;
  /** The text to mark changes against. */
  readonly old?: string;
  readonly note?: string;
  /** The agent has written no plan since the last review, so an edit that was sent to it still stands. */
  readonly isRepeated?: boolean;
}

/** One plan's history in the state folder. No other process can open it until this one closes it or ends. */
export class StoredReview {
  readonly session: PlanSession;
  private readonly store: FileStore;

  constructor(readonly subject: Subject) {
    this.store = new FileStore(subject.history);
    this.session = new PlanSession(this.store);
    this.session.restore(this.store.open(subject.name));
    const { damage } = this.session.state;
    if (!damage) return;
    this.close();
    throw new Refusal(`${damage} Delete ${this.store.path} to start afresh.`);
  }

  /** Brings the history up to date with what the plan says now. Returns what the person should know of that. */
  begin({ text, old, note, isRepeated = false }: Arrival): string {
    if (!this.session.isPlanning) this.session.startRound();
    const news = this.catchUp(text, old, isRepeated);
    if (note) this.session.addNote(note);
    try {
      clearOldHistories();
    } catch {
      // Tidying can wait for the next review.
    }
    const warning = this.store.failure && `${this.store.failure} You can still approve or send feedback.`;
    return [news, warning].filter(Boolean).join(" ");
  }

  /** Discards the stored work once it has been delivered. Returns a notice about any that is kept. */
  settle(outcome: Outcome, isDelivered: boolean): string {
    const { session, store, subject } = this;
    if (isDelivered && (outcome.kind === "approved" || outcome.kind === "feedback")) {
      if (outcome.kind === "approved") this.discard();
      else session.messageStarted(outcome.message);
      return store.failure ?? "";
    }
    const { round } = session.requirePlan();
    if (unsentWork(round).length > 0) return this.unkept() ?? "Unsent work is kept for next time.";
    const hasPlace = subject.isFile && (round.place ?? 0) > 0;
    if (round.comments.length === 0 && round.lastFeedbackOn === 0 && !hasPlace) this.discard();
    return "";
  }

  /** The unsent work, if it could not be stored. */
  unkept(): string | undefined {
    const { failure } = this.store;
    const unsent = unsentWork(this.session.requirePlan().round);
    return failure && unsent.length > 0 ? `${failure} Here it is:\n\n${unsent.join("\n\n")}` : undefined;
  }

  discard(): void {
    this.store.discard();
  }

  close(): void {
    this.store.close();
  }

  private catchUp(text: string, old: string | undefined, isRepeated: boolean): string | undefined {
    const { session } = this;
    const { round } = session;
    const lastRead = round?.revisions.findLast(({ author }) => author === "model")?.text;
    // An edit that was neither sent nor written is unsent work, and stays the latest revision while the file is the same.
    const keepsEdit = lastRead === text && (isRepeated || round?.movedOn === false);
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
    return isNews ? `The ${this.subject.isFile ? "file" : "plan"} has changed: ${setAside.join(", and ")}.` : undefined;
  }
}
