import type { PlanSession } from "../../core/session.js";
import type { Opening, ReviewHost } from "../../review/kit/host.js";

/** One screen to show, in the terminal or as dialogs. */
export interface ScreenRequest {
  readonly session: PlanSession;
  readonly host: ReviewHost;
  readonly opening: Opening;
  /** Aborting closes the screen and stores its drafts. */
  readonly signal: AbortSignal;
}
