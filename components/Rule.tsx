import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import { truncate, widthOf } from "../src/text/cells.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly label?: string;
  readonly width: number;
}

export function Rule({ label, width }: Props): ReactNode {
  const { border } = usePalette();
  const text = label ? ` ${truncate(label, width - 4)} ` : "";
  return <Rows rows={[border("─") + text + border("─".repeat(width - 1 - widthOf(text)))]} />;
}
