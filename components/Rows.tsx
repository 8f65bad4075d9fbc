import { Box, Text } from "ink";
import { type ReactNode, useId } from "react";
import { useSurface } from "../hooks/use-surface.js";

interface Props {
  /** Styled rows that already fit the screen. */
  readonly rows: readonly string[];
  /** Fills up with empty rows. */
  readonly height?: number;
}

/**
 * Full-width rows. Ink takes every styled row apart cell by cell on every frame, which is most of the cost of a key.
 * So where the host offers it, Ink lays out one stand-in line, and the host puts the rows in its place.
 */
export function Rows({ rows, height = rows.length }: Props): ReactNode {
  const surface = useSurface();
  const id = useId();
  const filled = Array.from({ length: height }, (_, index) => rows[index] ?? "");
  if (height <= 0) return null;
  if (surface) return <Text>{surface.standIn(id, filled)}</Text>;
  return (
    <Box height={height} flexShrink={0}>
      <Text>{filled.join("\n")}</Text>
    </Box>
  );
}
