import { memo, type ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { FieldView } from "../src/review/kit/content.js";
import type { Snapshot } from "../src/review/kit/snapshot.js";
import { MultilineEditor } from "./MultilineEditor.js";
import { Rows } from "./Rows.js";
import { Rule } from "./Rule.js";

interface Props {
  readonly notice?: Snapshot["notice"];
  readonly search?: FieldView;
  readonly status?: string;
  readonly width: number;
}

/** The line under the body. It shows a notice, or else the search being typed, or else a rule with the status. */
export const StatusLine = memo(function StatusLine({ notice, search, status, width }: Props): ReactNode {
  const palette = usePalette();
  if (notice) return <Rows rows={notice.rows.map((row) => ` ${palette[notice.tone](row)}`)} width={width} />;
  if (search) return <MultilineEditor field={search} prompt=" /" width={width} />;
  return <Rule label={status && palette.muted(status)} width={width} />;
});
