import { Refusal } from "../../core/refusal.js";
import { phrase } from "../../text/phrase.js";
import type { Command } from "../kit/commands.js";
import type { ScreenView, Target } from "../kit/content.js";
import { Dialog } from "../kit/dialog.js";
import { GAP, type Paragraph, paragraph } from "../kit/paragraphs.js";
import type { Handler, Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";

export interface Confirmation extends Pick<ScreenView, "title" | "facts"> {
  readonly kind: "approval" | "menu";
  /** The choice beside Cancel, such as "Approve". */
  readonly verb: string;
  readonly parting?: string;
  text(): readonly Paragraph[];
  /** What it allows to be run. They stand under the text, and all must have been in view before the choice. */
  readonly commands: readonly string[];
  readonly confirmed: Handler;
  /** Called when the dialog goes away for any reason. */
  leave?(): void;
}

const CANCEL = 0;
const ARROWS: readonly Command[] = ["next", "previous"];

/** Asks before something that must never happen by accident. Only an arrow key selects it, and only Enter takes it. */
export function confirm(context: ScreenContext, confirmation: Confirmation): Screen {
  const screen = new ConfirmScreen(context, confirmation);
  context.push(screen);
  // Arrows pass the pause, because a practised person presses one at once. Enter still has to wait.
  context.pauseKeys(ARROWS);
  return screen;
}

class ConfirmScreen implements Screen {
  readonly place = "dialog";
  readonly clickableCommands: readonly Command[] = ["back"];
  readonly parting: string | undefined;
  private readonly dialog: Dialog;

  constructor(
    private readonly context: ScreenContext,
    private readonly confirmation: Confirmation,
  ) {
    this.parting = confirmation.parting;
    this.dialog = new Dialog(context, this, () => ({
      text: [...confirmation.text(), ...confirmation.commands.map((command) => paragraph(`$ ${command}`)), GAP],
      choices: [phrase("Cancel"), phrase(confirmation.verb)],
    }));
  }

  /** Pasted text can end in bytes that look like keys, so a paste starts the dialog over. */
  insert(): void {
    this.dialog.select(CANCEL);
    this.context.pauseKeys();
  }

  wheel(rows: number): void {
    this.dialog.wheel(rows);
  }

  point(target: Target, isDrag: boolean): void {
    if (isDrag || !("choice" in target) || !this.dialog.hasChoice(target.choice)) return;
    const { verb } = this.confirmation;
    if (target.choice === CANCEL) this.context.remove(this);
    else throw new Refusal(`A click cannot ${verb.toLowerCase()}. Select ${verb} with an arrow key, and press Enter.`);
  }

  leave(): void {
    this.confirmation.leave?.();
  }

  handlers(): Handlers {
    const cancel = (): void => this.context.remove(this);
    const arrows = this.dialog.arrowHandlers();
    const isUnread = this.confirmation.commands.length > 0 && this.dialog.hasMore;
    return {
      confirm: this.dialog.index === CANCEL ? cancel : this.confirmation.confirmed,
      ...arrows,
      ...(isUnread && { next: arrows.pageDown }),
    };
  }

  hints(): HintWords {
    return { confirm: "confirm", back: "cancel" };
  }

  view(): ScreenView {
    const { title, facts, kind } = this.confirmation;
    const list = this.dialog.view();
    const content = kind === "approval" ? ({ kind, step: 2, ...list } as const) : { kind, ...list };
    return { title, facts, status: this.dialog.status, content };
  }
}
