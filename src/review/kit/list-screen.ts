import type { Command } from "./commands.js";
import type { ScreenView, Target } from "./content.js";
import { Dialog, type DialogContent } from "./dialog.js";
import { HelpScreen } from "./help-screen.js";
import type { Handlers, Screen, ScreenContext } from "./screen.js";

export type Heading = Pick<ScreenView, "title" | "facts">;

/** A screen that is some text and a list to choose from. */
export abstract class ListScreen implements Screen {
  protected readonly dialog: Dialog;

  constructor(
    protected readonly context: ScreenContext,
    readonly place: "second" | "dialog",
  ) {
    this.dialog = new Dialog(context, this, () => this.content());
  }

  protected abstract heading(): Heading;
  protected abstract content(): DialogContent;
  protected abstract actions(): Handlers;

  wheel(rows: number): void {
    if (this.dialog.status) this.dialog.wheel(rows);
    else this.dialog.select(this.dialog.index + Math.sign(rows));
  }

  point(target: Target, isDrag: boolean): void | Promise<void> {
    if (isDrag || !("choice" in target) || !this.dialog.hasChoice(target.choice)) return;
    const command = this.clickCommand(target.choice === this.dialog.index);
    this.dialog.select(target.choice);
    const handler = command && this.actions()[command];
    if (handler) return handler();
  }

  handlers(): Handlers {
    const actions = this.actions();
    // The screen's own commands come first, so that they win a key that both use.
    return {
      ...actions,
      ...this.dialog.handlers(),
      ...actions,
      help: () => this.context.push(new HelpScreen(this.context, this)),
    };
  }

  view(): ScreenView {
    return { ...this.heading(), status: this.dialog.status, content: { kind: "menu", ...this.dialog.view() } };
  }

  /** What a click does after it has selected a choice. */
  protected clickCommand(_wasSelected: boolean): Command | undefined {
    return "confirm";
  }
}
