import { phrase } from "../../text/phrase.js";
import type { DialogContent } from "../kit/dialog.js";
import { FormScreen } from "../kit/form-screen.js";
import { type Heading, ListScreen } from "../kit/list-screen.js";
import { GAP, paragraph } from "../kit/paragraphs.js";
import type { Handlers, ScreenContext } from "../kit/screen.js";
import { ViewerScreen } from "../plan/viewer-screen.js";
import { type Flow, type FlowContext, type Menu, offeredBy, type Prompter } from "./flow.js";

/** Runs a flow over the current screen. If it ends without leaving, what it has to say becomes a notice. */
export async function runFlow(context: ScreenContext, flow: Flow): Promise<void> {
  const outcome = await flow(flowContext(context));
  if (outcome.kind !== "closed") context.finish(outcome);
  else if (outcome.notice) context.say("success", outcome.notice);
}

export function flowContext(context: ScreenContext): FlowContext {
  return { session: context.session, host: context.host, prompter: new ScreenPrompter(context) };
}

/** Asks a flow's questions with screens of the review. */
export class ScreenPrompter implements Prompter {
  constructor(private readonly context: ScreenContext) {}

  choose<Option extends string>(menu: Menu<Option>): Promise<Option | undefined> {
    return new Promise((resolve) => this.context.push(new MenuScreen(this.context, menu, resolve)));
  }

  askPath(suggestion: string): Promise<string | undefined> {
    return new Promise((resolve) =>
      this.context.push(
        new FormScreen(this.context, {
          place: "dialog",
          heading: () => ({ title: "Publish the plan" }),
          about: () => [paragraph("A relative path starts at the working directory.")],
          label: "Path",
          verb: "go on",
          isOneLine: true,
          text: suggestion,
          submit: resolve,
          leave: () => resolve(undefined),
        }),
      ),
    );
  }

  preview(): Promise<void> {
    const { revision } = this.context.session.requirePlan();
    return new Promise((resolve) => this.context.push(new ViewerScreen(this.context, revision, resolve)));
  }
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
