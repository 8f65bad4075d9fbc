// Pi lays an overlay over its own screen by cutting up and measuring both, row by row, which is wasted on an overlay
// that hides everything. The ways round it use fields that Pi does not document, and do nothing without them.
import type { Component, TUI } from "@mariozechner/pi-tui";

type RowOverRow = (under: string, over: string, column: number, width: number, screenWidth: number) => string;

interface Internals {
  readonly layoutRoot?: Component;
  readonly stopped?: boolean;
  /** The rows that Pi takes to be on the terminal, in fullscreen mode. */
  readonly previousScreen?: string[];
  /** The same on the regular screen, where they follow the scrollback, and the first of them that is in view. */
  readonly previousLines?: string[];
  readonly previousViewportTop?: number;
  /** Keeps Pi from using the last rows that it asked for again. */
  contentChanged?: boolean;
  setLayoutRoot?(root: Component): void;
  compositeLineAt?: RowOverRow;
  /** After each key that it hands on, Pi calls the first of these that it has. */
  requestImmediateRender?: () => void;
  requestRender?: () => void;
}

/** What Pi writes at the end of each row. */
const ROW_END = "\x1b[0m\x1b]8;;\x07";
/** Pi has more to do for a row with the caret, a tab, or the Thai or Lao vowel AM. */
const NEEDS_PI = /\x1b_|[\t\u0e33\u0eb3]/;

/** Shows a screen that fills the terminal, for an overlay that holds the keyboard. */
export class WholeScreen {
  readonly restore: () => void;
  private readonly pi: Internals;
  private readonly usual: Internals;
  private readonly frameAfterKey: "requestImmediateRender" | "requestRender";
  /** Only Pi's fullscreen mode can show the screen in place of its own. */
  private readonly isInPlace: boolean;
  private drawn: readonly string[] = [];

  constructor(
    private readonly tui: TUI,
    private readonly screen: Component,
  ) {
    this.pi = tui as unknown as Internals;
    this.usual = Object.getPrototypeOf(tui);
    this.frameAfterKey = this.usual.requestImmediateRender ? "requestImmediateRender" : "requestRender";
    const restoreRoot = this.replaceRoot();
    this.isInPlace = restoreRoot !== undefined;
    this.restore = restoreRoot ?? this.replaceCoveredRows();
  }

  /** What the overlay gives Pi to draw. */
  overlayRows(width: number): string[] {
    return this.isInPlace ? [] : this.rows(width);
  }

  /** Drops the frame that Pi asks for after the key that it is handing on. `draw` must follow. */
  skipFrame(): void {
    this.pi[this.frameAfterKey] = () => {
      this.pi[this.frameAfterKey] = this.usual[this.frameAfterKey];
    };
  }

  draw(): void {
    if (!this.paint()) this.usual[this.frameAfterKey]?.call(this.tui);
  }

  private rows(width: number): string[] {
    this.drawn = this.screen.render(width);
    return [...this.drawn];
  }

  /** Writes the rows that changed, without Pi's work on a frame. If it returns false, Pi has to draw the frame. */
  private paint(): boolean {
    const { pi, tui, drawn } = this;
    const [known, top = 0] = this.isInPlace ? [pi.previousScreen] : [pi.previousLines, pi.previousViewportTop];
    if (pi.stopped !== false || known?.length !== top + drawn.length) return false;
    const end = known.at(-1)?.endsWith(ROW_END) ? ROW_END : "";
    // Any difference is something of Pi's on top: a selection, a message, or another extension's overlay.
    if (drawn.some((row, index) => known[top + index] !== row + end)) return false;
    const rows = this.screen.render(tui.terminal.columns);
    if (rows.length !== drawn.length || rows.some((row) => NEEDS_PI.test(row))) return false;

    const changes = rows.map((row, index) =>
      row === drawn[index] ? "" : `\x1b[${index + 1};1H\x1b[2K${row}${ROW_END}`,
    );
    // On the regular screen Pi moves the cursor from where it left it, so that place is saved and restored.
    tui.terminal.write(`\x1b[?2026h\x1b7${changes.join("")}\x1b8\x1b[?2026l`);
    this.drawn = rows;
    known.splice(top, rows.length, ...rows.map((row) => row + end));
    pi.contentChanged = true;
    return true;
  }

  /** Returns the way back. */
  private replaceRoot(): (() => void) | undefined {
    const { pi } = this;
    const own = pi.layoutRoot;
    if (!own || !pi.setLayoutRoot || pi.stopped === undefined) return undefined;
    const root: Component = {
      ...this.screen,
      // When Pi stops, it prints its root into the scrollback, and that has to be its own.
      render: (width) => (pi.stopped ? own.render(width) : this.rows(width)),
      invalidate: () => own.invalidate(),
    };
    pi.setLayoutRoot(root);
    return () => pi.layoutRoot === root && pi.setLayoutRoot?.(own);
  }

  /** Lets each full-width row of an overlay simply take the place of the row under it. Returns the way back. */
  private replaceCoveredRows(): () => void {
    const { pi, tui } = this;
    const { compositeLineAt } = this.usual;
    if (!compositeLineAt) return () => {};
    pi.compositeLineAt = (under, over, column, width, screenWidth) =>
      width === screenWidth ? over : compositeLineAt.call(tui, under, over, column, width, screenWidth);
    return () => {
      pi.compositeLineAt = compositeLineAt;
    };
  }
}
