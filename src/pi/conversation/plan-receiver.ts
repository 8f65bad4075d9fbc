import { tidyPlan } from "../../core/capture.js";
import { applyEdits, type Edit } from "../../core/edits.js";
import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { Revision } from "../../core/state.js";
import type { ModelContext } from "./model-context.js";

/** What a run brought for the review: a complete plan, in a block or through a tool, or only a reply. */
export type Arrival = "block" | "tool" | "reply";

/** Stores the model's plans and edits as revisions. Its Refusals are worded for the model to act on. */
export class PlanReceiver {
  private arrival: Arrival | undefined;

  constructor(
    private readonly session: PlanSession,
    private readonly modelContext: ModelContext,
  ) {}

  /** Whether this run has brought a complete plan. */
  get hasPlan(): boolean {
    return this.arrival === "block" || this.arrival === "tool";
  }

  receive(text: string, kind: Revision["kind"], arrival: "block" | "tool"): Revision {
    const { latest } = this.session;
    const plan = tidyPlan(text);
    // The person's text may end in a line break, which a block cannot carry. That alone is not a new revision.
    return this.store(latest && tidyPlan(latest.text) === plan ? latest.text : plan, kind, arrival);
  }

  receiveEdits(edits: readonly Edit[]): Revision {
    const { revision } = this.session.requirePlan();
    if (!this.modelContext.knows(revision)) {
      throw new Refusal(`The user has just made revision ${revision.number}. Read their changes, then edit that text.`);
    }
    return this.store(applyEdits(revision.text, edits), "complete", "tool");
  }

  /** Records that the model replied to the person, so that the review opens even without a new revision. */
  noteReply(): void {
    this.arrival ??= "reply";
  }

  /** Returns what the run brought, and forgets it. */
  takeArrival(): Arrival | undefined {
    const { arrival } = this;
    this.arrival = undefined;
    return arrival;
  }

  private store(text: string, kind: Revision["kind"], arrival: "block" | "tool"): Revision {
    const revision = this.session.revise(text, "model", kind);
    this.modelContext.modelWrote(revision, { knowsNumber: arrival === "tool" });
    if (kind === "complete") this.arrival = arrival;
    else if (revision.kind === "draft" && this.hasPlan) this.arrival = undefined;
    return revision;
  }
}
