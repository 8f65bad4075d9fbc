import { span } from "../../text/phrase.js";
import { FormScreen } from "../kit/form-screen.js";
import type { Menu } from "../kit/menu.js";
import { choose } from "../kit/menu-screen.js";
import { GAP, paragraph, title } from "../kit/paragraphs.js";
import type { ScreenContext } from "../kit/screen.js";
import { TextScreen } from "../kit/text-screen.js";
import { ViewerScreen } from "../plan/viewer-screen.js";
import type { Flow, FlowContext, Prompter } from "./flow.js";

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
class ScreenPrompter implements Prompter {
  constructor(private readonly context: ScreenContext) {}

  choose<Option extends string>(menu: Menu<Option>): Promise<Option | undefined> {
    return choose(this.context, menu);
  }

  askPath(suggestion: string): Promise<string | undefined> {
    return new Promise((resolve) =>
      this.context.push(
        new FormScreen(this.context, {
          place: "dialog",
          heading: () => ({ title: "Save the plan" }),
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

  askNote(text: string, keep: (text: string) => void): void {
    this.context.push(
      new FormScreen(this.context, {
        place: "dialog",
        heading: () => ({ title: "Note with the approval" }),
        about: () => [paragraph(span("quiet", "It goes along with the plan, and wins where the two differ.")), GAP],
        label: "Your note",
        placeholder: "Such as: keep the old flag working",
        verb: "save",
        text,
        keep,
        submit: keep,
      }),
    );
  }

  showList(heading: string, sections: Parameters<Prompter["showList"]>[1]): void {
    const text = sections.flatMap(([name, lines]) => [title(name), ...lines.map((line) => paragraph(`  ${line}`))]);
    this.context.push(new TextScreen(this.context, heading, text));
  }

  preview(): Promise<void> {
    const { revision } = this.context.session.requirePlan();
    return new Promise((resolve) => this.context.push(new ViewerScreen(this.context, revision, resolve)));
  }
}
