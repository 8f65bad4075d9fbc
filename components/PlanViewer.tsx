import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { ViewerRow } from "../src/review/view.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly rows: readonly ViewerRow[];
  readonly height: number;
}

/** The plan behind a gutter: one cell for the cursor or selection, and one for the change mark. */
export function PlanViewer({ rows, height }: Props): ReactNode {
  const { accent, bold, added, warning, removed } = usePalette();
  const marks = { added: added("+"), changed: warning("~"), removed: removed("−") };
  const drawn = rows.map(({ text, mark, isCursor, isSelected }) => {
    const pointer = isCursor ? bold(accent("❯")) : isSelected ? accent("▌") : " ";
    return `${pointer}${mark ? marks[mark] : " "} ${text}`;
  });
  return <Rows rows={drawn} height={height} />;
}
