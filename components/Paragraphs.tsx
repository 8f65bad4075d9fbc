import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { TextRow } from "../src/review/kit/content.js";
import { paintTextRow } from "../src/review/strings/paint.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly rows: readonly TextRow[];
  readonly width: number;
}

/** The text of a dialog or a form. */
export function Paragraphs({ rows, width }: Props): ReactNode {
  const palette = usePalette();
  return <Rows rows={rows.map((row) => paintTextRow(row, palette))} width={width} />;
}
