import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { CommentRow, MarkdownRow, PlanContent } from "../src/review/kit/content.js";
import { paintPlanRow } from "../src/review/strings/paint.js";
import { highlight } from "../src/text/cells.js";
import { MARK_SIGNS } from "../src/text/plan/alignment.js";
import { Note } from "./Note.js";
import { Passages, type PassagesProps } from "./Passages.js";

interface Props extends PassagesProps {
  readonly content: PlanContent;
}

/** The plan behind a gutter: one cell for the cursor or selection, and one for the change mark. */
export function PlanViewer({ content, ...props }: Props): ReactNode {
  const palette = usePalette();
  const paints = { added: palette.added, changed: palette.warning, moved: palette.accent, removed: palette.removed };
  const paintRow = (row: MarkdownRow | CommentRow): string => {
    const mark = row.kind !== "comment" && row.mark ? paints[row.mark](MARK_SIGNS[row.mark]) : " ";
    return `${mark} ${highlight(paintPlanRow(row, palette), content.query, palette.inverse)}`;
  };
  return (
    <>
      {content.note && <Note note={content.note} width={props.width} />}
      <Passages content={content} paintRow={paintRow} {...props} />
    </>
  );
}
