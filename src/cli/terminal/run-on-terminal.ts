import { mountReview } from "../../../components/mount.js";
import { Refusal } from "../../core/refusal.js";
import { reportBug } from "../../io/bug-log.js";
import { stateFolder } from "../../io/history/state-folder.js";
import type { ReviewController } from "../../review/controller.js";
import type { Outcome } from "../../review/kit/host.js";
import { ansiPalette, monochromePalette, type Palette, tintsFor } from "../../text/palette.js";
import { CARET_MARKER, type Terminal } from "./terminal.js";

export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** A terminal that does not know this question stays silent, and its diffs have no tints. */
const ASK_BACKGROUND = "\x1b]11;?\x1b\\";

/** Shows a review until it ends. However that happens, drafts are stored and the terminal is left as it was. */
export async function runOnTerminal(controller: ReviewController, terminal: Terminal): Promise<Outcome> {
  const close = (): void => controller.dispatch({ type: "close" });
  const atExit = (): void => {
    close();
    terminal.giveBack();
  };
  let failure: unknown;
  let drawing: NodeJS.Immediate | undefined;
  const mounted = mountReview(controller, {
    caretMarker: CARET_MARKER,
    onFrame() {
      drawing ??= setImmediate(() => {
        drawing = undefined;
        terminal.draw(mounted.frame());
      });
    },
    onError(error) {
      failure = error;
      close();
    },
  });

  // While an editor has the terminal, Ctrl+C is meant for it.
  const onSignal = (signal: string): unknown => (signal !== "SIGINT" || !terminal.isLent) && close();
  for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
  process.on("exit", atExit);
  controller.dispatch({ type: "theme", palette: process.env.NO_COLOR ? monochromePalette : ansiPalette });
  terminal.onChange = () => controller.dispatch({ type: "resize", size: terminal.size });
  terminal.onData = (data) => {
    const tints = tintsOn(data);
    if (tints) controller.dispatch({ type: "theme", palette: { ...ansiPalette, tints } });
    mounted.write(data);
  };
  terminal.onGone = close;
  terminal.take();
  if (!process.env.NO_COLOR) terminal.send(ASK_BACKGROUND);
  // Draw at once, so that the first frame does not wait for the check of the cited files.
  terminal.draw(mounted.frame());

  const outcome = await controller.outcome;
  clearImmediate(drawing);
  mounted.unmount();
  atExit();
  process.off("exit", atExit);
  for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
  if (failure)
    throw new Refusal(`The review could not be drawn, and unsent work is kept. ${reportBug(failure, stateFolder())}`);
  return outcome;
}

/** The tints that suit the background, if this input has the terminal's answer. Green says most about lightness. */
function tintsOn(input: string): Palette["tints"] {
  const green = /\x1b\]11;rgba?:[\da-f]+\/([\da-f])/i.exec(input)?.[1];
  if (green === undefined) return undefined;
  return tintsFor(
    Number.parseInt(green, 16) >= 8 ? "light" : "dark",
    /truecolor|24bit/.test(process.env.COLORTERM ?? ""),
  );
}
