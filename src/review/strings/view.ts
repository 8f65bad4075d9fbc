import { highlight, truncate } from "../../text/cells.js";
import type { Palette } from "../../text/palette.js";
import type { Content, PlanContent } from "../kit/content.js";
import type { DialogView, View, ViewerRow } from "../kit/flat-view.js";
import type { Layout } from "../kit/layout.js";
import type { Pane } from "../kit/snapshot.js";
import { diffTextWidth, paintDiffRow } from "./diff-rows.js";
import { paint, paintComment, paintNote, paintPlanRow, paintTextRow } from "./paint.js";

/** For a front end that draws `snapshot.view`: the top screen has the whole body, less its margins. */
export const ONE_SCREEN: Layout = {
  arrange(body, open) {
    const inset = { ...body, columns: body.columns - 4 };
    return open.dialog ? { dialog: inset } : open.second ? { second: inset } : { main: body };
  },
  gutters: { plan: 4, diff: 3, comment: 2, note: 12, choice: 2, warning: 2, quote: 2 },
  diffTextWidth,
};

/** A pane as finished strings, painted as the components paint it. */
export function viewOf({ title, facts, status, search, content, room }: Pane, palette: Palette): View {
  const heading = { title, facts: facts?.map((fact) => paint(fact, palette)), status };
  switch (content.kind) {
    case "plan":
      return { ...heading, screen: "viewer", rows: viewerRows(content, room.columns, palette), search };
    case "diff": {
      const width = room.columns - ONE_SCREEN.gutters.diff;
      const rows = content.rows.map(({ row, isCursor, isSelected }) => {
        const text =
          row.kind === "comment"
            ? paintComment(row, palette)
            : paintDiffRow(row, width, content.digits, palette, content.query);
        return palette.accent(isCursor ? "❯" : isSelected ? "▌" : " ") + text;
      });
      return { ...heading, screen: "diff", rows, search };
    }
    case "help":
      return { ...heading, screen: "help", rows: content.rows.map((row) => paint(row, palette)) };
    case "prose":
      return { ...heading, screen: "help", rows: content.rows };
    case "editor":
      return { ...heading, screen: "editor", field: content.field };
    case "form": {
      const context = content.about.map((row) => paintTextRow(row, palette));
      return { ...heading, screen: "form", context, label: content.label, field: content.field };
    }
    case "approval":
      return { ...heading, screen: "approval", step: content.step, ...dialogOf(content, palette) };
    case "menu":
      return { ...heading, screen: "menu", ...dialogOf(content, palette) };
    case "outline": {
      const choices = content.rows.map(({ depth, title, isCurrent }) => ({
        text: truncate("  ".repeat(depth) + title, room.columns - ONE_SCREEN.gutters.choice),
        isSelected: isCurrent,
        isFirst: true,
      }));
      return { ...heading, screen: "menu", text: [], choices };
    }
    case "blank":
      return { ...heading, screen: "blank" };
  }
}

function dialogOf({ text, choices }: Content & { kind: "menu" | "approval" }, palette: Palette): DialogView {
  return {
    text: text.map((row) => paintTextRow(row, palette)),
    choices: choices.map(({ words, isSelected, isFirst }) => ({ text: paint(words, palette), isSelected, isFirst })),
  };
}

function viewerRows({ note, rows, query }: PlanContent, columns: number, palette: Palette): ViewerRow[] {
  const band = note ? paintNote(note, columns - ONE_SCREEN.gutters.note, palette) : [];
  return [
    ...band.map((text): ViewerRow => ({ kind: "comment", text, isCursor: false, isSelected: false })),
    ...rows.map(({ row, isCursor, isSelected }): ViewerRow => {
      const mark = row.kind === "comment" ? undefined : row.mark === "moved" ? "changed" : row.mark;
      const text = highlight(paintPlanRow(row, palette), query, palette.inverse);
      return { kind: row.kind, text, mark, isCursor, isSelected };
    }),
  ];
}
