import type { Approval } from "./events.js";
import type { Revision, Thread } from "./state.js";

/** A stored approval and the message that gives its plan to the model. Only the approving process has one. */
export interface Handoff extends Approval {
  readonly round: string;
  /** False for a further part of a plan that the model still has. */
  readonly includesPlan: boolean;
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
export function carries(message: string, { token, includesPlan, revision, notes }: Handoff): boolean {
  return [token, includesPlan ? revision.text : "", notes].every((part) => message.includes(part));
}
