import { Box } from "ink";
import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { FieldView } from "../src/review/view.js";
import { MultilineEditor } from "./MultilineEditor.js";
import { Rows } from "./Rows.js";
import { Rule } from "./Rule.js";

interface Props {
  /** What the person is writing about: their comments, a passage or a question. */
  readonly context: readonly string[];
  readonly label: string;
  readonly field: FieldView;
  readonly width: number;
  readonly height: number;
}

export function FeedbackForm({ context, label, field, width, height }: Props): ReactNode {
  const { bold } = usePalette();
  return (
    <Box flexDirection="column">
      <Rows rows={context.map((row) => `  ${row}`)} />
      <Rule label={bold(label)} width={width} />
      <MultilineEditor field={field} width={width} height={height - context.length - 1} />
    </Box>
  );
}
