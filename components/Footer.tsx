import { memo, type ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { Target } from "../src/review/kit/content.js";
import type { Hint } from "../src/review/kit/snapshot.js";
import { widthOf } from "../src/text/cells.js";
import type { Cell } from "../src/text/keys.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly hints: readonly Hint[];
  readonly width: number;
}

const GAP = "  ";

/** The keys that apply now. Each can be clicked. */
export const Footer = memo(function Footer({ hints, width }: Props): ReactNode {
  const { accent, bold, muted } = usePalette();
  const drawn = hints.map(({ key, label }) => `${bold(accent(key))} ${muted(label)}`);
  const targetAt = ({ column }: Cell): Target | undefined => {
    let start = 1;
    for (const [index, { command }] of hints.entries()) {
      const end = start + widthOf(drawn[index] ?? "");
      if (column >= start && column < end) return { command };
      start = end + GAP.length;
    }
    return undefined;
  };
  return <Rows rows={[` ${drawn.join(GAP)}`]} width={width} targetAt={targetAt} />;
});
