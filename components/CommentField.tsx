import { Box } from "ink";
import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import { PaneContext } from "../hooks/use-surface.js";
import type { Pane } from "../src/review/kit/snapshot.js";
import { commentColor } from "../src/review/strings/paint.js";
import { Frame } from "./Frame.js";
import { INLINE_INDENT } from "./layout.js";
import { MultilineEditor } from "./MultilineEditor.js";

interface Props {
  readonly pane: Pane;
}

/** The field that opens under a passage. */
export function CommentField({ pane: { id, title, room, content } }: Props): ReactNode {
  const color = commentColor(usePalette());
  if (content.kind !== "form") return null;
  return (
    <PaneContext value={id}>
      <Box marginLeft={INLINE_INDENT} flexShrink={0}>
        <Frame title={title} size={{ columns: room.columns, rows: content.field.height }} color={color}>
          <MultilineEditor field={content.field} width={room.columns} />
        </Frame>
      </Box>
    </PaneContext>
  );
}
