import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { DialogView } from "../src/review/view.js";
import { Menu } from "./Menu.js";

interface Props extends DialogView {
  readonly step: 1 | 2;
  readonly height: number;
}

/** Shows a step of the approval. The controller decides it; the colour only warns that the next Enter approves. */
export function ApprovalDialog({ step, text, choices, height }: Props): ReactNode {
  const { success } = usePalette();
  const isArmed = step === 2 && choices.at(-1)?.isSelected;
  return <Menu text={text} choices={choices} height={height} paintSelected={isArmed ? success : undefined} />;
}
