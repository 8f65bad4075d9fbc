import type { PlanEvent } from "./events.js";
import { type Bodies, hasBody, type PlanRecord, toRecord } from "./records.js";
import { messageOf } from "./refusal.js";

/** Where a PlanSession keeps its records. */
export interface PlanStore {
  /** Throws when the record was not stored. */
  append(record: PlanRecord): void;
  /** False when the records would not outlive the process. */
  isDurable(): boolean;
  /** Flushes, then throws unless the approval with this token can be read back. */
  confirm(token: string): void;
}

/** Writes events to the store in order, and each plan text only once. Failed writes are kept for a retry. */
export class Journal {
  /** Why some events are not stored yet. */
  failure: string | undefined;
  private readonly backlog: PlanEvent[] = [];

  constructor(
    private readonly store: PlanStore,
    private readonly bodies: Bodies = new Map(),
  ) {}

  /** Stores the event now or, if the store fails, along with the next one. */
  write(event: PlanEvent): void {
    this.backlog.push(event);
    this.flush();
  }

  /** Stores the event now or not at all. */
  tryWrite(event: PlanEvent): boolean {
    this.write(event);
    if (this.failure !== undefined) this.backlog.pop();
    return this.failure === undefined;
  }

  flush(): void {
    try {
      for (let event = this.backlog[0]; event; event = this.backlog[0]) {
        this.store.append(toRecord(event, this.bodies));
        if (hasBody(event)) this.bodies.set(event.digest, event.text);
        this.backlog.shift();
      }
      this.failure = undefined;
    } catch (error) {
      this.failure = messageOf(error);
    }
  }
}
