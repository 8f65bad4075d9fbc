import { openSync, writeSync } from "node:fs";
import { ReadStream, WriteStream } from "node:tty";
import { Refusal } from "../core/refusal.js";
import type { LendTerminal } from "../io/external-editor.js";
import type { Size } from "../review/view.js";
import { widthOf } from "../text/cells.js";
import { MOUSE } from "../text/terminal-modes.js";

export const CARET_MARKER = "\x1b_caret\x07";

const TTY = "/dev/tty";

/** Alternate screen, no line wrap, bracketed paste, and the kitty keys that tell Shift+Enter from Enter. */
const TAKE = `\x1b[?1049h\x1b[?7l\x1b[?25l\x1b[?2004h\x1b[>5u${MOUSE.on}`;
const GIVE_BACK = `${MOUSE.off}\x1b[<u\x1b[?2004l\x1b[?25h\x1b[?7h\x1b[?1049l`;

/** The controlling terminal, which stays in reach while standard input and output are pipes. */
export class Terminal {
  /** Apart from the streams, which Node makes non-blocking, as an editor would not expect. */
  private readonly descriptor: number;
  private readonly input: ReadStream;
  private readonly output: WriteStream;
  private shown: readonly string[] = [];
  private isTaken = false;
  /** Called when the screen has to be drawn afresh. */
  onChange: () => void = () => {};

  constructor() {
    try {
      this.descriptor = openSync(TTY, "r+");
    } catch {
      throw new Refusal("The review needs a terminal, and there is none. --print works without one.");
    }
    this.input = new ReadStream(openSync(TTY, "r")).setEncoding("utf8");
    this.output = new WriteStream(openSync(TTY, "w"));
    process.on("SIGWINCH", () => this.refresh());
  }

  get size(): Size {
    return { columns: this.output.columns || 80, rows: this.output.rows || 24 };
  }

  get isLent(): boolean {
    return !this.isTaken;
  }

  listen(onData: (data: string) => void, onGone: () => void): void {
    this.input.on("data", onData).on("end", onGone).on("error", onGone);
    this.output.on("error", onGone);
  }

  take(): void {
    this.isTaken = true;
    this.input.setRawMode(true).resume();
    this.output.write(TAKE);
    this.refresh();
  }

  /** Safe to call twice, at exit, and after the terminal has gone away. */
  giveBack(): void {
    if (!this.isTaken) return;
    this.isTaken = false;
    this.input.pause();
    try {
      writeSync(this.descriptor, GIVE_BACK);
      this.input.setRawMode(false);
    } catch {
      // There is no terminal left to restore.
    }
  }

  readonly lend: LendTerminal = async (use) => {
    this.giveBack();
    try {
      return await use([this.descriptor, this.descriptor, this.descriptor]);
    } finally {
      this.take();
    }
  };

  /** OSC 52, which also reaches the clipboard over SSH. The terminal does not say whether it took the text. */
  readonly copy = (text: string): void => this.send(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);

  send(sequence: string): void {
    this.output.write(sequence);
  }

  /** Writes only the rows that changed, and puts the real cursor at the caret. */
  draw(rows: readonly string[]): void {
    if (!this.isTaken) return;
    let changes = "";
    let cursor = "";
    for (const [index, row] of rows.entries()) {
      const [before = "", after] = row.split(CARET_MARKER);
      if (after !== undefined) cursor = `\x1b[${index + 1};${widthOf(before) + 1}H\x1b[?25h`;
      if (row !== this.shown[index]) changes += `\x1b[${index + 1};1H\x1b[2K${before}${after ?? ""}\x1b[0m`;
    }
    this.shown = rows;
    if (changes) this.output.write(`\x1b[?2026h\x1b[?25l${changes}${cursor}\x1b[?2026l`);
  }

  private refresh(): void {
    // Node keeps the size up to date only for the standard streams, and has no public way to ask again.
    (this.output as unknown as { _refreshSize(): void })._refreshSize();
    this.shown = [];
    this.onChange();
  }
}
