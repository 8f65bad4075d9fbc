import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { TextRow } from "../src/review/kit/content.js";
import type { Palette } from "../src/text/palette.js";
import { paint } from "./paint.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly rows: readonly TextRow[];
  readonly width: number;
}

/** The text of a dialog or a form. */
export function Paragraphs({ rows, width }: Props): ReactNode {
  const palette = usePalette();
  return <Rows rows={rows.map((row) => paintRow(row, palette))} width={width} />;
}

function paintRow({ kind, words, isFirst }: TextRow, palette: Palette): string {
  const text = paint(words, palette);
  switch (kind) {
    case "text":
      return text;
    case "title":
      return palette.bold(text);
    case "warning":
      return palette.warning(`${isFirst ? "!" : " "} ${text}`);
    case "quote":
      return palette.muted(`> ${text}`);
  }
}
