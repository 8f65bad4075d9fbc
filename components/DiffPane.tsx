import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { CommentRow, DiffContent } from "../src/review/kit/content.js";
import { paintDiffRow } from "../src/review/strings/diff-rows.js";
import { paintComment } from "../src/review/strings/paint.js";
import type { DiffRow } from "../src/text/diff/layout.js";
import { PANES } from "./layout.js";
import { Passages, type PassagesProps } from "./Passages.js";

interface Props extends PassagesProps {
  readonly content: DiffContent;
}

export function DiffPane({ content, ...props }: Props): ReactNode {
  const palette = usePalette();
  const width = props.width - PANES.gutters.diff;
  const paintRow = (row: DiffRow | CommentRow): string =>
    row.kind === "comment"
      ? paintComment(row, palette)
      : paintDiffRow(row, width, content.digits, palette, content.query);
  return <Passages content={content} paintRow={paintRow} {...props} />;
}
