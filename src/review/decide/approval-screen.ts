import type { HandoffTarget } from "../../core/events.js";
import type { Ticket } from "../../core/ledger.js";
import { titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { phrase, span } from "../../text/phrase.js";
import { commentOnMissing, fileWarnings } from "../cited/warnings.js";
import type { Command } from "../kit/commands.js";
import type { ScreenView, Target } from "../kit/content.js";
import { Dialog, type DialogContent } from "../kit/dialog.js";
import { FormScreen } from "../kit/form-screen.js";
import type { Destination } from "../kit/host.js";
import { GAP, type Paragraph, paragraph, title, warning } from "../kit/paragraphs.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";
import { approve, chooseModel, finishedSteps, keepNote, modelChoices, noteOf } from "./approval-choice.js";
import { type ApprovalFacts, approvalFacts, NOT_APPROVED } from "./approval-facts.js";
import { memoryOnlyFlow } from "./exit-flow.js";
import { flowContext, runFlow } from "./prompter.js";

const CANCEL = 0;
const APPROVE = 1;
const ARROWS: readonly Command[] = ["next", "previous"];

export function openApproval(context: ScreenContext, target?: HandoffTarget): void | Promise<void> {
  const ticket = context.session.openApproval();
  if (!context.session.isDurable) return runFlow(context, memoryOnlyFlow);
  context.checks.start(ticket.revision);
  context.push(new ApprovalScreen(context, ticket, target));
}

/** Both steps of approval, bound to one ticket. Only an arrow key can select Approve, and only Enter can take it. */
class ApprovalScreen implements Screen {
  readonly place = "dialog";
  private readonly facts: ApprovalFacts;
  private readonly hasModels: boolean;
  private destinations: readonly Destination[];
  private dialog: Dialog;
  /** Set once step 1 is done. */
  private destination: Destination | undefined;
  private withNotes = true;
  /** The model that the person chose instead of the default. */
  private model: string | undefined;
  /** The person's note. It cannot change at step 2. */
  private note: string;

  constructor(
    private readonly context: ScreenContext,
    private readonly ticket: Ticket,
    target?: HandoffTarget,
  ) {
    this.facts = approvalFacts(context.session.requirePlan().round, ticket.revision);
    this.destinations = context.host.destinations();
    this.hasModels = modelChoices(context).length > 0;
    this.note = noteOf(context).trim();
    this.dialog = new Dialog(context, this, () => this.firstStep());
    this.dialog.select(this.destinations.findIndex((destination) => destination.target === target));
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
    if (context.session.isCurrent(this.ticket) || context.session.phase === "handoff_pending") return;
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
    const toggleNotes = (): void => {
      this.withNotes = !this.withNotes;
    };
    const report = !this.destination && commentOnMissing(this.context, this.ticket.revision);
    return {
      confirm: () => (this.destination ? this.decide(this.destination) : this.goOn()),
      comment: !this.destination && (() => this.writeNote()),
      model: !this.destination && this.hasModels && (() => this.chooseModel()),
      notes: !this.destination && this.facts.notes && toggleNotes,
      missing:
        report &&
        (() => {
          this.context.remove(this);
          return report();
        }),
      ...this.dialog.arrowHandlers(),
    };
  }

  hints(): HintWords {
    return {
      confirm: this.destination ? "confirm" : "go on",
      comment: this.note ? "edit note" : "add a note",
      notes: this.withNotes ? "leave notes out" : "keep notes",
      back: "cancel",
    };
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

  private writeNote(): void {
    const { context, ticket } = this;
    const keep = (text: string): void => {
      this.note = text.trim();
      keepNote(context, ticket.revision, text);
    };
    context.push(
      new FormScreen(context, {
        place: "dialog",
        heading: () => ({ title: "Note with the approval" }),
        about: () => [paragraph(span("quiet", "It goes along with the plan, and wins where the two differ.")), GAP],
        label: "Your note",
        placeholder: "Such as: stop after step 2",
        verb: "save",
        text: noteOf(context),
        keep,
        submit: keep,
      }),
    );
  }

  private async chooseModel(): Promise<void> {
    const chosen = await chooseModel(flowContext(this.context), this.destinations[0]?.model);
    if (!chosen || this.destination) return;
    this.model = chosen;
    this.destinations = this.context.host.destinations(chosen);
  }

  private goOn(): void {
    const destination = this.destinations[this.dialog.index];
    if (!destination || destination.problem) throw new Refusal(destination?.problem);
    if (destination.isDeferred) this.context.finish({ kind: "deferred", target: destination.target });
    // Arrows pass the pause, because a practised person presses one at once. Enter still has to wait.
    else this.startSecondStep(destination, ARROWS);
  }

  private startSecondStep(destination: Destination, passing?: readonly Command[]): void {
    this.destination = destination;
    this.dialog = new Dialog(this.context, this, () => this.secondStep(destination));
    this.context.pauseKeys(passing);
  }

  private decide({ target }: Destination): void {
    const { context } = this;
    if (this.dialog.index !== APPROVE) {
      context.remove(this);
      return;
    }
    context.finish({
      kind: "approved",
      handoff: approve(context, this.ticket, { target, withNotes: this.withNotes, note: this.note, model: this.model }),
    });
  }

  private summary(): Paragraph[] {
    const { identity } = this.facts;
    const { checks, host } = this.context;
    const check = checks.of(this.ticket.revision);
    const pending = host.workspace && !check ? ["The cited files are still being checked."] : [];
    const warnings = [...this.facts.warnings, ...pending, ...fileWarnings(check)];
    return [title(titleOf(this.ticket.revision.text)), paragraph(identity), ...warnings.map(warning), GAP];
  }

  private notes(): Paragraph[] {
    const { notes } = this.facts;
    if (!notes) return [];
    return this.withNotes
      ? [paragraph(`To go along as notes: ${notes.count}`), paragraph(span("quiet", notes.text)), GAP]
      : [paragraph(span("warning", `Left out: ${notes.count} that the model will not see`)), GAP];
  }

  private ownNote(): Paragraph[] {
    return this.note ? [paragraph("Your note: ", span("own", this.note)), GAP] : [];
  }

  private firstStep(): DialogContent {
    const { drops } = this.facts;
    const dropped = drops ? [paragraph("The model is also told:"), paragraph(span("quiet", drops)), GAP] : [];
    const finished = finishedSteps(this.context, this.ticket.revision);
    const text = [
      ...this.summary(),
      ...(finished ? [paragraph(finished), GAP] : []),
      ...this.ownNote(),
      ...dropped,
      ...this.notes(),
    ];
    const choices = this.destinations.map(({ label, model }) => phrase(label, model && span("quiet", `  ${model}`)));
    if (choices.length > 1) return { text, choices };
    const where = this.destinations[0]?.model ? [paragraph(choices)] : [];
    return { text: [...text, ...where, paragraph(span("quiet", "Enter goes on to step 2."))], choices: [] };
  }

  private secondStep({ label, model }: Destination): DialogContent {
    const extras = [this.withNotes && this.facts.notes?.count, this.facts.drops && "what you dropped"].filter(Boolean);
    const notes = `${this.note ? " with your note" : ""}${extras.length > 0 ? `, and ${extras.join(" and ")} as notes` : ""}`;
    const consequence = model
      ? `${label}: ${model} gets exactly this text${notes}, and may then change your files.`
      : `You approve exactly this text${notes}.`;
    return {
      text: [...this.summary(), paragraph(consequence), GAP, ...this.ownNote()],
      choices: [phrase("Cancel"), phrase("Approve")],
    };
  }
}
