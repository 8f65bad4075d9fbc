import type { Approval } from "./events.js";
import type { Revision, Thread } from "./state.js";

/** A stored approval and the message that gives its plan to the model. Only the approving process has one. */
export interface Handoff extends Approval {
  readonly round: string;
  readonly revision: Revision;
  readonly message: string;
  /** The unsent comments and answers that went into the notes. */
  readonly comments: readonly Thread[];
  /** The note that the person typed at step 1, which is part of the notes too. */
  readonly note: string;
  /** The model that the person chose instead of the usual one. */
  readonly model?: string;
}

/** Other extensions may add to the message on its way, but the token, plan and notes must arrive whole. */
export function carries(message: string, handoff: Handoff): boolean {
  return [handoff.token, handoff.revision.text, handoff.notes].every((part) => message.includes(part));
}
