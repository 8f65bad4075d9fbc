import { useStdin } from "ink";
import { useLayoutEffect } from "react";
import type { ReviewController } from "../src/review/controller.js";
import { createKeyDecoder } from "../src/text/keys.js";

/**
 * Decodes Ink's stdin and passes each key, paste and wheel turn to the controller.
 * Ink's own `useInput` cannot tell Backspace from Delete, or a pasted line break from Enter.
 */
export function useKeys(controller: ReviewController): void {
  const { stdin } = useStdin();
  useLayoutEffect(() => {
    const decode = createKeyDecoder();
    const onData = (chunk: string): void => {
      for (const input of decode(chunk)) controller.dispatch(input);
    };
    stdin.on("data", onData);
    controller.dispatch({ type: "shown" });
    return () => void stdin.off("data", onData);
  }, [stdin, controller]);
}
