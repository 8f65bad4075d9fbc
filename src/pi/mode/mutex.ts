import type { PlanSession } from "../../core/session.js";
import type { PiHost } from "../host/pi-host.js";

export const MUTEX_CHANNEL = "workflow:mutex:v1";
const GROUP = "agent-workflow";

export const MUTEX_TAKEN =
  "Another workflow is active in this session, so Plan Mode stays off. Finish that one, then run /plan.";

interface Attempt {
  session: unknown;
  group: unknown;
  busy: unknown;
}

/** The cooperative lock that keeps two workflow extensions from steering one session. */
export class WorkflowMutex {
  private heldFor: object | undefined;

  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
  ) {}

  /** Marks another extension's attempt as busy while we hold the lock. */
  answer(payload: unknown): void {
    const attempt = payload as Attempt | undefined;
    if (this.heldFor && attempt?.session === this.heldFor && attempt.group === GROUP)
      Reflect.set(attempt, "busy", true);
  }

  /** Nothing may be awaited between this and the change that it guards. */
  acquire(): boolean {
    const session = this.host.ctx.sessionManager;
    if (this.heldFor === session) return true;
    const attempt: Attempt = { session, group: GROUP, busy: false };
    try {
      this.host.pi.events.emit(MUTEX_CHANNEL, attempt);
    } catch {
      return false;
    }
    if (attempt.busy !== false || attempt.session !== session || attempt.group !== GROUP) return false;
    this.heldFor = session;
    return true;
  }

  isHeldByAnother(): boolean {
    const isFree = this.acquire();
    this.unlockIfDone();
    return !isFree;
  }

  /** Gives the lock up, unless this session is live and still planning. */
  unlockIfDone(): void {
    if (!this.host.isLive || !this.session.isGateShut) this.heldFor = undefined;
  }
}
