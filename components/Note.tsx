import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { NoteBand } from "../src/review/kit/content.js";
import { paintNote } from "../src/review/strings/paint.js";
import { PANES } from "./layout.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly note: NoteBand;
  readonly width: number;
}

/** The model's words above the plan. A click opens all of them. */
export function Note({ note, width }: Props): ReactNode {
  const rows = paintNote(note, width - PANES.gutters.note, usePalette()).map((row) => ` ${row}`);
  return <Rows rows={rows} width={width} targetAt={() => note.target} />;
}
