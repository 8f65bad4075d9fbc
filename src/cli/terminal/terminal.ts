import { openSync } from "node:fs";
import { isatty, ReadStream, WriteStream } from "node:tty";
import { Refusal } from "../../core/refusal.js";
import type { LendTerminal } from "../../io/external-editor.js";
import type { Size } from "../../review/kit/snapshot.js";
import { widthOf } from "../../text/cells.js";
import { MOUSE } from "../../text/terminal-modes.js";

export const CARET_MARKER = "\x1b_caret\x07";

const DEVICE =
  process.platform === "win32"
    ? { input: "\\\\.\\CONIN$", output: "\\\\.\\CONOUT$" }
    : { input: "/dev/tty", output: "/dev/tty" };

/** Alternate screen, no line wrap, bracketed paste, and the kitty keys that tell Shift+Enter from Enter. */
const TAKE = `\x1b[?1049h\x1b[?7l\x1b[?25l\x1b[?2004h\x1b[>5u${MOUSE.on}`;
const GIVE_BACK = `${MOUSE.off}\x1b[<u\x1b[?2004l\x1b[?25h\x1b[?7h\x1b[?1049l`;

/** A standard stream that is a terminal, or else the controlling terminal, which stays in reach behind pipes. */
function openInput(): number {
  return isatty(0) ? 0 : openSync(DEVICE.input, "r+");
}

function openOutput(): number {
  return [1, 2].find(isatty) ?? openSync(DEVICE.output, "r+");
}

export class Terminal {
  /**
   * Separate descriptors for an editor, because Node makes our own streams non-blocking, which editors do not expect.
   */
  private readonly descriptors: { readonly input: number; readonly output: number };
  private readonly output: WriteStream;
  /** Open only while the terminal is ours: a stream that is merely paused goes on reading. */
  private input: ReadStream | undefined;
  private isWithEditor = false;
  private hasModes = false;
  private shown: readonly string[] = [];
  onData: (data: string) => void = () => {};
  onGone: () => void = () => {};
  /** Called when the screen has to be drawn afresh. */
  onChange: () => void = () => {};

  constructor() {
    try {
      this.descriptors = { input: openInput(), output: openOutput() };
    } catch {
      throw new Refusal("The review needs a terminal, and there is none. --print and a plain check work without one.");
    }
    this.output = new WriteStream(openOutput()).on("error", () => this.onGone());
    process.on("SIGWINCH", () => this.refresh());
    process.on("SIGHUP", () => this.onGone());
    process.on("SIGCONT", () => this.setUp());
  }

  get size(): Size {
    return { columns: this.output.columns || 80, rows: this.output.rows || 24 };
  }

  get isLent(): boolean {
    return this.isWithEditor;
  }

  take(): void {
    try {
      this.input = new ReadStream(openInput()).setEncoding("utf8");
    } catch {
      this.onGone();
      return;
    }
    this.input.on("data", this.onData).on("end", this.onGone).on("error", this.onGone);
    process.on("SIGTSTP", this.suspend);
    this.setUp();
  }

  /** Safe to call twice, at exit, and after the terminal has gone away. */
  giveBack(): void {
    const { input } = this;
    this.input = undefined;
    process.off("SIGTSTP", this.suspend);
    this.resetModes();
    input?.setRawMode(false).destroy();
  }

  readonly lend: LendTerminal = async (use) => {
    const { input, output } = this.descriptors;
    this.giveBack();
    this.isWithEditor = true;
    try {
      return await use([input, output, output]);
    } finally {
      this.isWithEditor = false;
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
    if (!this.hasModes) return;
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

  /** Sets the terminal's modes. It also runs after `fg`, because the shell has changed them without Node knowing. */
  private setUp(): void {
    this.input?.setRawMode(false).setRawMode(true);
    if (!this.input) return;
    this.resetModes();
    this.hasModes = true;
    this.output.write(TAKE);
    this.refresh();
  }

  private resetModes(): void {
    if (!this.hasModes) return;
    this.hasModes = false;
    this.output.write(GIVE_BACK);
  }

  /** Raw mode is left for the shell to undo: it may already have the terminal, and changing it would stop us twice. */
  private readonly suspend = (): void => {
    this.resetModes();
    process.off("SIGTSTP", this.suspend).kill(process.pid, "SIGTSTP");
    process.on("SIGTSTP", this.suspend);
    this.setUp();
  };

  private refresh(): void {
    // Node keeps the size up to date only for the standard streams, and has no public way to ask again.
    (this.output as unknown as { _refreshSize(): void })._refreshSize();
    this.shown = [];
    this.onChange();
  }
}
