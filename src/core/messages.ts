import { droppedPassages } from "./drops.js";
import type { Comment, FilePassage } from "./events.js";
import { hasOwnEdits, latestOf, type Round, revisionOf, type Thread } from "./state.js";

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

/** Removed lines have no number in the file, so they are named by the line that follows them. */
export function linesInFile(file: FilePassage): string {
  const quoted = file.quote.split("\n");
  const isRemoved = file.isDiff && quoted.every((line) => line.startsWith("-"));
  return isRemoved ? `the removed ${quoted.length > 1 ? "lines" : "line"} before ${lineRange(file)}` : lineRange(file);
}

export function placeInFile(file: FilePassage): string {
  return isWholeFile(file) ? file.path : `${linesInFile(file)} of ${file.path}`;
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

function quote(passage: string): string {
  return `> ${passage.replaceAll("\n", "\n> ")}`;
}

export function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}
