import type { HandoffTarget } from "../../core/events.js";
import { Refusal } from "../../core/refusal.js";
import { phrase, span } from "../../text/phrase.js";
import { commentOnMissing, fileWarnings } from "../cited/warnings.js";
import type { Command } from "../kit/commands.js";
import type { ScreenView, Target } from "../kit/content.js";
import { Dialog, type DialogContent } from "../kit/dialog.js";
import type { Destination } from "../kit/host.js";
import { paragraph } from "../kit/paragraphs.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";
import { Approval, type Choice, NOT_APPROVED } from "./approval.js";
import { memoryOnlyFlow } from "./exit-flow.js";
import { flowContext, runFlow } from "./prompter.js";

const CANCEL = 0;
const APPROVE = 1;
const ARROWS: readonly Command[] = ["next", "previous"];

export function openApproval(context: ScreenContext, target?: HandoffTarget): void | Promise<void> {
  const ticket = context.session.openApproval();
  if (!context.session.isDurable) return runFlow(context, memoryOnlyFlow);
  context.checks.start(ticket.revision);
  context.push(new ApprovalScreen(context, new Approval(flowContext(context), ticket), target));
}

/** Both steps of an approval. Only an arrow key can select Approve, and only Enter can take it. */
class ApprovalScreen implements Screen {
  readonly place = "dialog";
  private dialog: Dialog;
  /** Set once step 1 is done. */
  private destination: Destination | undefined;
  /** A choice takes effect a moment after its own dialog closes, and step 2 must not open before that. */
  private isChanging = false;

  constructor(
    private readonly context: ScreenContext,
    private readonly approval: Approval,
    target?: HandoffTarget,
  ) {
    this.dialog = new Dialog(context, this, () => this.firstStep());
    this.dialog.select(approval.indexOf(target));
  }

  get parting(): string | undefined {
    return this.destination && NOT_APPROVED;
  }

  get clickableCommands(): readonly Command[] | undefined {
    return this.destination && ["back"];
  }

  sessionChanged(): void {
    const { context } = this;
    // A successful approval also makes the ticket stale, and needs no warning.
    if (context.session.isCurrent(this.approval.ticket) || context.session.phase === "handoff_pending") return;
    context.remove(this);
    context.pauseKeys();
    context.say(
      "warning",
      `The plan, a comment or the conversation changed, so the approval was closed. ${NOT_APPROVED}`,
    );
  }

  /** Pasted text can end in bytes that look like keys, so a paste starts step 2 over. */
  insert(): void {
    if (this.destination) this.startSecondStep(this.destination);
  }

  wheel(rows: number): void {
    this.dialog.wheel(rows);
  }

  point(target: Target, isDrag: boolean): void {
    if (isDrag || !("choice" in target) || !this.dialog.hasChoice(target.choice)) return;
    if (!this.destination) {
      this.dialog.select(target.choice);
      this.goOn();
    } else if (target.choice === CANCEL) this.context.remove(this);
    else throw new Refusal("A click cannot approve. Select Approve with an arrow key, and press Enter.");
  }

  handlers(): Handlers {
    const { context, approval, destination } = this;
    if (destination) return { confirm: () => this.decide(destination), ...this.dialog.arrowHandlers() };
    const report = commentOnMissing(context, approval.ticket.revision);
    return {
      confirm: () => this.goOn(),
      // These come first in the footer, whatever their place in the menu.
      comment: false,
      model: false,
      ...Object.fromEntries(approval.choices().map((choice) => [choice.command, () => this.change(choice)])),
      missing:
        report &&
        (() => {
          context.remove(this);
          return report();
        }),
      ...this.dialog.arrowHandlers(),
    };
  }

  hints(): HintWords {
    const choices = Object.fromEntries(this.approval.choices().map(({ command, hint }) => [command, hint]));
    return { ...choices, confirm: this.destination ? "confirm" : "go on", back: "cancel" };
  }

  view(): ScreenView {
    const step = this.destination ? 2 : 1;
    return {
      title: "Approve the plan",
      facts: [phrase(`Step ${step} of 2`)],
      status: this.dialog.status,
      content: { kind: "approval", step, ...this.dialog.view() },
    };
  }

  private change(choice: Choice): void | Promise<void> {
    const changing = choice.change();
    if (!changing) return;
    this.isChanging = true;
    return changing.finally(() => {
      this.isChanging = false;
    });
  }

  private goOn(): void {
    if (this.isChanging) return;
    const destination = this.approval.destination(this.dialog.index);
    if (destination.isDeferred) this.context.finish({ kind: "deferred", target: destination.target });
    // Arrows pass the pause, because a practised person presses one at once. Enter still has to wait.
    else this.startSecondStep(destination, ARROWS);
  }

  private startSecondStep(destination: Destination, passing?: readonly Command[]): void {
    this.destination = destination;
    this.dialog = new Dialog(this.context, this, () => ({
      text: this.approval.secondStep(destination, this.fileWarnings()),
      choices: [phrase("Cancel"), phrase("Approve")],
    }));
    this.context.pauseKeys(passing);
  }

  private decide(destination: Destination): void {
    if (this.dialog.index === APPROVE) this.context.finish(this.approval.approve(destination));
    else this.context.remove(this);
  }

  private fileWarnings(): string[] {
    const check = this.context.checks.of(this.approval.ticket.revision);
    return this.context.host.workspace && !check ? ["The cited files are still being checked."] : fileWarnings(check);
  }

  private firstStep(): DialogContent {
    const { destinations } = this.approval;
    const text = this.approval.firstStep(this.fileWarnings());
    const choices = destinations.map(({ label, model }) => phrase(label, model && span("quiet", `  ${model}`)));
    if (choices.length > 1) return { text, choices };
    const where = destinations[0]?.model ? [paragraph(choices)] : [];
    return { text: [...text, ...where, paragraph(span("quiet", "Enter goes on to step 2."))], choices: [] };
  }
}
