import { randomUUID } from "node:crypto";
import type { Comment } from "../../core/events.js";
import { lineRange } from "../../core/messages.js";
import { type Revision, type Round, revisionOf } from "../../core/state.js";
import { diffTexts, followLines } from "../../text/diff/lines.js";
import { outlineOf } from "../../text/markdown/layout.js";
import type { Palette } from "../../text/palette.js";
import { visible } from "../../text/visible.js";
import type { ScreenContext } from "../screen.js";
import { FormScreen } from "./form.js";
import type { LineRange } from "./viewer/viewer.js";

export function quoted(passage: string, palette: Palette): string {
  const lines = visible(passage).split("\n");
  const indent = lines.reduce((least, line) => Math.min(least, /\S/.exec(line)?.index ?? least), Infinity);
  return lines.map((line) => palette.muted(`> ${line.slice(indent)}`)).join("\n");
}

/** Writes a comment on some lines, or edits one. An edited comment counts as unsent again. */
export function openComment(
  context: ScreenContext,
  revision: Revision,
  { start, end }: LineRange,
  existing?: Comment,
): void {
  const { session, palette } = context;
  const { round } = session.requirePlan();
  const field = draftOn(round, revision, { start, end }) ?? `comment:${randomUUID()}`;
  const keep = (text: string): void => {
    const isWorthKeeping = text.trim() !== "" && text !== existing?.text;
    const draft = isWorthKeeping ? { text, revision: revision.number, lines: { start, end } } : undefined;
    session.dispatch({ type: "drafted", field, draft });
  };
  const heading = outlineOf(revision.text).findLast(({ line }) => line <= start)?.title ?? "";

  context.push(
    new FormScreen(context, {
      heading: { title: `Comment on ${lineRange({ start, end })}`, facts: [`revision ${revision.number}`] },
      about: [
        ...(heading ? [palette.bold(heading)] : []),
        quoted(
          revision.text
            .split("\n")
            .slice(start, end + 1)
            .join("\n"),
          palette,
        ),
      ].join("\n"),
      label: "Your comment",
      placeholder: "What should change here?",
      verb: "save",
      text: round.drafts[field]?.text ?? existing?.text ?? "",
      keep,
      submit(text) {
        const id = existing?.id ?? randomUUID().slice(0, 8);
        // A comment that is edited keeps quoting what it was written about, which may be gone by now.
        const place = existing ?? { revision: revision.number, start, end, heading };
        if (text.trim() !== "")
          session.dispatch({ type: "commented", comment: { ...place, id, text: text.trim(), sent: false } });
        else if (existing) session.dispatch({ type: "comment_deleted", id });
        keep("");
      },
    }),
  );
}

/** The unfinished comments of a round, each with the lines that its passage has in a revision. */
export function commentDrafts(round: Round, revision: Revision): (LineRange & { field: string })[] {
  return Object.entries(round.drafts).flatMap(([field, { lines, revision: number }]) => {
    const origin = revisionOf(round, number);
    return lines && origin
      ? { field, ...followLines(diffTexts(origin.text, revision.text), lines.start, lines.end) }
      : [];
  });
}

function draftOn(round: Round, revision: Revision, { start, end }: LineRange): string | undefined {
  return commentDrafts(round, revision).find((draft) => draft.start <= end && draft.end >= start)?.field;
}
