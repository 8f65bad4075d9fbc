import { Refusal } from "../../core/refusal.js";
import { type OutlineEntry, outlineOf } from "../../text/markdown/layout.js";
import type { Command } from "../commands.js";
import type { DialogContent } from "../parts/dialog.js";
import type { Handlers, ScreenContext } from "../screen.js";
import type { Heading } from "../view.js";
import { ListScreen } from "./list.js";

export class OutlineScreen extends ListScreen {
  private readonly entries: readonly OutlineEntry[];
  private readonly choices: readonly string[];

  constructor(
    context: ScreenContext,
    text: string,
    cursorLine: number,
    private readonly goToLine: (line: number) => void,
  ) {
    super(context);
    this.entries = outlineOf(text);
    if (this.entries.length === 0) throw new Refusal("This plan has no headings.");
    this.choices = this.entries.map(({ depth, title }) => "  ".repeat(depth - 1) + title);
    this.dialog.select(this.entries.findLastIndex(({ line }) => line <= cursorLine));
  }

  hints(): Partial<Record<Command, string>> {
    return { confirm: "go there" };
  }

  protected heading(): Heading {
    return { title: "Outline", facts: [`${this.dialog.index + 1}/${this.entries.length}`] };
  }

  protected content(): DialogContent {
    return { text: "", choices: this.choices };
  }

  protected actions(): Handlers {
    return {
      confirm: () => {
        this.context.remove(this);
        this.goToLine(this.entries[this.dialog.index]?.line ?? 0);
      },
    };
  }
}
