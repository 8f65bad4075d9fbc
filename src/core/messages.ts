import type { Comment } from "./events.js";
import { latestOf, type Revision, type Round, revisionOf } from "./state.js";

export function passageOf(round: Round, { revision, start, end }: Comment): string {
  const lines = revisionOf(round, revision)?.text.split("\n") ?? [];
  return lines.slice(start, end + 1).join("\n");
}

export function lineRange({ start, end }: { start: number; end: number }): string {
  return start === end ? `line ${start + 1}` : `lines ${start + 1}-${end + 1}`;
}

/** Each comment under its quoted passage, with the heading and lines that locate it. */
export function formatComments(round: Round, comments: readonly Comment[]): string {
  const entries = comments.map((comment, index) => {
    const heading = comment.heading && ` under "${comment.heading}"`;
    const revision = comment.revision === latestOf(round)?.number ? "" : ` of revision ${comment.revision}`;
    const quote = `> ${passageOf(round, comment).replaceAll("\n", "\n> ")}`;
    return `Comment ${index + 1}, on ${lineRange(comment)}${revision}${heading}:\n${quote}\n\n${comment.text}`;
  });
  return entries.join("\n\n");
}

export function feedbackMessage(round: Round, comments: readonly Comment[], text: string): string {
  const latest = latestOf(round);
  const edited = latest?.author === "person" ? ", which has my own edits" : "";
  const parts = [`Feedback on revision ${latest?.number} of the plan${edited}.`, formatComments(round, comments), text];
  return parts.filter(Boolean).join("\n\n");
}

export function approvedPlan(revision: Revision, notes: string): string {
  const plan = `<approved_plan revision="${revision.number}" sha256="${revision.digest}">\n${revision.text}\n</approved_plan>`;
  return notes ? `${plan}\n\nNotes that come with the approval:\n\n${notes}` : plan;
}

export function handoffMessage(revision: Revision, notes: string, token: string): string {
  return `Implement the plan.\n\n${approvedPlan(revision, notes)}\n\nHandoff token: ${token}`;
}
