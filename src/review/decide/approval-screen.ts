import { phrase, span } from "../../text/phrase.js";
import { commentOnMissing, fileWarnings } from "../cited/warnings.js";
import type { ScreenView, Target } from "../kit/content.js";
import { Dialog, type DialogContent } from "../kit/dialog.js";
import type { ApprovalRequest, Destination } from "../kit/host.js";
import { GAP, type Paragraph, paragraph } from "../kit/paragraphs.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";
import { Approval, type Choice, NOT_APPROVED } from "./approval.js";
import { workWarnings } from "./approval-warnings.js";
import { confirm } from "./confirm-screen.js";
import { memoryOnlyFlow } from "./exit-flow.js";
import { flowContext, runFlow } from "./prompter.js";

export function openApproval(context: ScreenContext, request: Partial<ApprovalRequest> = {}): void | Promise<void> {
  const { session } = context;
  const ticket = session.openApproval();
  if (!session.isDurable) return runFlow(context, memoryOnlyFlow);
  const approval = new Approval(flowContext(context), ticket, request.through);
  if (!session.work) context.checks.start(ticket.revision);
  context.push(new FirstStep(context, approval, request));
  return approval.reading;
}

/** Step 1 of an approval. Step 2 lies over it, and they close together. */
class FirstStep implements Screen {
  readonly place = "dialog";
  private readonly dialog: Dialog;
  /** A choice takes effect a moment after its own dialog closes, and step 2 must not open before that. */
  private isChanging = false;

  constructor(
    private readonly context: ScreenContext,
    private readonly approval: Approval,
    private readonly request: Partial<ApprovalRequest>,
  ) {
    this.dialog = new Dialog(context, this, () => this.content());
    this.dialog.select(approval.indexOf(request.target));
  }

  sessionChanged(): void {
    const { context } = this;
    // A successful approval also makes the ticket stale, and needs no warning.
    if (context.session.isCurrent(this.approval.ticket) || context.session.pendingApproval) return;
    context.remove(this);
    context.pauseKeys();
    context.say(
      "warning",
      `The plan, a comment or the conversation changed, so the approval was closed. ${NOT_APPROVED}`,
    );
  }

  wheel(rows: number): void {
    this.dialog.wheel(rows);
  }

  point(target: Target, isDrag: boolean): void {
    if (isDrag || !("choice" in target) || !this.dialog.hasChoice(target.choice)) return;
    this.dialog.select(target.choice);
    this.goOn();
  }

  handlers(): Handlers {
    const { context, approval } = this;
    const report = !context.session.work && commentOnMissing(context, approval.ticket.revision);
    return {
      confirm: () => this.goOn(),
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

  /** A choice that shows its state has its key beside that. */
  hints(): HintWords {
    const choices = this.approval.choices().map(({ command, hint, state }) => [command, !state && hint]);
    return { ...Object.fromEntries(choices), confirm: "go on", back: "cancel" };
  }

  view(): ScreenView {
    return {
      ...this.heading(1),
      status: this.dialog.status,
      content: { kind: "approval", step: 1, ...this.dialog.view() },
    };
  }

  private heading(step: number): Pick<ScreenView, "title" | "facts"> {
    const title = this.context.session.work ? "Approve more of the plan" : "Approve the plan";
    const revision = step === 2 ? [phrase(`revision ${this.approval.ticket.revision.number}`)] : [];
    return { title, facts: [phrase(`Step ${step} of 2`), ...revision] };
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
    const { context, approval } = this;
    const destination = approval.destination(this.dialog.index);
    if (destination.isDeferred) {
      context.finish({ kind: "deferred", target: destination.target, through: approval.coverage.through });
      return;
    }
    approval.settle();
    context.inBackground(async () => approval.reading);
    confirm(context, {
      ...this.heading(2),
      kind: "approval",
      verb: "Approve",
      parting: NOT_APPROVED,
      text: () => approval.secondStep(destination),
      commands: approval.commandsToRun,
      confirmed: () => this.approve(destination),
      leave: () => context.remove(this),
    });
  }

  private approve(destination: Destination): void | Promise<void> {
    const { context, approval } = this;
    const finish = (): void => context.finish(approval.approve(destination));
    if (!approval.reading) return finish();
    return context.unlessFocusMoves(approval.reading.then(() => finish)).then((still) => still?.());
  }

  private warnings(): string[] {
    const { checks, host, session } = this.context;
    if (session.work) return workWarnings(this.request.work);
    const check = checks.of(this.approval.ticket.revision);
    return host.workspace && !check ? ["The cited files are still being looked up."] : fileWarnings(check);
  }

  private content(): DialogContent {
    const { context, approval } = this;
    const { destinations } = approval;
    const shown = approval.choices().filter(({ state }) => state);
    const keyCells = Math.max(0, ...shown.map(({ command }) => context.keyOf(command).length)) + 2;
    const states = shown.map(({ command, state }) =>
      paragraph(span("accent", context.keyOf(command).padEnd(keyCells)), state),
    );
    const choices = destinations.map(({ label, model, consequence }) =>
      phrase(label, model && span("quiet", `  ${model}`), consequence && span("quiet", `\n${consequence}`)),
    );
    const [only] = destinations;
    const where =
      choices.length === 1 && (only?.model || only?.consequence) ? [paragraph(only.consequence ?? choices)] : [];
    const parts: Paragraph[][] = [[...approval.summary(this.warnings()), ...where], states, approval.enclosures()];
    const text = parts.flatMap((part) => (part.length > 0 ? [...part, GAP] : []));
    if (choices.length > 1) return { text, choices };
    return { text: [...text, paragraph(span("quiet", "Enter goes on to step 2."))], choices: [] };
  }
}
