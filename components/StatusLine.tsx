import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { Snapshot } from "../src/review/view.js";
import { Rows } from "./Rows.js";
import { Rule } from "./Rule.js";

interface Props {
  readonly notice?: Snapshot["notice"];
  readonly status?: string;
  readonly width: number;
}

export function StatusLine({ notice, status, width }: Props): ReactNode {
  const palette = usePalette();
  if (!notice) return <Rule label={status && palette.muted(status)} width={width} />;
  return <Rows rows={notice.rows.map((row) => ` ${palette[notice.tone](row)}`)} />;
}
