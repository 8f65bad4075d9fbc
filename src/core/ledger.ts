import type { PlanEvent } from "./events.js";
import { approvedRevision } from "./implementation.js";
import { Journal, type PlanStore } from "./journal.js";
import { replay } from "./records.js";
import { Refusal } from "./refusal.js";
import {
  type Implementation,
  INITIAL_STATE,
  isPlanning,
  latestOf,
  type Phase,
  type PlanState,
  type Revision,
  type Round,
} from "./state.js";
import { transition } from "./transition.js";

/**
 * Ties an open approval to the state that it showed. A new revision, comment, message, run or branch makes it stale.
 */
export interface Ticket {
  readonly revision: Revision;
  readonly epoch: number;
}

const VOIDS_TICKETS = new Set<PlanEvent["type"]>([
  "started",
  "revised",
  "messaged",
  "continued",
  "exited",
  "amended",
  "approved",
  // Unsent comments go out as notes, so an open approval must have shown every one of them.
  "commented",
  "comment_deleted",
  "answered",
]);

/** Holds the plan's state, stores each change of it, and tells subscribers. `PlanSession` decides on the changes. */
export abstract class Ledger {
  /** Advice that the host adds to each kind of `problem`, such as a command to run. */
  waysOut: { readonly unwritable?: string; readonly damaged?: string } = {};
  private current: PlanState = INITIAL_STATE;
  private journal: Journal;
  private epoch = 0;
  private readonly listeners = new Set<() => void>();

  constructor(protected readonly store: PlanStore) {
    this.journal = new Journal(store);
  }

  get state(): PlanState {
    return this.current;
  }

  get phase(): Phase {
    const { phase } = this.current.stage;
    return phase === "implementing" ? "off" : phase;
  }

  get isPlanning(): boolean {
    return isPlanning(this.current.stage);
  }

  /** The approved plan, while it is being built in this session. */
  get work(): Implementation | undefined {
    const { stage } = this.current;
    return stage.phase === "implementing" ? stage.implementation : undefined;
  }

  get isGateShut(): boolean {
    return this.isPlanning || this.current.damage !== undefined;
  }

  /** The round under way, the one being implemented, or the one that was left. */
  get round(): Round | undefined {
    const { stage } = this.current;
    return isPlanning(stage) ? stage.round : (stage.implementation?.round ?? stage.round);
  }

  /** The approved plan and the work on it, also while it is amended. */
  get implementation(): Implementation | undefined {
    return this.current.stage.implementation;
  }

  /** The approved plan, unless an amendment or a new round has a revision under review. */
  get handedOff(): Implementation | undefined {
    return latestOf(this.current.stage.round) ? undefined : this.implementation;
  }

  get isHandedOff(): boolean {
    return !this.isPlanning && this.implementation !== undefined;
  }

  /** With Plan Mode off after a handoff, the approved revision. */
  get latest(): Revision | undefined {
    const { implementation } = this;
    return !this.isPlanning && implementation ? approvedRevision(implementation) : latestOf(this.round);
  }

  get isDurable(): boolean {
    return this.store.isDurable();
  }

  /** Why nothing can be approved at present, and what to do about it. */
  get problem(): string | undefined {
    const { damage } = this.current;
    const { failure } = this.journal;
    const { unwritable = "Fix that and try again.", damaged = "" } = this.waysOut;
    if (failure !== undefined)
      return `The plan's state cannot be written (${failure}). It is kept in memory. ${unwritable}`;
    return damage && `${damage} ${damaged}`.trimEnd();
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Replaces the state with that of the given records. */
  restore(records: readonly unknown[], damage?: string): void {
    const { state, bodies } = replay(records, damage);
    this.current = state;
    this.journal = new Journal(this.store, bodies);
    this.voidTickets();
    this.notify();
  }

  /** Tries again to store whatever the store has refused. */
  flush(): void {
    if (this.journal.failure === undefined) return;
    this.journal.flush();
    this.notify();
  }

  /** The latest revision. Until a new round has one, that is the approved plan, which can then only be read. */
  requirePlan(): { round: Round; revision: Revision } {
    const { round, latest, handedOff } = this;
    if (handedOff) return { round: handedOff.round, revision: approvedRevision(handedOff) };
    if (!round || !latest) throw new Refusal("There is no plan yet.");
    return { round, revision: latest };
  }

  ticket(): Ticket {
    return { revision: this.requirePlan().revision, epoch: this.epoch };
  }

  isCurrent(ticket: Ticket): boolean {
    return ticket.epoch === this.epoch;
  }

  protected apply(event: PlanEvent): void {
    const next = transition(this.current, event);
    if (next === this.current) return;
    // If the store fails, most events are kept in memory. Those that lead to an open gate must fail instead.
    const mustBeStored = event.type === "approved" || event.type === "accepted" || event.type === "exited";
    if (!mustBeStored) this.journal.write(event);
    else if (!this.journal.tryWrite(event)) throw new Refusal(this.problem);

    if (VOIDS_TICKETS.has(event.type)) this.voidTickets();
    this.current = next;
    this.notify();
  }

  protected voidTickets(): void {
    this.epoch++;
  }

  protected notify(): void {
    for (const listener of [...this.listeners]) listener();
  }
}
