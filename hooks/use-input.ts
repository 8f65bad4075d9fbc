import { useStdin } from "ink";
import { useLayoutEffect } from "react";
import type { Action, ReviewController } from "../src/review/controller.js";
import { createKeyReader } from "../src/text/key-reader.js";
import type { Input } from "../src/text/keys.js";
import type { Canvas } from "./canvas.js";

/**
 * Decodes Ink's stdin for the controller, and turns the mouse's cells into what was drawn there.
 * Ink's own `useInput` cannot tell Backspace from Delete, or a pasted line break from Enter.
 */
export function useInput(controller: ReviewController, canvas: Canvas): void {
  const { stdin } = useStdin();
  useLayoutEffect(() => {
    const reader = createKeyReader((input) => {
      const action = actionFor(input, canvas);
      if (action) controller.dispatch(action);
    });
    stdin.on("data", reader.write);
    controller.dispatch({ type: "shown" });
    return () => {
      stdin.off("data", reader.write);
      reader.stop();
    };
  }, [stdin, controller, canvas]);
}

function actionFor(input: Input, canvas: Canvas): Action | undefined {
  if (input.type === "wheel") return { ...input, pane: input.at && canvas.spotAt(input.at)?.pane };
  if (input.type !== "mouse") return input;
  const spot = input.action === "release" ? undefined : canvas.spotAt(input.at);
  return spot && (spot.pane || spot.target) && { type: "point", ...spot, isDrag: input.action === "drag" };
}
