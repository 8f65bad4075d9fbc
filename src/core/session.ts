import { randomUUID } from "node:crypto";
import { readReply } from "./capture.js";
import { shortened } from "./drafts.js";
import type { Approval, EventOf, HandoffTarget, PlanEvent } from "./events.js";
import { eventsOnArrival, type Feedback, feedbackOn, feedbackOnWork } from "./feedback.js";
import { carries, type Handoff } from "./handoff.js";
import { newImplementation, openSteps } from "./implementation.js";
import type { PlanStore } from "./journal.js";
import { Ledger, type Ticket } from "./ledger.js";
import { approvalNotes } from "./messages.js";
import { type Note, noteOn } from "./notes.js";
import { digestOf, formatBytes, LARGEST_PLAN_BYTES, wellFormed, withUnixNewlines } from "./plan-text.js";
import { type CommentReply, splitReplies } from "./prose-replies.js";
import { messageOf, Refusal } from "./refusal.js";
import type { Scope } from "./scope.js";
import { type Revision, unsentComments } from "./state.js";
import { threadNumbered } from "./threads.js";
import { handoffMessage, undoNews } from "./work-messages.js";

/** Events that need no check beyond the transition. The others have methods of their own. */
export type PlainEvent = Exclude<PlanEvent, { type: "started" | "revised" | "typed" | "approved" | "accepted" }>;

export interface ApprovalChoice {
  readonly target: HandoffTarget;
  /** Whether unsent comments go along as notes. */
  readonly withNotes: boolean;
  /** The person's own words. */
  readonly note?: string;
  readonly model?: string;
  /** Core reads no Markdown, so the caller reads the scope, and shows it. */
  readonly scope?: Scope;
  /** The last step to build, unless all are. */
  readonly through?: number;
  /** Whether the scope's commands run when the model stops. */
  readonly verifies?: boolean;
  /** Whether the model still has the plan. A further part in the same session then goes without it. */
  readonly isPlanKnown?: boolean;
  /** Whether the model has a tool to report its progress with. */
  readonly asksForProgress?: boolean;
}

/** The one owner of plan state. Host hooks and the review controller both act through it. */
export class PlanSession extends Ledger {
  maxPlanBytes: number = LARGEST_PLAN_BYTES;
  private running = false;
  private heldHandoff: Handoff | undefined;
  private heldFeedback: Feedback[] = [];
  /** The prose of the message that the model is writing. It is not stored. */
  private streaming = "";

  constructor(
    store: PlanStore,
    private readonly now: () => Date = () => new Date(),
  ) {
    super(store);
  }

  /** The approval that this process may still act on. */
  get handoff(): Handoff | undefined {
    return this.pendingApproval && this.heldHandoff;
  }

  /** The stored approval whose message has not started. */
  get pendingApproval(): Approval | undefined {
    const { stage } = this.state;
    return stage.phase === "handoff_pending" ? stage.approval : this.work?.pending;
  }

  /** A held approval does not survive a restore. */
  override restore(records: readonly unknown[], damage?: string): void {
    this.heldHandoff = undefined;
    this.heldFeedback = [];
    this.streaming = "";
    super.restore(records, damage);
  }

  dispatch(event: PlainEvent): void {
    this.apply(event.type === "drafted" ? shortened(event, this.round) : event);
  }

  startRound(): void {
    this.apply({ type: "started", round: randomUUID(), at: this.now().toISOString() });
  }

  /** Throws unless the text can be a revision. A plan is never cut to fit. */
  checkPlan(text: string, limit: number = this.maxPlanBytes): void {
    const bytes = Buffer.byteLength(text);
    if (bytes > limit) {
      throw new Refusal(`The plan has ${bytes} bytes, over the limit of ${formatBytes(limit)} (maxPlanBytes).`);
    }
    if (text.trim() === "") throw new Refusal("The plan is empty.");
  }

  revise(plan: string, author: Revision["author"], kind: Revision["kind"] = "complete", limit?: number): Revision {
    return this.addRevision(plan, { author, kind }, limit);
  }

  /** A revision of the person's that lacks these passages. To undo it, `revise` with the earlier text. */
  drop(plan: string, passages: readonly string[]): Revision {
    return this.addRevision(plan, { author: "person", kind: "complete", dropped: [...passages] });
  }

  /** The model's note on a revision, including text that is still streaming. */
  note(revision: number | undefined = this.latest?.number): Note | undefined {
    if (!this.round || revision === undefined) return undefined;
    return noteOn(this.round, revision, revision === this.latest?.number ? this.streaming : "");
  }

  /** Stores an agent's words about the latest revision, for a host without runs. The same words twice count once. */
  addNote(text: string): void {
    this.modelSaid(withUnixNewlines(text), "standalone");
  }

  /** Stores paragraphs such as `Comment 2: …` as replies, and the rest as a note. Returns the number of replies. */
  modelSaid(prose: string, role?: EventOf<"said">["role"]): number {
    const { round } = this;
    const isKnown = (number: number): boolean => round !== undefined && threadNumbered(round, number) !== undefined;
    const { replies, rest } = splitReplies(wellFormed(prose), isKnown);
    this.modelIsWriting([]);
    for (const reply of replies) this.modelReplied(reply);
    if ((this.isPlanning || this.work) && (rest || role === "replacement"))
      this.apply({ type: "said", text: rest, ...(role && { role }) });
    return replies.length;
  }

