import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { Content } from "../src/review/kit/content.js";
import type { Pane } from "../src/review/kit/snapshot.js";
import { paint } from "../src/review/strings/paint.js";
import { ApprovalDialog } from "./ApprovalDialog.js";
import { CommentField } from "./CommentField.js";
import { DiffPane } from "./DiffPane.js";
import { FeedbackForm } from "./FeedbackForm.js";
import { Menu } from "./Menu.js";
import { MultilineEditor } from "./MultilineEditor.js";
import { Outline } from "./Outline.js";
import { PlanViewer } from "./PlanViewer.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly pane: Pane;
  readonly inline?: Pane;
}

/** Picks the component for what a pane holds. */
export function PaneContent({ pane: { content, room, hasFocus, hasField }, inline }: Props): ReactNode {
  const palette = usePalette();
  const width = room.columns;
  const field = hasField && inline && <CommentField pane={inline} />;
  switch (content.kind) {
    case "plan":
      return <PlanViewer content={content} width={width} hasFocus={hasFocus} field={field} />;
    case "diff":
      return <DiffPane content={content} width={width} hasFocus={hasFocus} field={field} />;
    case "outline":
      return <Outline rows={content.rows} width={width} hasFocus={hasFocus} />;
    case "editor":
      return <MultilineEditor field={content.field} width={width} />;
    case "form":
      return <FeedbackForm {...content} width={width} />;
    case "approval":
      return <ApprovalDialog {...content} width={width} />;
    case "menu":
      return <Menu {...content} width={width} />;
    case "help":
      return <Rows rows={content.rows.map((row) => paint(row, palette))} width={width} />;
    case "prose":
      return <Rows rows={content.rows} width={width} />;
    case "blank":
      return null;
  }
}

/** The rows that content takes in a dialog, which is no taller than it needs to be. */
export function heightOf(content: Content): number {
  if (content.kind === "form") return content.about.length + 1 + content.field.height;
  if ("choices" in content) return content.text.length + content.choices.length;
  return "rows" in content ? content.rows.length : 0;
}
