import { Box } from "ink";
import type { ReactNode } from "react";
import { usePalette } from "../hooks/use-palette.js";
import type { Size } from "../src/review/kit/layout.js";
import type { Pane } from "../src/review/kit/snapshot.js";
import type { Paint } from "../src/text/palette.js";
import { CHROME } from "./layout.js";
import { Rows } from "./Rows.js";
import { labelledRule } from "./Rule.js";
import { titleBar } from "./title-bar.js";

interface Props extends Pick<Pane, "title" | "facts" | "status"> {
  /** The size of the content, without the border. */
  readonly size: Size;
  readonly color: Paint;
  readonly children: ReactNode;
}

/** A titled border. Ink's own borders cannot take the colours of Pi's theme. */
export function Frame({ title, facts, status, size, color, children }: Props): ReactNode {
  const palette = usePalette();
  const width = size.columns + CHROME.frame.columns;
  const bar = titleBar({ title, facts }, size.columns, palette, (text) => palette.bold(color(text)), color);
  const top = ` ${color("╭")} ${bar}${facts?.length ? ` ${color("╮")}` : color("─╮")}`;
  const bottom = ` ${color("╰")}${labelledRule(status && palette.muted(status), size.columns + 2, color)}${color("╯")}`;
  const side = <Rows rows={Array(size.rows).fill(` ${color("│")}`)} width={CHROME.frame.columns / 2} />;
  return (
    <Box flexDirection="column" flexShrink={0}>
      <Rows rows={[top]} width={width} />
      <Box>
        {side}
        <Box flexDirection="column" width={size.columns} flexShrink={0}>
          {children}
        </Box>
        {side}
      </Box>
      <Rows rows={[bottom]} width={width} />
    </Box>
  );
}
