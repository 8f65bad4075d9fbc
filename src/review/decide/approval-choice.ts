import { NOTE_FIELD } from "../../core/drafts.js";
import type { ApprovedStep } from "../../core/events.js";
import type { Handoff } from "../../core/handoff.js";
import { carriedSteps, isFinished, numbersOf } from "../../core/implementation.js";
import type { Ticket } from "../../core/ledger.js";
import type { ApprovalChoice } from "../../core/session.js";
import type { Revision } from "../../core/state.js";
import { stepsOf } from "../../text/plan/steps.js";
import type { FlowContext } from "./flow.js";

type Context = Pick<FlowContext, "session" | "host">;

/** The note for the approval. It is a draft of the round, so cancelling does not lose it. */
export function noteOf({ session }: Context): string {
  return session.round?.drafts[NOTE_FIELD]?.text ?? "";
}

export function keepNote({ session }: Context, { number }: Revision, text: string): void {
  session.dispatch({ type: "drafted", field: NOTE_FIELD, draft: text.trim() ? { text, revision: number } : undefined });
}

/** The models to choose from, or none where there is no choice. */
export function modelChoices({ host }: Context): readonly string[] {
  const models = host.models?.() ?? [];
  return models.length > 1 ? models : [];
}

/** Gives nothing when the person backs out. */
export function chooseModel(context: FlowContext, current: string | undefined): Promise<string | undefined> {
  return context.prompter.choose({
    title: "Implementation model",
    text: "Pi switches to it at the handoff, and stays on it.",
    options: Object.fromEntries(modelChoices(context).map((model) => [model, model])),
    startOn: current,
  });
}

/** For an amended plan, which of its steps the model will be told are finished. */
export function finishedSteps({ session }: Context, revision: Revision): string | undefined {
  if (!session.implementation) return undefined;
  const finished = carriedSteps(numberedSteps(revision), session.implementation).filter(isFinished);
  return finished.length > 0 ? `Steps that stay finished: ${numbersOf(finished)}.` : undefined;
}

export function approve(
  { session, host }: Context,
  ticket: Ticket,
  choice: Omit<ApprovalChoice, "steps" | "asksForProgress">,
): Handoff {
  return session.approve(ticket, {
    ...choice,
    steps: numberedSteps(ticket.revision),
    asksForProgress: host.asksForProgress,
  });
}

function numberedSteps({ text }: Revision): ApprovedStep[] {
  return stepsOf(text).map(({ number, title }) => ({ number, title }));
}
