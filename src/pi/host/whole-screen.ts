// Pi lays an overlay over its own screen by cutting up and measuring both, row by row, which is wasted on an overlay
// that hides everything. These two ways round it use fields that Pi does not document, and do nothing without them.
import type { Component, TUI } from "@mariozechner/pi-tui";

type RowOverRow = (under: string, over: string, column: number, width: number, screenWidth: number) => string;

interface Internals {
  readonly layoutRoot?: Component;
  readonly stopped?: boolean;
  setLayoutRoot?(root: Component): void;
  compositeLineAt?: RowOverRow;
}

/** Shows `screen` in place of Pi's own, and returns the way back. Only Pi's fullscreen mode can. */
export function replacePiScreen(tui: TUI, screen: Component): (() => void) | undefined {
  const pi = tui as unknown as Internals;
  const own = pi.layoutRoot;
  if (!own || !pi.setLayoutRoot || pi.stopped === undefined) return undefined;

  const root: Component = {
    ...screen,
    // When Pi stops, it prints its root into the scrollback, and that has to be its own.
    render: (width) => (pi.stopped ? own : screen).render(width),
    invalidate: () => own.invalidate(),
  };
  pi.setLayoutRoot(root);
  return () => {
    if (pi.layoutRoot === root) pi.setLayoutRoot?.(own);
  };
}

/** Lets each full-width row of an overlay simply take the place of the row under it. Returns the way back. */
export function replaceCoveredRows(tui: TUI): () => void {
  const pi = tui as unknown as Internals;
  const { compositeLineAt }: Internals = Object.getPrototypeOf(tui);
  if (!compositeLineAt) return () => {};

  pi.compositeLineAt = (under, over, column, width, screenWidth) =>
    width === screenWidth ? over : compositeLineAt.call(tui, under, over, column, width, screenWidth);
  return () => {
    pi.compositeLineAt = compositeLineAt;
  };
}
