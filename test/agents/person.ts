// What a person does in an agent, and in the review in its popup or pane.
import { KEY, pasted, type TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";

/** Zellij takes Ctrl+S. */
const ALT_S = "\x1bs";
const CLAUDE_MODES = ["Back to my earlier mode", "Use auto mode", "Auto-accept edits", "Manually approve edits"];
export const EDIT = "3. Wave <goodbye> & $(leave).";

const REPEAT_MS = 2000;

/**
 * A closing popup swallows keys, and agents drop one that comes just after a dialog opens or after a paste. So it is
 * pressed again until it counts, while the screen `shows` what it is meant for. `isDone` has to look for something that
 * appears: any text also vanishes for a moment whenever it is redrawn.
 */
export async function pressUntil(terminal: TerminalProgram, key: string, isDone: () => boolean, shows = "") {
  let pressed = 0;
  await until(
    () => {
      if (isDone()) return true;
      if (Date.now() - pressed < REPEAT_MS || !terminal.text.includes(shows)) return false;
      pressed = Date.now();
      terminal.pty.write(key);
    },
    () => `${JSON.stringify(key)} to count on this screen:\n${terminal.text}`,
  );
}

/** Sends a prompt. Each try at typing it first clears the line, with Ctrl+U. */
export async function say(agent: TerminalProgram, prompt: string, hasArrived: () => boolean) {
  const timesShown = () => agent.text.split(prompt).length;
  const before = timesShown();
  await pressUntil(agent, `\x15${pasted(prompt)}`, () => timesShown() > before);
  await pressUntil(agent, KEY.enter, hasArrived);
}

export async function comment(review: TerminalProgram, text: string) {
  await review.press(`c${text}`, text);
  await review.press(ALT_S, "not sent");
}

export async function sendFeedback(review: TerminalProgram) {
  await review.press("f", "Anything else");
  await review.press(ALT_S);
}

export async function approve(review: TerminalProgram, mode?: string) {
  await review.press("a", "Step 1 of 2");
  if (mode) await review.press(KEY.down.repeat(CLAUDE_MODES.indexOf(mode)), `❯ ${mode}`);
  await review.press(KEY.enter);
  await review.seeReady("Step 2 of 2");
  await review.press(KEY.down, "❯ Approve");
  await review.press(KEY.enter);
}

export async function editAndApprove(review: TerminalProgram, mode?: string) {
  await review.press("Ge", "Edit the plan");
  await review.press(`${KEY.end}\r${EDIT}`, EDIT);
  await review.press(ALT_S, "Saved as revision");
  await comment(review, "Mind the tone");
  await approve(review, mode);
}
