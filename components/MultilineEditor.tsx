import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import { useSurface } from "../hooks/use-surface.js";
import type { FieldView } from "../src/review/kit/content.js";
import { truncate } from "../src/text/cells.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly field: FieldView;
  readonly width: number;
  /** Stands in front of each row of a field without line numbers. */
  readonly prompt?: string;
}

export function MultilineEditor({ field, width, prompt = "" }: Props): ReactNode {
  const { accent, inverse, muted } = usePalette();
  const marker = useSurface()?.host?.caretMarker ?? "";
  const marginCells = field.numberWidth > 0 ? field.numberWidth + 1 : prompt.length;
  const drawn = field.rows.map(({ text, lineNumber, caret, offer }) => {
    if (offer) return offer.isSelected ? accent(`❯ ${text}`) : muted(`  ${text}`);
    const number = String(lineNumber ?? "").padStart(field.numberWidth);
    const margin = field.numberWidth > 0 ? `${(caret ? accent : muted)(number)} ` : accent(prompt);
    if (!caret) return margin + text;
    const rest = field.placeholder ? muted(truncate(field.placeholder, width - marginCells - 1)) : caret.after;
    return margin + text + marker + inverse(caret.under || " ") + rest;
  });
  return (
    <Rows
      rows={drawn}
      width={width}
      height={field.height}
      targetAt={({ row, column }) => ({ cell: { row, column: column - marginCells } })}
    />
  );
}
