import { Text } from "ink";
import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import { truncate, widthOf } from "../src/text/cells.js";

interface Props {
  readonly title: string;
  readonly facts: readonly string[];
  readonly width: number;
}

/** Facts are dropped from the end before the title gets less than this. */
const TITLE_CELLS = 12;

/** A rule with the title at its left end and the facts at its right. */
export function Header({ title, facts, width }: Props): ReactNode {
  const { accent, bold, border, muted } = usePalette();
  const inner = width - 2;
  const joined = (count: number): string => facts.slice(0, count).join(muted(" · "));
  let count = facts.length;
  while (count > 1 && widthOf(joined(count)) > inner - TITLE_CELLS) count--;

  const right = truncate(joined(count), inner);
  const room = inner - widthOf(right);
  const left = truncate(title.replaceAll("\n", " "), right ? room - 2 : room);
  const gap = room - widthOf(left);
  const filler = gap > 2 ? ` ${border("─".repeat(gap - 2))} ` : " ".repeat(gap);
  return <Text>{` ${bold(accent(left))}${filler}${right}`}</Text>;
}
