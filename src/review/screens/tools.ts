import { Refusal } from "../../core/refusal.js";
import { visible } from "../../text/visible.js";
import type { Command } from "../commands.js";
import type { ToolChoice } from "../host.js";
import type { DialogContent } from "../parts/dialog.js";
import type { Handlers, ScreenContext } from "../screen.js";
import type { Heading } from "../view.js";
import { ListScreen } from "./list.js";

export class ToolsScreen extends ListScreen {
  constructor(
    context: ScreenContext,
    private tools: readonly ToolChoice[],
  ) {
    super(context);
  }

  hints(): Partial<Record<Command, string>> {
    return { confirm: "save", back: "cancel" };
  }

  protected heading(): Heading {
    return { title: "Planning tools" };
  }

  protected content(): DialogContent {
    const { palette } = this.context;
    return {
      text: "Ticked tools run without a question in this session. Nothing checks what they do.\n",
      choices: this.tools.map(({ name, about, isChosen, isFixed }) => {
        const box = isFixed ? palette.muted(isChosen ? " ✓ " : " - ") : isChosen ? "[x]" : "[ ]";
        return `${box} ${visible(name)}  ${palette.muted(visible(about))}`;
      }),
    };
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
