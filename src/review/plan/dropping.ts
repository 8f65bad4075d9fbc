import { plural } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { truncate } from "../../text/cells.js";
import { drop } from "../../text/plan/drop.js";
import { visible } from "../../text/visible.js";
import type { MarkdownRow } from "../kit/content.js";
import type { Reader } from "../kit/reader.js";
import type { Handler, Handlers, ScreenContext } from "../kit/screen.js";

const LONGEST_QUOTE = 30;

interface Drop {
  readonly before: string;
  readonly after: string;
  readonly line: number;
  /** The comment undo that was current at this drop. If it has changed since, the newer one is undone first. */
  readonly olderUndo: Handlers["undo"];
}

/** Drops steps from the latest revision, and brings them back. Each of those is a revision of the person's. */
export class Dropping {
  private readonly drops: Drop[] = [];

  constructor(
    private readonly context: ScreenContext,
    private readonly reader: Reader<MarkdownRow>,
  ) {}

  handlers(otherUndo: Handlers["undo"]): Handlers {
    const { row, anchor, selection } = this.reader;
    const last = this.drops.at(-1);
    const isUndoable =
      last && last.after === this.context.session.latest?.text && (!otherUndo || otherUndo === last.olderUndo);
    return {
      drop: !selection.removed && (anchor !== undefined || !row.comment) && (() => this.drop(otherUndo)),
      undo: isUndoable ? this.undoing(last) : otherUndo,
    };
  }

  private drop(olderUndo: Handlers["undo"]): void {
    const { context, reader } = this;
    const before = context.session.requirePlan().revision.text;
    const { text, passages } = drop(before, reader.selection, reader.anchor !== undefined);
    const [first] = passages;
    if (!first) throw new Refusal("There is nothing to drop here.");
    if (text.trim() === "") throw new Refusal("That would drop the whole plan.");

    const after = context.session.drop(
      text,
      passages.map((passage) => passage.text),
    ).text;
    this.drops.push({ before, after, line: first.start, olderUndo });
    reader.goToLine(first.start);
    const lines = passages.reduce((count, { start, end }) => count + end - start + 1, 0);
    const opening = truncate(visible(first.text.trim().split("\n", 1)[0] ?? ""), LONGEST_QUOTE);
    const rest = lines > 1 ? ` and ${plural(lines - 1, "more line")}` : "";
    context.say("success", `Dropped "${opening}"${rest}. ${context.keyOf("undo")} undoes that.`);
  }

  private undoing({ before, line }: Drop): Handler {
    return () => {
      this.context.session.revise(before, "person");
      this.drops.pop();
      this.reader.goToLine(line);
      this.context.say("success", "Brought back what was dropped.");
    };
  }
}
