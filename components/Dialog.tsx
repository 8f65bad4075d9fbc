import { Box } from "ink";
import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import { PaneContext } from "../hooks/use-surface.js";
import type { Size } from "../src/review/layout.js";
import type { Pane } from "../src/review/view.js";
import { Frame } from "./Frame.js";
import { CHROME, isWide } from "./layout.js";
import { heightOf, PaneContent } from "./PaneContent.js";

interface Props {
  readonly pane: Pane;
  readonly body: Size;
}

/** A box over the plan: in the middle of a wide screen, and at the bottom of a narrow one. */
export function Dialog({ pane, body }: Props): ReactNode {
  const { accent } = usePalette();
  const size = { columns: pane.room.columns, rows: heightOf(pane.content) };
  if (size.rows === 0) return null;
  const spareRows = body.rows - size.rows - CHROME.frame.rows;
  const left = Math.floor((body.columns - size.columns - CHROME.frame.columns) / 2);
  return (
    <PaneContext value={pane.id}>
      <Box position="absolute" marginLeft={left} marginTop={isWide(body) ? Math.ceil(spareRows / 2) : spareRows}>
        <Frame title={pane.title} facts={pane.facts} status={pane.status} size={size} color={accent}>
          <PaneContent pane={pane} />
        </Frame>
      </Box>
    </PaneContext>
  );
}
