import { memo, type ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { OutlineRow } from "../src/review/kit/content.js";
import { commentColor, paint } from "../src/review/strings/paint.js";
import { padEnd, sliceCells, truncate, widthOf } from "../src/text/cells.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly rows: readonly OutlineRow[];
  readonly width: number;
  readonly hasFocus: boolean;
}

const POINTER_CELLS = 2;

/** The plan's sections, each with its number of changes and comments. Scrolling within one does not draw it again. */
export const Outline = memo(function Outline({ rows, width, hasFocus }: Props): ReactNode {
  const palette = usePalette();
  const { accent, bold, muted, warning } = palette;
  const drawn = rows.map(({ depth, title, facts, changes, comments, isCurrent }) => {
    const counts =
      (changes > 0 ? warning(` ~${changes}`) : "") +
      (comments > 0 ? commentColor(palette)(` ┃${comments}`) : "") +
      (facts ? ` ${paint(facts, palette)}` : "");
    const room = width - POINTER_CELLS - widthOf(counts);
    const indent = "  ".repeat(Math.min(depth, Math.max(0, Math.floor(room / 6))));
    const text = truncate(indent + (facts ? endOf(title, room - indent.length) : title), room);
    const pointer = !isCurrent ? "  " : hasFocus ? bold(accent("❯ ")) : muted("› ");
    const entry = isCurrent ? bold(accent(text)) : text;
    return pointer + (counts ? padEnd(entry, room) + counts : entry);
  });
  return <Rows rows={drawn} width={width} targetAt={({ row }) => rows[row]?.target} />;
});

function endOf(path: string, width: number): string {
  const cells = widthOf(path);
  if (cells <= width) return path;
  // Half a folder's name would say little.
  return `…${sliceCells(path, cells - width + 1, cells).replace(/^[^/]*(?=\/)/, "")}`;
}
