// What the model is told about an approved plan.
import { approvedRevision, isDue, laterSteps, openSteps } from "./implementation.js";
import { formatComments, paragraphs } from "./messages.js";
import { isFinished } from "./progress.js";
import { shellLineOf } from "./scope.js";
import type { Implementation, Thread } from "./state.js";
import { capitalized, nameOfSteps, stepsNamed } from "./step-names.js";
import type { StepProgress } from "./work-events.js";

export const WORK_FEEDBACK = "Feedback on your implementation of the plan.";
const NOTES_WIN = "Where the notes and the plan differ, the notes win.";
const REPORT_PROGRESS =
  "Call plan_progress with a step's number when you start it, and again when it is done, skipped or blocked.";
const RUN_AS_WRITTEN = "Run each verification command exactly as written, with no pipe, so that its result counts.";
const HOW_TO_REPLY = 'Answer each comment in a paragraph that starts with its number, as in "Comment 1: …".';
/** The list of steps only numbers them: the plan above it has their full text. */
const LONGEST_TITLE = 100;

export interface Delivery {
  readonly token: string;
  /** False where the model has no tool for that. */
  readonly asksForProgress: boolean;
  /** False for a further part of a plan that the model still has. */
  readonly includesPlan: boolean;
  /** The last step of the part before, if this is a further one. */
  readonly after?: number;
}

export function handoffMessage(work: Implementation, delivery: Delivery): string {
  const { token, asksForProgress, includesPlan, after = -1 } = delivery;
  const unreported = openSteps(work).filter(({ number }) => number <= after);
  const isPart = laterSteps(work).length > 0;
  return paragraphs(
    includesPlan ? `Implement ${isPart ? "a part of " : ""}the plan.` : "Go on with the approved plan.",
    includesPlan ? planBlock(work) : "",
    notesAndSteps(work),
    unreported.length > 0
      ? `Approved earlier, and not reported as finished: ${stepsNamed(unreported)}. Do not redo what is built.`
      : "",
    assignment(work, asksForProgress),
    `Handoff token: ${token} (for the review tool, like any sha256 above; nothing to act on)`,
  );
}

/** How far to go, and what to do at the end. */
export function assignment(work: Implementation, asksForProgress: boolean): string {
  const { steps, notes, scope } = work;
  const open = openSteps(work);
  const everyStep = steps.some(isFinished) ? "every step that is not yet done or skipped" : "every step";
  const task =
    laterSteps(work).length > 0
      ? `Finish ${stepsNamed(open)}, run the verification that applies, report every departure from the plan, and then stop. ${notApproved(work)}`
      : `Finish ${steps.length > 0 ? everyStep : "all of it"}, then run the plan's verification, and report every departure from the plan.`;
  const inFolders = scope?.commands.flatMap((each) => (each.folder ? `\`${shellLineOf(each)}\`` : [])) ?? [];
  const sentences = [
    task,
    scope?.commands.length && RUN_AS_WRITTEN,
    inFolders.length > 0 && `Those with a folder are: ${inFolders.join(", ")}.`,
    notes && NOTES_WIN,
    asksForProgress && steps.length > 0 && reportProgress(work),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** A plan that calls its steps something else may have numbered items within them. */
function reportProgress({ steps }: Implementation): string {
  const hasOwnWord = steps.some(({ label }) => label);
  return hasOwnWord
    ? `${REPORT_PROGRESS} Report only the entries of the list above, by their first number.`
    : REPORT_PROGRESS;
}

/** For a model that has tried to go further, perhaps because the person said so in the chat. */
export function stopAtPart(work: Pick<Implementation, "steps" | "through">): string {
  return `Stop after ${nameOfSteps(work, work.through)}. To go further, ask the user to approve more with /plan implement.`;
}

/** Empty when the whole plan is approved. */
export function notApproved(work: Implementation): string {
  const later = laterSteps(work);
  if (later.length === 0) return "";
  const [verb, them] = later.length === 1 ? ["is", "it"] : ["are", "them"];
  return `${capitalized(stepsNamed(later))} ${verb} not approved yet: do not start ${them}.`;
}

/** For a model that has lost the handoff to a compaction. */
export function approvedPlanReminder(work: Implementation, asksForProgress: boolean): string {
  return paragraphs(
    "This is the exact plan that the user approved. It may be finished already, and newer messages override it: do not start anything because of this reminder.",
    planBlock(work),
    notesAndSteps(work),
    notApproved(work),
    work.notes && NOTES_WIN,
    asksForProgress && openSteps(work).length > 0 ? reportProgress(work) : "",
  );
}

/** What a model must know when an approved plan goes back to planning. */
export function amendmentBrief(work: Implementation): string {
  return paragraphs(
    `The user went back to planning to amend the approved plan. Revision ${work.revision} was approved, and a change needs a new approval. Leave finished steps as they are, word for word, so that they keep their state, and put further work into other steps.`,
    formatSteps({ steps: work.steps }),
  );
}

export function workFeedbackMessage(work: Implementation, threads: readonly Thread[], text: string): string {
  return paragraphs(
    WORK_FEEDBACK,
    undoNews(work),
    formatComments(work.round, threads),
    text,
    threads.length > 0 ? HOW_TO_REPLY.replace("1", `${threads[0]?.number}`) : "",
  );
}

/** What the person undid since the model last heard from them, or nothing. */
export function undoNews({ news }: Implementation): string {
  return news.length > 0 ? `${news.join(" ")} Leave that as it is now, and read a file again before you edit it.` : "";
}

/** Asks for the open steps. It calls them "not reported", because the model may have done them without saying so. */
export function remainingStepsRequest(work: Implementation): string {
  const open = openSteps(work);
  return `${capitalized(stepsNamed(open))} of the plan ${open.length === 1 ? "is" : "are"} not reported as finished. Finish what is left, run the plan's verification, and report every departure from the plan. ${notApproved(work)}`.trimEnd();
}

/** One line for each step, with what was last reported of it. */
export function formatSteps(work: Pick<Implementation, "steps" | "through">): string {
  const lines = work.steps.map((step) => {
    const { number, title, status, note, doubts = [] } = step;
    const doubt = status === "done" && doubts.length > 0 ? `, but ${doubts.join(", ")} did not change` : "";
    const state = status
      ? `${status}${doubt}${note ? `: ${note.replace(/\s+/g, " ")}` : ""}`
      : isDue(work, number)
        ? ""
        : "not approved yet";
    const short = title.length > LONGEST_TITLE ? `${[...title].slice(0, LONGEST_TITLE).join("")}…` : title;
    return `${markerOf(step)} ${short}${state && ` [${state}]`}`;
  });
  return lines.join("\n");
}

/** The plan's own word and number, and before it the number to report where that differs. */
function markerOf({ number, label }: StepProgress): string {
  if (!label) return `${number}.`;
  return label.match(/[\d.]+/g)?.join() === `${number}` ? `${label}:` : `${number}. ${label}:`;
}

function planBlock(work: Implementation): string {
  const { number, digest, text } = approvedRevision(work);
  return `<approved_plan revision="${number}" sha256="${digest}">\n${text}\n</approved_plan>`;
}

function notesAndSteps(work: Implementation): string {
  return paragraphs(
    work.notes && `Notes that come with the approval:\n\n${work.notes}`,
    work.steps.length > 0 ? `The plan's steps:\n${formatSteps(work)}` : "",
  );
}
