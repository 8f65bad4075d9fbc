import { setTimeout as delay } from "node:timers/promises";
import { spawn } from "@lydell/node-pty";
import unicode from "@xterm/addon-unicode11";
import xterm from "@xterm/headless";
import { until } from "./until.js";

export const KEY = {
  enter: "\r",
  escape: "\x1b",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  end: "\x1b[F",
  pageDown: "\x1b[6~",
  delete: "\x1b[3~",
  backspace: "\x7f",
  save: "\x13",
  ctrlC: "\x03",
  ctrlG: "\x07",
  undo: "\x1a",
  shortcut: "\x1b\x10",
  wheelDown: "\x1b[<65;5;5M",
};

export const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;

/** The product's own pause for stray keys. Nothing on screen shows its end, so it is the one thing waited out. */
const KEY_PAUSE_MS = 300 + 30;

export function emulator(cols: number, rows: number) {
  const screen = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  screen.loadAddon(new unicode.Unicode11Addon());
  screen.unicode.activeVersion = "11";
  return screen;
}

/** A program in a pseudo-terminal, seen through a terminal emulator. */
export class TerminalProgram {
  readonly screen;
  readonly pty;
  readonly exited: Promise<{ exitCode: number; signal?: number }>;
  raw = "";
  hasExited = false;

  constructor(
    file: string,
    args: string[],
    options: { cwd: string; env: NodeJS.ProcessEnv; cols?: number; rows?: number },
  ) {
    const { cols = 80, rows = 24, cwd, env } = options;
    this.screen = emulator(cols, rows);
    this.pty = spawn(file, args, { cols, rows, cwd, env: env as Record<string, string>, name: "xterm-256color" });
    this.pty.onData((data) => {
      this.raw += data;
      this.screen.write(data);
    });
    this.screen.onData((reply) => this.hasExited || this.pty.write(reply));
    this.exited = new Promise((resolve) =>
      this.pty.onExit((status) => {
        this.hasExited = true;
        this.screen.write("", () => resolve(status));
      }),
    );
  }

  get text() {
    const { active } = this.screen.buffer;
    return Array.from({ length: this.screen.rows }, (_, row) =>
      active
        .getLine(active.baseY + row)
        ?.translateToString(true)
        .trimEnd(),
    ).join("\n");
  }

  /** Waits until the screen shows something, however its lines are wrapped. */
  async see(expected: string | RegExp) {
    const shows = (text: string) => (typeof expected === "string" ? text.includes(expected) : expected.test(text));
    await until(
      () => shows(this.text) || shows(this.text.replace(/\s+/g, " ")),
      () => `${expected} on this screen:\n${this.text}`,
    );
  }

  async seeNo(unwanted: string) {
    await until(
      () => !this.text.includes(unwanted),
      () => `"${unwanted}" to leave this screen:\n${this.text}`,
    );
  }

  /** Waits for a screen that ignores keys at first, and until it listens. */
  async seeReady(expected: string | RegExp) {
    await this.see(expected);
    await delay(KEY_PAUSE_MS);
  }

  async press(keys: string, expected?: string | RegExp) {
    this.pty.write(keys);
    if (expected) await this.see(expected);
  }

  /** Types a line into Pi's composer and sends it. */
  async submit(line: string, expected?: string | RegExp) {
    await this.press(pasted(line), line.slice(-20));
    await this.press(KEY.enter, expected);
  }

  /** Both steps, from the viewer. */
  async approve({ fresh = false } = {}) {
    await this.press("a", "Step 1 of 2");
    await this.press((fresh ? KEY.down : "") + KEY.enter);
    await this.seeReady("Step 2 of 2");
    await this.press(KEY.right, "❯ Approve");
    await this.press(KEY.enter);
  }

  resize(cols: number, rows: number) {
    this.screen.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  async kill(signal = "SIGKILL") {
    if (!this.hasExited) this.pty.kill(signal);
    return this.exited;
  }
}
