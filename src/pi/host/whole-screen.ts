// Pi lays an overlay over its own screen by cutting up and measuring both, row by row, which is wasted on an overlay
// that hides everything. These ways round it use fields that Pi does not document, and do nothing without them.
import { isDeepStrictEqual } from "node:util";
import type { Component, TUI } from "@mariozechner/pi-tui";

type RowOverRow = (under: string, over: string, column: number, width: number, screenWidth: number) => string;

interface Internals {
  readonly layoutRoot?: Component;
  readonly stopped?: boolean;
  /** The rows that Pi takes to be on the terminal. */
  previousScreen?: string[];
  /** Keeps Pi from using the last rows that it asked for again. */
  contentChanged?: boolean;
  setLayoutRoot?(root: Component): void;
  /** Pi calls this after each key that it hands on. */
  requestImmediateRender?: () => void;
  compositeLineAt?: RowOverRow;
}

/** What Pi puts at the end of each row. */
const ROW_END = "\x1b[0m\x1b]8;;\x07";
/** Pi has more to do for a row with the caret, a tab, or the Thai or Lao vowel AM. */
const NEEDS_PI = /\x1b_|[\t\u0e33\u0eb3]/;

/** A screen that stands in place of Pi's own. */
export interface ScreenInPlace {
  /** Keeps Pi from drawing its frame for the key that it is handing on. `draw` must follow. */
  holdFrame(): void;
  /** Writes the rows that changed, without Pi's work on a frame if it can. */
  draw(): void;
  restore(): void;
}

/** Only Pi's fullscreen mode can show `screen` in place of its own. */
export function replacePiScreen(tui: TUI, screen: Component): ScreenInPlace | undefined {
  const pi = tui as unknown as Internals;
  const own = pi.layoutRoot;
  const { requestImmediateRender }: Internals = Object.getPrototypeOf(tui);
  if (!own || !pi.setLayoutRoot || !requestImmediateRender || pi.stopped === undefined) return undefined;

  let drawn: string[] = [];
  const root: Component = {
    ...screen,
    render(width) {
      // When Pi stops, it prints its root into the scrollback, and that has to be its own.
      if (pi.stopped) return own.render(width);
      const rows = screen.render(width);
      drawn = rows.map((row) => row + ROW_END);
      return rows;
    },
    invalidate: () => own.invalidate(),
  };
  pi.setLayoutRoot(root);

  function paint(): boolean {
    if (pi.stopped || pi.layoutRoot !== root) return false;
    // Any difference is something of Pi's on top: a selection, a message, or another extension's overlay.
    if (!isDeepStrictEqual(pi.previousScreen, drawn)) return false;
    const rows = screen.render(tui.terminal.columns).map((row) => row + ROW_END);
    if (rows.length !== drawn.length || rows.some((row) => NEEDS_PI.test(row))) return false;

    const changes = rows.map((row, index) => (row === drawn[index] ? "" : `\x1b[${index + 1};1H\x1b[2K${row}`));
    tui.terminal.write(`\x1b[?2026h${changes.join("")}\x1b[?2026l`);
    drawn = rows;
    pi.previousScreen = [...rows];
    pi.contentChanged = true;
    return true;
  }

  return {
    holdFrame() {
      pi.requestImmediateRender = () => {};
      process.nextTick(() => {
        pi.requestImmediateRender = requestImmediateRender;
      });
    },
    draw() {
      if (!paint()) requestImmediateRender.call(tui);
    },
    restore() {
      if (pi.layoutRoot === root) pi.setLayoutRoot?.(own);
    },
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
