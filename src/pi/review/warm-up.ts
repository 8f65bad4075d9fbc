import { mountReview } from "../../../components/mount.js";
import { createMemoryStore } from "../../core/memory-store.js";
import { PlanSession } from "../../core/session.js";
import { createReview } from "../../review/controller.js";
import { ansiPalette } from "../../text/palette.js";
import { referencesBetween } from "../../text/references/references.js";

const SAMPLE =
  "# Plan\n\nSome **bold** `code` ✅.\n\n1. A [step](x)\n   - [ ] task\n\n| a | b |\n|---|---|\n| c | d |\n\n```ts\nlet a = 1;\n```\n";

/** The dash is deliberate: V8 compiles each regular expression a second time for text beyond Latin-1. */
const CITING_SAMPLE = "- Create `src/a.ts`, and see b.ts:12.\n- Then docs/c.md\n- — `a/b.ts`, b.ts:12\n";

/** Draws a small review off screen while the model works, so that the real one does not pay for first use. */
export function warmUp(): void {
  const session = new PlanSession(createMemoryStore());
  session.startRound();
  session.revise(SAMPLE, "model");
  session.revise(`${SAMPLE}\nMore.\n`, "model");
  const controller = createReview({ session, host: { destinations: () => [] }, palette: ansiPalette });
  const mounted = mountReview(controller, { caretMarker: "", onFrame() {}, onError() {} });
  mounted.frame();
  mounted.unmount();
  referencesBetween(CITING_SAMPLE);
}
