import type { Planner } from "../planner.js";

const CHANNEL = "workflow:mutex:v1";
const GROUP = "agent-workflow";

interface Attempt {
  session: unknown;
  group: unknown;
  busy: unknown;
}

/** The cooperative lock that keeps two workflow extensions from steering one session. */
export class WorkflowMutex {
  private heldFor: object | undefined;

  constructor(private readonly planner: Planner) {
    planner.pi.events.on(CHANNEL, (payload) => {
      const attempt = payload as Attempt | undefined;
      if (this.heldFor && attempt?.session === this.heldFor && attempt.group === GROUP)
        Reflect.set(attempt, "busy", true);
    });
  }

  /** Nothing may be awaited between this and the change that it guards. */
  acquire(): boolean {
    const session = this.planner.ctx.sessionManager;
    if (this.heldFor === session) return true;
    const attempt: Attempt = { session, group: GROUP, busy: false };
    try {
      this.planner.pi.events.emit(CHANNEL, attempt);
    } catch {
      return false;
    }
    if (attempt.busy !== false || attempt.session !== session || attempt.group !== GROUP) return false;
    this.heldFor = session;
    return true;
  }

  release(): void {
    this.heldFor = undefined;
  }
}
