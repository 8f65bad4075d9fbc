import { Box, type DOMElement, Text } from "ink";
import { memo, type ReactNode, useContext, useLayoutEffect, useRef } from "react";
import type { Leaf } from "../hooks/canvas.js";
import { PaneContext, useSurface } from "../hooks/use-surface.js";
import { padEnd } from "../src/text/cells.js";

interface Props extends Pick<Leaf, "rows" | "width" | "targetAt"> {
  /** Fills up with empty rows. */
  readonly height?: number;
}

/** An empty box of the same size is not rendered again. */
const FixedBox = memo(Box);

/**
 * A box of styled rows that already fit it. Everything on screen is drawn through one of these.
 * Ink would take every styled row apart cell by cell on every frame, which is most of the cost of a key.
 * So under a host the box stays empty, and the canvas paints the rows where Ink's layout put it.
 */
export function Rows({ rows, width, height = rows.length, targetAt }: Props): ReactNode {
  const surface = useSurface();
  const pane = useContext(PaneContext);
  const box = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    if (box.current) surface?.canvas.leaves.set(box.current, { rows, width, height, pane, targetAt });
  });
  if (height <= 0) return null;
  const text = surface?.host ? undefined : Array.from({ length: height }, (_, row) => padEnd(rows[row] ?? "", width));
  return (
    <FixedBox ref={box} width={width} height={height} flexShrink={0}>
      {text && <Text>{text.join("\n")}</Text>}
    </FixedBox>
  );
}
