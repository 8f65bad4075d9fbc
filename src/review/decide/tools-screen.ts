import { Refusal } from "../../core/refusal.js";
import { phrase, span } from "../../text/phrase.js";
import type { DialogContent } from "../kit/dialog.js";
import type { ToolChoice } from "../kit/host.js";
import { type Heading, ListScreen } from "../kit/list-screen.js";
import { GAP, paragraph } from "../kit/paragraphs.js";
import type { Handlers, HintWords, ScreenContext } from "../kit/screen.js";

export class ToolsScreen extends ListScreen {
  constructor(
    context: ScreenContext,
    private tools: readonly ToolChoice[],
  ) {
    super(context, "dialog");
  }

  hints(): HintWords {
    return { confirm: "save", back: "cancel" };
  }

  protected heading(): Heading {
    return { title: "Planning tools" };
  }

  protected content(): DialogContent {
    return {
      text: [paragraph("Ticked tools run without a question in this session. Nothing limits what they do."), GAP],
      choices: this.tools.map(({ name, about, isChosen, isFixed }) => {
        const box = isFixed ? span("quiet", isChosen ? " ✓ " : " - ") : isChosen ? "[x]" : "[ ]";
        return phrase(box, ` ${name}  `, span("quiet", about));
      }),
    };
  }

  protected override clickCommand(): "toggle" {
    return "toggle";
  }

  protected actions(): Handlers {
    const { index } = this.dialog;
    const tool = this.tools[index];
    return {
      toggle: () => {
        if (!tool || tool.isFixed) throw new Refusal("The policy decides about this tool.");
        this.tools = this.tools.with(index, { ...tool, isChosen: !tool.isChosen });
      },
      confirm: () => {
        const names = this.tools.filter(({ isChosen, isFixed }) => isChosen && !isFixed).map(({ name }) => name);
        this.context.finish({ kind: "tools", names });
      },
    };
  }
}
