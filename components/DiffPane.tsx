import { type ReactNode, useMemo } from "react";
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
  const { digits, query } = content;
  // Scrolling brings in one row, and painting code is too costly to do again for the others.
  const paintRow = useMemo(() => {
    const painted = new WeakMap<DiffRow, string>();
    return (row: DiffRow | CommentRow): string => {
      if (row.kind === "comment") return paintComment(row, palette);
      const text = painted.get(row) ?? paintDiffRow(row, width, digits, palette, query);
      painted.set(row, text);
      return text;
    };
  }, [width, digits, palette, query]);
  return <Passages content={content} paintRow={paintRow} {...props} />;
}
