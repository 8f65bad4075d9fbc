import { lineRange } from "../../core/messages.js";
import type { Revision } from "../../core/state.js";
import type { LineRange } from "../kit/page.js";
import type { ScreenContext } from "../kit/screen.js";

/** Puts a revision's Markdown on the clipboard, or only some lines of it. */
export async function copyMarkdown(
  context: ScreenContext,
  { text, number }: Revision,
  lines?: LineRange,
): Promise<void> {
  await context.host.copy?.(
    lines
      ? text
          .split("\n")
          .slice(lines.start, lines.end + 1)
          .join("\n")
      : text,
  );
  context.say("success", `Copied ${lines ? lineRange(lines) : `revision ${number}`} as Markdown.`);
}
