import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { ChoiceList } from "../src/review/kit/content.js";
import { paint } from "../src/review/strings/paint.js";
import type { Paint } from "../src/text/palette.js";
import { Paragraphs } from "./Paragraphs.js";
import { Rows } from "./Rows.js";

interface Props extends ChoiceList {
  readonly width: number;
  readonly paintSelected?: Paint;
}

export function Menu({ text, choices, width, paintSelected }: Props): ReactNode {
  const palette = usePalette();
  const drawn = choices.map(({ words, isSelected, isFirst }) =>
    isSelected && isFirst
      ? palette.bold((paintSelected ?? palette.accent)(`❯ ${paint(words, palette)}`))
      : `  ${paint(words, palette)}`,
  );
  return (
    <>
      <Paragraphs rows={text} width={width} />
      <Rows rows={drawn} width={width} targetAt={({ row }) => choices[row] && { choice: choices[row].index }} />
    </>
  );
}
