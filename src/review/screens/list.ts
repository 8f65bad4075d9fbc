import { Dialog, type DialogContent } from "../parts/dialog.js";
import type { Handlers, Screen, ScreenContext } from "../screen.js";
import type { Heading, View } from "../view.js";
import { HelpScreen } from "./help.js";

/** A screen that is some text and a list to choose from. */
export abstract class ListScreen implements Screen {
  protected readonly dialog: Dialog;

  constructor(
    protected readonly context: ScreenContext,
    index = 0,
  ) {
    this.dialog = new Dialog(context, () => this.content(), index);
  }

  protected abstract heading(): Heading;
  protected abstract content(): DialogContent;
  protected abstract actions(): Handlers;

  wheel(rows: number): void {
    if (this.dialog.status) this.dialog.wheel(rows);
    else this.dialog.select(this.dialog.index + Math.sign(rows));
  }

  handlers(): Handlers {
    const actions = this.actions();
    // The screen's own commands come first, so that they win a key that both use.
    return {
      ...actions,
      ...this.dialog.handlers(),
      ...actions,
      help: () => this.context.push(new HelpScreen(this.context)),
    };
  }

  view(): View {
    return { screen: "menu", status: this.dialog.status, ...this.heading(), ...this.dialog.view() };
  }
}
