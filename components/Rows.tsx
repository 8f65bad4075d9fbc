import { Box, type DOMElement, Text } from "ink";
import { type ReactNode, useContext } from "react";
import type { Leaf } from "../hooks/canvas.js";
import { PaneContext, useSurface } from "../hooks/use-surface.js";
import { padEnd } from "../src/text/cells.js";

interface Props extends Pick<Leaf, "rows" | "width" | "targetAt"> {
  /** Fills up with empty rows. */
  readonly height?: number;
}

/**
 * A box of styled rows that already fit it. Everything on screen is drawn through one of these.
 * Ink would take every styled row apart cell by cell on every frame, which is most of the cost of a key.
 * So under a host the box stays empty, and the canvas paints the rows where Ink's layout put it.
 */
export function Rows({ rows, width, height = rows.length, targetAt }: Props): ReactNode {
  const surface = useSurface();
  const pane = useContext(PaneContext);
  if (height <= 0) return null;
  const register = (node: DOMElement | null): void => {
    if (node) surface?.canvas.leaves.set(node, { rows, width, height, pane, targetAt });
  };
  return (
    <Box ref={register} width={width} height={height} flexShrink={0}>
      {!surface?.host && (
        <Text>{Array.from({ length: height }, (_, row) => padEnd(rows[row] ?? "", width)).join("\n")}</Text>
      )}
    </Box>
  );
}
