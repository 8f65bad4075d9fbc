import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { DialogView } from "../src/review/view.js";
import type { Paint } from "../src/text/palette.js";
import { Rows } from "./Rows.js";

interface Props extends DialogView {
  readonly height: number;
  readonly paintSelected?: Paint;
}

export function Menu({ text, choices, height, paintSelected }: Props): ReactNode {
  const { accent, bold } = usePalette();
  const rows = [
    ...text.map((row) => `  ${row}`),
    ...choices.map((choice) =>
      choice.isSelected && choice.isFirst
        ? `  ${bold((paintSelected ?? accent)(`❯ ${choice.text}`))}`
        : `    ${choice.text}`,
    ),
  ];
  return <Rows rows={rows.length < height ? ["", ...rows] : rows} height={height} />;
}
