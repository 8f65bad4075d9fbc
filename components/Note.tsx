import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { NoteBand } from "../src/review/kit/content.js";
import { truncate, widthOf, wrap } from "../src/text/cells.js";
import { PANES } from "./layout.js";
import { modelColor } from "./paint.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly note: NoteBand;
  readonly width: number;
}

/** The model's words above the plan. A click opens all of them. */
export function Note({ note: { rows, hasRule, more, target }, width }: Props): ReactNode {
  const palette = usePalette();
  const color = modelColor(palette);
  const room = width - PANES.gutters.note;
  const ending = more ? palette.muted(` … ${more}`) : "";
  const last = (row: string): string => truncate(wrap(row, Math.max(1, room - widthOf(ending)))[0] + ending, room);
  const drawn = rows.map((row, index) => {
    const label = index === 0 ? palette.bold(color("Model")) : "     ";
    return ` ${color("┃")} ${label} ${more && index === rows.length - 1 ? last(row) : row}`;
  });
  const rule = hasRule ? [` ${palette.border("╌".repeat(width - 2))}`] : [];
  return <Rows rows={[...drawn, ...rule]} width={width} targetAt={() => target} />;
}
