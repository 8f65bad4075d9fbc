import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import planReview from "../../src/pi/entry.ts";

type Hook = (...values: unknown[]) => unknown;

/** Our extension with a stopwatch around each hook. /hook-time reports the total and resets it. */
export default async function (pi: ExtensionAPI) {
  let total = 0;
  const on = (event: "input", hook: Hook) =>
    pi.on(event, (...values) => {
      const start = performance.now();
      // Only the time until a hook returns or waits: what it waits for is Pi's.
      const result = hook(...values);
      total += performance.now() - start;
      return result as undefined;
    });
  await planReview({ ...pi, on });
  pi.registerCommand("hook-time", {
    async handler(_input, ctx) {
      ctx.ui.notify(String(total));
      total = 0;
    },
  });
}
