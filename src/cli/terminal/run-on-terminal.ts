import { mountReview } from "../../../components/mount.js";
import { Refusal } from "../../core/refusal.js";
import { reportBug } from "../../io/bug-log.js";
import { stateFolder } from "../../io/history/file-store.js";
import type { ReviewController } from "../../review/controller.js";
import type { Outcome } from "../../review/kit/host.js";
import { ansiPalette, monochromePalette } from "../../text/palette.js";
import { CARET_MARKER, type Terminal } from "./terminal.js";

export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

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
  terminal.onData = mounted.write;
  terminal.onGone = close;
  terminal.take();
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
