import { phrase } from "../../text/phrase.js";
import type { DialogContent } from "./dialog.js";
import { type Heading, ListScreen } from "./list-screen.js";
import { type Menu, offeredBy } from "./menu.js";
import { GAP, paragraph } from "./paragraphs.js";
import type { Handlers, ScreenContext } from "./screen.js";

/** Asks in a dialog. Gives undefined when the person backs out. */
export function choose<Option extends string>(context: ScreenContext, menu: Menu<Option>): Promise<Option | undefined> {
  return new Promise((resolve) => context.push(new MenuScreen(context, menu, resolve)));
}

class MenuScreen<Option extends string> extends ListScreen {
  private readonly options: [Option, string][];
  private chosen: Option | undefined;

  constructor(
    context: ScreenContext,
    private readonly menu: Menu<Option>,
    private readonly resolve: (option: Option | undefined) => void,
  ) {
    super(context, "dialog");
    this.options = offeredBy(menu);
    this.dialog.select(this.options.findIndex(([option]) => option === menu.startOn));
  }

  leave(): void {
    this.resolve(this.chosen);
  }

  protected heading(): Heading {
    return { title: this.menu.title };
  }

  protected content(): DialogContent {
    return { text: [paragraph(this.menu.text), GAP], choices: this.options.map(([, label]) => phrase(label)) };
  }

  protected actions(): Handlers {
    return {
      confirm: () => {
        this.chosen = this.options[this.dialog.index]?.[0];
        this.context.remove(this);
      },
    };
  }
}
