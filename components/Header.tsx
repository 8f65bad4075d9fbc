import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { ScreenView } from "../src/review/kit/content.js";
import { Rows } from "./Rows.js";
import { titleBar, titleColor } from "./title-bar.js";

interface Props extends Pick<ScreenView, "title" | "facts"> {
  readonly width: number;
  readonly hasFocus?: boolean;
}

/** A rule with the title at its left end and the facts at its right. */
export function Header({ title, facts, width, hasFocus = true }: Props): ReactNode {
  const palette = usePalette();
  const bar = titleBar({ title, facts }, width - 2, palette, titleColor(hasFocus, palette), palette.border);
  return <Rows rows={[` ${bar}`]} width={width} />;
}