  /** A reply to a comment that the person has deleted meanwhile goes into the note. */
  modelReplied(reply: CommentReply): void {
    const id = this.round && threadNumbered(this.round, reply.comment)?.id;
    const text = wellFormed(withUnixNewlines(reply.text)).trim();
    this.apply(id ? { type: "replied", id, text } : { type: "said", text: `Comment ${reply.comment}: ${text}` });
  }

  /** Shows subscribers the text blocks of a message that is not finished. */
  modelIsWriting(blocks: readonly string[]): void {
    const { prose } = readReply(blocks);
    if (prose === this.streaming) return;
    this.streaming = prose;
    this.notify();
  }

  /** Step 1 of an approval, or of a further part while the plan is being built. It also cancels a pending handoff, so that a retry takes both steps again. */
  openApproval(): Ticket {
    if (this.running) throw new Refusal("The model is still working. Approve once it has finished.");
    this.requireSoundRecords();
    this.apply({ type: this.work ? "handoff_cancelled" : "readied" });
    return this.ticket();
  }

  /** Step 2 of an approval. The gate stays shut until `messageStarted` sees the handoff's message. */
  approve(ticket: Ticket, choice: ApprovalChoice): Handoff {
    const { target, withNotes, model, scope, verifies, asksForProgress = false } = choice;
    if (!this.isCurrent(ticket)) throw new Refusal("The plan or the conversation changed, so nothing was approved.");
    if (!this.isDurable) throw new Refusal("This session is in memory only, so an approval cannot be recorded.");
    this.requireSoundRecords();

    const { round, revision } = this.requirePlan();
    const comments = withNotes ? unsentComments(round) : [];
    const note = wellFormed(choice.note ?? "").trim();
    const notes = approvalNotes(round, comments, note);
    const through = scope?.steps.some(({ number }) => number > (choice.through ?? number)) ? choice.through : undefined;
    const sends = comments.filter(({ isOnWork }) => isOnWork).map(({ id }) => id);
    const approval = { digest: revision.digest, token: randomUUID(), target, notes, scope, through, verifies, sends };
    const work = newImplementation(round, approval, this.implementation);
    if (through !== undefined && openSteps(work).length === 0) {
      throw new Refusal(`Every step through ${through} is finished, so there is nothing to approve.`);
    }
    const includesPlan = !(this.work && target === "current" && choice.isPlanKnown);
    const after = this.work?.through;
    this.heldHandoff = undefined;
    this.apply({ type: "approved", approval });
    try {
      this.store.confirm(approval.token);
    } catch (error) {
      this.apply({ type: "handoff_cancelled" });
      throw new Refusal(`The approval could not be read back (${messageOf(error)}), so nothing was sent.`);
    }
    this.heldHandoff = {
      ...approval,
      round: round.id,
      revision,
      comments,
      note,
      model,
      includesPlan,
      message: handoffMessage(work, { token: approval.token, asksForProgress, includesPlan, after }),
    };
    return this.heldHandoff;
  }

  /** The comments stay unsent, and the draft stays, until `messageStarted` sees this message. */
  composeFeedback(text: string): string {
    const { handedOff } = this;
    const feedback = handedOff
      ? feedbackOnWork(handedOff, text.trim())
      : feedbackOn(this.requirePlan().round, text.trim());
    this.heldFeedback.push(feedback);
    return feedback.message;
  }

  /** Whether a message that is about to start carries feedback from `composeFeedback`. */
  isFeedback(message: string): boolean {
    return this.heldFeedback.some((held) => message.includes(held.message));
  }

  /** Called when the host starts a turn with a user message. It accepts a handoff, or marks feedback as sent. */
  messageStarted(message: string): void {
    const { pendingApproval, implementation } = this;
    if (pendingApproval && message.includes(pendingApproval.token)) {
      const handoff = this.heldHandoff;
      this.heldHandoff = undefined;
      const effect = this.work ? "that part is not approved" : "writes stay blocked";
      if (handoff?.target !== "current") throw new Refusal(`That approval is no longer held, so ${effect}.`);
      if (!carries(message, handoff)) throw new Refusal(`The approved plan was rewritten on its way, so ${effect}.`);
      this.apply({ type: "accepted", token: handoff.token });
      return;
    }
    if (this.isPlanning || implementation) this.markFeedbackSent(message);
    if (this.work && message.includes(undoNews(this.work))) this.apply({ type: "news_told" });
    if (this.isPlanning) this.apply({ type: "messaged" });
    else if (this.work) this.apply({ type: "handoff_cancelled" });
  }

  get isRunning(): boolean {
    return this.running;
  }

  runStarted(): void {
    this.running = true;
    this.voidTickets();
    this.notify();
  }

  runSettled(): void {
    this.running = false;
    this.streaming = "";
    this.notify();
    if (this.phase === "planning" && this.latest?.kind === "complete") this.apply({ type: "readied" });
  }

  private addRevision(plan: string, origin: Pick<Revision, "author" | "kind" | "dropped">, limit?: number): Revision {
    const text = wellFormed(plan);
    this.checkPlan(text, limit);
    this.apply({ type: "revised", digest: digestOf(text), text, ...origin, at: this.now().toISOString() });
    return this.requirePlan().revision;
  }

  private markFeedbackSent(message: string): void {
    const arrived = this.heldFeedback.filter((held) => message.includes(held.message));
    this.heldFeedback = this.heldFeedback.filter((held) => !arrived.includes(held));
    for (const feedback of arrived) {
      for (const event of this.round ? eventsOnArrival(this.round, feedback) : []) this.apply(event);
    }
  }

  private requireSoundRecords(): void {
    this.flush();
    if (this.problem) throw new Refusal(this.problem);
  }
}
