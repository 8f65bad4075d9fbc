import { Box } from "ink";
import { memo, type ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import { PaneContext } from "../hooks/use-surface.js";
import type { Size } from "../src/review/kit/layout.js";
import type { Pane, Panes } from "../src/review/kit/snapshot.js";
import { Dialog } from "./Dialog.js";
import { Header } from "./Header.js";
import { CHROME, isWide } from "./layout.js";
import { PaneContent } from "./PaneContent.js";
import { Rows } from "./Rows.js";

interface Props {
  readonly panes: Panes;
  readonly size: Size;
}

/** Puts the panes in their places, between the header and the status line. */
export function Body({ panes: { main, outline, second, dialog, inline }, size }: Props): ReactNode {
  const other = second ?? outline;
  const alone = main ? undefined : (dialog ?? second);
  const OtherPane = isWide(size) ? SidePane : LowerPane;
  return (
    <Box width={size.columns} height={size.rows} flexDirection={isWide(size) ? "row" : "column"} flexShrink={0}>
      {alone && <PaneBox pane={alone} inline={inline} margin={CHROME.whole.columns / 2} />}
      {main && <PaneBox pane={main} inline={inline} />}
      {main && other && <OtherPane pane={other} inline={inline} />}
      {main && dialog && <Dialog pane={dialog} body={size} />}
    </Box>
  );
}

interface PaneProps {
  readonly pane: Pane;
  readonly inline?: Pane;
}

function PaneBox({ pane, inline, margin = 0 }: PaneProps & { readonly margin?: number }): ReactNode {
  return (
    <PaneContext value={pane.id}>
      <Box flexDirection="column" width={pane.room.columns} height={pane.room.rows} marginLeft={margin} flexShrink={0}>
        <PaneContent pane={pane} inline={inline} />
      </Box>
    </PaneContext>
  );
}

/** Scrolling the plan mostly leaves the outline as it is, and then this is not rendered again. */
const SidePane = memo(function SidePane({ pane, inline }: PaneProps): ReactNode {
  const { border } = usePalette();
  return (
    <>
      <Rows rows={Array(pane.room.rows + CHROME.side.rows).fill(border("│"))} width={1} />
      <Box flexDirection="column" flexShrink={0}>
        <PaneTitle pane={pane} width={pane.room.columns + CHROME.side.columns - 1} />
        <PaneBox pane={pane} inline={inline} margin={1} />
      </Box>
    </>
  );
}, showSame);

function showSame({ pane: a }: PaneProps, { pane: b }: PaneProps): boolean {
  const isSameSize = a.room.columns === b.room.columns && a.room.rows === b.room.rows;
  return a.content === b.content && a.facts === b.facts && a.hasFocus === b.hasFocus && isSameSize;
}

function LowerPane({ pane, inline }: PaneProps): ReactNode {
  return (
    <>
      <PaneTitle pane={pane} width={pane.room.columns + CHROME.below.columns} />
      <PaneBox pane={pane} inline={inline} margin={CHROME.below.columns / 2} />
    </>
  );
}

function PaneTitle({ pane, width }: PaneProps & { readonly width: number }): ReactNode {
  return (
    <PaneContext value={pane.id}>
      <Header title={pane.title} facts={pane.facts} width={width} hasFocus={pane.hasFocus} />
    </PaneContext>
  );
}
