/** Button, drag and wheel reports, in the SGR form that the key decoder reads. */
export const MOUSE = { on: "\x1b[?1000h\x1b[?1002h\x1b[?1006h", off: "\x1b[?1006l\x1b[?1002l\x1b[?1000l" };

const MOUSE_CODES = { press: 0, release: 0, drag: 32, wheelUp: 64, wheelDown: 65 };

/** What a terminal sends for the left button or the wheel, at a cell that is counted from 0. */
export function mouseReport(action: keyof typeof MOUSE_CODES, column: number, row: number): string {
  return `\x1b[<${MOUSE_CODES[action]};${column + 1};${row + 1}${action === "release" ? "m" : "M"}`;
}

/** Fixed words only: a notification is an escape sequence, and may be shown on a locked screen. */
export type AttentionMessage =
  "A plan is ready for review" | "The work is ready for review" | "Plan Mode has a question";

const BELL = "\x07";

/** What to write to the terminal to get the person's attention, for a value of the `notify` setting. */
export function attentionSignal(kind: "bell" | "desktop" | "off", message: AttentionMessage): string {
  // The bell follows the notification (OSC 9), which some terminals and multiplexers drop.
  return { bell: BELL, desktop: `\x1b]9;${message}\x1b\\${BELL}`, off: "" }[kind];
}
