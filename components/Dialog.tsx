import { Box } from "ink";
import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import { PaneContext } from "../hooks/use-surface.js";
import type { Size } from "../src/review/kit/layout.js";
import type { Pane } from "../src/review/kit/snapshot.js";
import { Frame } from "./Frame.js";
import { CHROME } from "./layout.js";
import { heightOf, PaneContent } from "./PaneContent.js";

interface Props {
  readonly pane: Pane;
  readonly body: Size;
}

/** A box over the lower part of the plan, next to the footer that names its keys. */
export function Dialog({ pane, body }: Props): ReactNode {
  const { accent } = usePalette();
  const size = { columns: pane.room.columns, rows: heightOf(pane.content) };
  if (size.rows === 0) return null;
  const spareRows = body.rows - size.rows - CHROME.frame.rows;
  return (
    <PaneContext value={pane.id}>
      <Box position="absolute" marginTop={spareRows}>
        <Frame title={pane.title} facts={pane.facts} status={pane.status} size={size} color={accent}>
          <PaneContent pane={pane} />
        </Frame>
      </Box>
    </PaneContext>
  );
}
