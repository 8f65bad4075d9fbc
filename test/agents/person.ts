// What a person does in the review, in any agent's popup or pane.
import { KEY, type TerminalProgram } from "../support/terminal.js";

/** Zellij takes Ctrl+S. */
const ALT_S = "\x1bs";
const CLAUDE_MODES = ["Back to my earlier mode", "Use auto mode", "Auto-accept edits", "Manually approve edits"];
export const EDIT = "3. Wave <goodbye> & $(leave).";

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
  await review.press(KEY.right, "❯ Approve");
  await review.press(KEY.enter);
}

export async function editAndApprove(review: TerminalProgram, mode?: string) {
  await review.press("Ge", "Edit the plan");
  await review.press(`${KEY.end}\r${EDIT}`, EDIT);
  await review.press(ALT_S, "Saved as revision");
  await comment(review, "Mind the tone");
  await approve(review, mode);
}
