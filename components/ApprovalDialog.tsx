import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { ChoiceList } from "../src/review/kit/content.js";
import { Menu } from "./Menu.js";

interface Props extends ChoiceList {
  readonly step: 1 | 2;
  readonly width: number;
}

/** Shows a step of the approval. The controller decides it; the colour only warns that the next Enter approves. */
export function ApprovalDialog({ step, text, choices, width }: Props): ReactNode {
  const { success } = usePalette();
  const isArmed = step === 2 && choices.some(({ index, isSelected }) => isSelected && index > 0);
  return <Menu text={text} choices={choices} width={width} paintSelected={isArmed ? success : undefined} />;
}
