import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { Hint } from "../src/review/view.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly hints: readonly Hint[];
}

export function Footer({ hints }: Props): ReactNode {
  const { accent, bold, muted } = usePalette();
  return <Rows rows={[` ${hints.map(({ key, label }) => `${bold(accent(key))} ${muted(label)}`).join("  ")}`]} />;
}
