import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import { useSurface } from "../hooks/use-surface.js";
import type { FieldView } from "../src/review/view.js";
import { truncate } from "../src/text/cells.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly field: FieldView;
  readonly width: number;
  readonly height: number;
  /** Two cells in front of each row, for a field without line numbers. */
  readonly prompt?: string;
}

export function MultilineEditor({ field, width, height, prompt = "  " }: Props): ReactNode {
  const { accent, inverse, muted } = usePalette();
  const marker = useSurface()?.caretMarker ?? "";
  const drawn = field.rows.map(({ text, lineNumber, caret }) => {
    const number = String(lineNumber ?? "").padStart(field.numberWidth);
    const margin = field.numberWidth > 0 ? `${(caret ? accent : muted)(number)} ` : accent(prompt);
    if (!caret) return margin + text;
    const rest = field.placeholder ? muted(truncate(field.placeholder, width - 4)) : caret.after;
    return margin + text + marker + inverse(caret.under || " ") + rest;
  });
  return <Rows rows={drawn} height={height} />;
}
