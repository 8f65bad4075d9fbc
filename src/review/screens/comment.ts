import { randomUUID } from "node:crypto";
import { lineRange, passageOf } from "../../core/messages.js";
import type { Revision } from "../../core/state.js";
import { outlineOf } from "../../text/markdown/layout.js";
import type { Palette } from "../../text/palette.js";
import { visible } from "../../text/visible.js";
import { draftFieldOf, type LineRange } from "../changes.js";
import type { ScreenContext } from "../screen.js";
import { FormScreen } from "./form.js";

export function quoted(passage: string, palette: Palette): string {
  const lines = visible(passage).split("\n");
  const indent = lines.reduce((least, line) => Math.min(least, /\S/.exec(line)?.index ?? least), Infinity);
  return lines.map((line) => palette.muted(`> ${line.slice(indent)}`)).join("\n");
}

/** Writes a comment on some lines of a revision, or with an id goes on with one. An edited one is unsent again. */
export function openComment(
  context: ScreenContext,
  revision: Revision,
  { start, end }: LineRange,
  id = randomUUID().slice(0, 8),
): void {
  const { session, palette } = context;
  const { round } = session.requirePlan();
  const field = draftFieldOf(id);
  const saved = round.comments.find((comment) => comment.id === id);
  const heading = outlineOf(revision.text).findLast(({ line }) => line <= start)?.title ?? "";
  const comment = { id, revision: revision.number, start, end, heading, text: "", sent: false };
  const keep = (text: string): void => {
    const isWorthKeeping = text.trim() !== "" && text !== saved?.text;
    const draft = isWorthKeeping ? { text, revision: revision.number, lines: { start, end } } : undefined;
    session.dispatch({ type: "drafted", field, draft });
  };

  context.push(
    new FormScreen(context, {
      heading: { title: `Comment on ${lineRange(comment)}`, facts: [`revision ${revision.number}`] },
      about: [...(heading ? [palette.bold(heading)] : []), quoted(passageOf(round, comment), palette)].join("\n"),
      label: "Your comment",
      placeholder: "What should change here?",
      verb: "save",
      text: round.drafts[field]?.text ?? saved?.text ?? "",
      keep,
      submit(text) {
        if (text.trim() !== "") session.dispatch({ type: "commented", comment: { ...comment, text: text.trim() } });
        else if (saved) session.dispatch({ type: "comment_deleted", id });
        keep("");
      },
    }),
  );
}
