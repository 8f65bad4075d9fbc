import type { ReactNode } from "react";
import { Rows } from "./Rows.js";

interface Props {
  /** Rows of a diff layout, where + and - carry the meaning without colour. */
  readonly rows: readonly string[];
  readonly height: number;
}

export function DiffPane({ rows, height }: Props): ReactNode {
  return <Rows rows={rows.map((row) => ` ${row}`)} height={height} />;
}
