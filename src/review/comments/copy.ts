import { lineRange } from "../../core/messages.js";
import type { Revision } from "../../core/state.js";
import type { Reader } from "../kit/reader.js";
import type { Handler, ScreenContext } from "../kit/screen.js";
import type { Selection } from "../kit/selection.js";
import type { Passage } from "./comment-forms.js";

/** Puts the selected Markdown on the clipboard, or else the whole revision. */
export function copying<Row>(
  context: ScreenContext,
  reader: Reader<Row>,
  whole: Revision,
  passageAt: (lines: Selection) => Passage,
): Handler | undefined {
  if (!context.host.copy) return undefined;
  return async () => {
    const passage = reader.anchor && passageAt(reader.selection);
    reader.anchor = undefined;
    const lines = passage?.revision.text.split("\n").slice(passage.start, passage.end + 1);
    await context.host.copy?.(lines?.join("\n") ?? whole.text);
    context.say("success", `Copied ${passage ? lineRange(passage) : `revision ${whole.number}`} as Markdown.`);
  };
}
