import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import { truncate, widthOf } from "../src/text/cells.js";
import type { Paint } from "../src/text/palette.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly label?: string;
  readonly width: number;
}

export function Rule({ label, width }: Props): ReactNode {
  return <Rows rows={[labelledRule(label, width, usePalette().border)]} width={width} />;
}

export function labelledRule(label: string | undefined, width: number, paintRule: Paint): string {
  const text = label ? ` ${truncate(label, width - 4)} ` : "";
  return paintRule("─") + text + paintRule("─".repeat(width - 1 - widthOf(text)));
}
