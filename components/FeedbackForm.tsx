import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { FormContent } from "../src/review/kit/content.js";
import { MultilineEditor } from "./MultilineEditor.js";
import { Paragraphs } from "./Paragraphs.js";
import { Rule } from "./Rule.js";

interface Props extends Omit<FormContent, "kind"> {
  readonly width: number;
}

/** A labelled field under what the person is writing about: their comments, or a question. */
export function FeedbackForm({ about, label, field, width }: Props): ReactNode {
  const { bold } = usePalette();
  return (
    <>
      <Paragraphs rows={about} width={width} />
      <Rule label={bold(label)} width={width} />
      <MultilineEditor field={field} width={width} />
    </>
  );
}
