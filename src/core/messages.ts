import { droppedPassages } from "./drops.js";
import type { Comment, FilePassage, StepProgress } from "./events.js";
import { approvedRevision, isFinished, numbersOf, openSteps } from "./implementation.js";
import {
  hasOwnEdits,
  type Implementation,
  latestOf,
  type Revision,
  type Round,
  revisionOf,
  type Thread,
} from "./state.js";

const NOTES_WIN = "Where the notes and the plan differ, the notes win.";
const REPORT_PROGRESS =
  "Call plan_progress with a step's number when you start it, and again when it is done, skipped or blocked.";
/** The list of steps only numbers them: the plan above it has their full text. */
const LONGEST_TITLE = 100;

export function passageOf(round: Round, { revision, start, end }: Comment): string {
  const lines = revisionOf(round, revision)?.text.split("\n") ?? [];
  return lines.slice(start, end + 1).join("\n");
}

export function lineRange({ start, end }: { start: number; end: number }): string {
  return start === end ? `line ${start + 1}` : `lines ${start + 1}-${end + 1}`;
}

/** In the check of the work, a comment can be on a file as a whole. */
export function isWholeFile({ isDiff, quote }: FilePassage): boolean {
  return isDiff === true && quote === "";
}

export function placeInFile(file: FilePassage): string {
  return isWholeFile(file) ? file.path : `${lineRange(file)} of ${file.path}`;
}

/** Each thread whole, under its quoted passage, so that a model that has lost the conversation can follow it. */
export function formatComments(round: Round, threads: readonly Thread[]): string {
  const entries = threads.map((thread) => {
    const { number, file, text, replies, answer } = thread;
    const heading = thread.heading && ` under "${thread.heading}"`;
    const revision = thread.revision === latestOf(round)?.number ? "" : ` of revision ${thread.revision}`;
    const place = `${lineRange(thread)}${revision}${heading}`;
    const origin = file?.isDiff ? "in the diff of the work" : `which the plan cites on ${place}`;
    const subject = file
      ? `${placeInFile(file)}${isWholeFile(file) ? ":" : `, ${origin}:\n${quote(file.quote)}`}`
      : `${place}:\n${quote(passageOf(round, thread))}`;
    const said = replies.map((reply) => `${reply.author === "model" ? "You replied" : "I answered"}: ${reply.text}`);
    return paragraphs(`Comment ${number}, on ${subject}`, text, ...said, answer ? `My answer: ${answer}` : "");
  });
  return entries.join("\n\n");
}

/** What the person dropped after the given revision, as the model is told of it. Empty when there is nothing. */
export function formatDrops(round: Round, after = 0): string {
  const passages = droppedPassages(round, after).map(quote);
  const lead = "I dropped the following from the plan. Do not bring it back, and do not implement it:";
  return passages.length > 0 ? paragraphs(lead, ...passages) : "";
}

export function feedbackMessage(round: Round, threads: readonly Thread[], text: string): string {
  const edited = hasOwnEdits(round) ? ", which has my own edits" : "";
  return paragraphs(
    `Feedback on revision ${latestOf(round)?.number} of the plan${edited}.`,
    formatDrops(round, round.lastFeedbackOn),
    formatComments(round, threads),
    text,
  );
}

/** The notes of a handoff. The drops go along even when the person leaves the comments out. */
export function approvalNotes(round: Round, threads: readonly Thread[], note = ""): string {
  return paragraphs(note, formatDrops(round), formatComments(round, threads));
}

/** What the model is asked besides the plan and the notes. `asksForProgress` is false where it has no such tool. */
export interface Assignment {
  readonly steps: readonly StepProgress[];
  readonly asksForProgress: boolean;
}

export function handoffMessage(revision: Revision, notes: string, token: string, assignment: Assignment): string {
  const plan = approvedPlan(revision, notes, assignment.steps);
  return paragraphs("Implement the plan.", plan, instructions(assignment, notes), `Handoff token: ${token}`);
}

/** For a model that has lost the handoff to a compaction. */
export function approvedPlanReminder(implementation: Implementation, asksForProgress: boolean): string {
  const { notes, steps } = implementation;
  return paragraphs(
    "This is the exact plan that the user approved. It may be finished already, and newer messages override it: do not start anything because of this reminder.",
    approvedPlan(approvedRevision(implementation), notes, steps),
    notes && NOTES_WIN,
    asksForProgress && openSteps(implementation).length > 0 ? REPORT_PROGRESS : "",
  );
}

/** What a model must know when an approved plan goes back to planning. */
export function amendmentBrief(implementation: Implementation): string {
  return paragraphs(
    `The user went back to planning to amend the approved plan. Revision ${implementation.revision} was approved, and a change needs a new approval. Leave finished steps as they are, word for word, so that they keep their state, and put further work into other steps.`,
    formatSteps(implementation.steps),
  );
}

export function workFeedbackMessage(round: Round, threads: readonly Thread[], text: string): string {
  return paragraphs("Feedback on your implementation of the plan.", formatComments(round, threads), text);
}

/** Asks for the open steps. It calls them "not reported", because the model may have done them without saying so. */
export function remainingStepsRequest(implementation: Implementation): string {
  const open = openSteps(implementation);
  const steps =
    open.length === 1 ? `Step ${numbersOf(open)} of the plan is` : `Steps ${numbersOf(open)} of the plan are`;
  return `${steps} not reported as finished. Finish what is left, run the plan's verification, and report every departure from the plan.`;
}

/** One line for each step, with what was last reported of it. */
export function formatSteps(steps: readonly StepProgress[]): string {
  const lines = steps.map(({ number, title, status, note }) => {
    const state = status ? ` [${status}${note ? `: ${note.replace(/\s+/g, " ")}` : ""}]` : "";
    return `${number}. ${title.length > LONGEST_TITLE ? `${[...title].slice(0, LONGEST_TITLE).join("")}…` : title}${state}`;
  });
  return lines.join("\n");
}

function approvedPlan(revision: Revision, notes: string, steps: readonly StepProgress[]): string {
  return paragraphs(
    `<approved_plan revision="${revision.number}" sha256="${revision.digest}">\n${revision.text}\n</approved_plan>`,
    notes && `Notes that come with the approval:\n\n${notes}`,
    steps.length > 0 ? `The plan's steps:\n${formatSteps(steps)}` : "",
  );
}

function instructions({ steps, asksForProgress }: Assignment, notes: string): string {
  const work = steps.some(isFinished)
    ? "every step that is not yet done or skipped"
    : steps.length > 0
      ? "every step"
      : "all of it";
  const sentences = [
    `Finish ${work}, then run the plan's verification, and report every departure from the plan.`,
    notes && NOTES_WIN,
    asksForProgress && steps.length > 0 && REPORT_PROGRESS,
  ];
  return sentences.filter(Boolean).join(" ");
}

function quote(passage: string): string {
  return `> ${passage.replaceAll("\n", "\n> ")}`;
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}
