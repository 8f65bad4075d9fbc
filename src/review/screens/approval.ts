import type { HandoffTarget } from "../../core/events.js";
import { titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import type { Ticket } from "../../core/session.js";
import { visible } from "../../text/visible.js";
import { type ApprovalFacts, approvalFacts } from "../approval-facts.js";
import type { Command } from "../commands.js";
import { memoryOnlyFlow } from "../flows/exit.js";
import type { Destination } from "../host.js";
import { Dialog, type DialogContent } from "../parts/dialog.js";
import type { Handlers, Screen, ScreenContext } from "../screen.js";
import type { View } from "../view.js";
import { runFlow } from "./prompter.js";

const CANCEL = 0;
const APPROVE = 1;

export function openApproval(context: ScreenContext, target?: HandoffTarget): void | Promise<void> {
  const ticket = context.session.openApproval();
  if (!context.session.isDurable) return runFlow(context, memoryOnlyFlow);
  context.push(new ApprovalScreen(context, ticket, target));
}

/** Both steps of approval, bound to one ticket. Only an arrow key can select Approve. */
class ApprovalScreen implements Screen {
  private readonly facts: ApprovalFacts;
  private readonly destinations: readonly Destination[];
  private dialog: Dialog;
  /** Set once step 1 is done. */
  private destination: Destination | undefined;
  private withNotes = true;

  constructor(
    private readonly context: ScreenContext,
    private readonly ticket: Ticket,
    target?: HandoffTarget,
  ) {
    this.facts = approvalFacts(context.session.requirePlan().round, ticket.revision);
    this.destinations = context.host.destinations();
    this.dialog = new Dialog(context, () => this.firstStep());
    this.dialog.select(this.destinations.findIndex((destination) => destination.target === target));
  }

  sessionChanged(): void {
    const { context } = this;
    // Approving uses the ticket up too, and that is no reason for a warning.
    if (context.session.isCurrent(this.ticket) || context.session.phase === "handoff_pending") return;
    context.remove(this);
    context.pauseKeys();
    context.say("warning", "The plan or the conversation changed, so the approval was closed.");
  }

  /** Pasted text can end in bytes that look like keys, so a paste starts step 2 over. */
  insert(): void {
    if (this.destination) this.startSecondStep(this.destination);
  }

  wheel(rows: number): void {
    this.dialog.wheel(rows);
  }

  handlers(): Handlers {
    const toggleNotes = (): void => {
      this.withNotes = !this.withNotes;
    };
    return {
      confirm: () => (this.destination ? this.decide(this.destination) : this.goOn()),
      notes: !this.destination && this.facts.notes && toggleNotes,
      ...this.dialog.arrowHandlers(),
    };
  }

  hints(): Partial<Record<Command, string>> {
    return {
      confirm: this.destination ? "confirm" : "go on",
      notes: this.withNotes ? "drop notes" : "keep notes",
      back: "cancel",
    };
  }

  view(): View {
    const step = this.destination ? 2 : 1;
    return {
      screen: "approval",
      step,
      title: "Approve the plan",
      facts: [`Step ${step} of 2`],
      status: this.dialog.status,
      ...this.dialog.view(),
    };
  }

  private goOn(): void {
    const destination = this.destinations[this.dialog.index];
    if (!destination || destination.problem) throw new Refusal(destination?.problem);
    if (destination.isDeferred) this.context.finish({ kind: "deferred", target: destination.target });
    else this.startSecondStep(destination);
  }

  private startSecondStep(destination: Destination): void {
    this.destination = destination;
    this.dialog = new Dialog(this.context, () => this.secondStep(destination), CANCEL);
    this.context.pauseKeys();
  }

  private decide({ target }: Destination): void {
    const { context } = this;
    if (this.dialog.index !== APPROVE) {
      context.remove(this);
      return;
    }
    context.finish({
      kind: "approved",
      handoff: context.session.approve(this.ticket, { target, withNotes: this.withNotes }),
    });
  }

  private summary(): string[] {
    const { palette } = this.context;
    const { identity, warnings } = this.facts;
    return [
      palette.bold(visible(titleOf(this.ticket.revision.text))),
      identity,
      ...warnings.map((warning) => palette.warning(`! ${warning}`)),
      "",
    ];
  }

  private firstStep(): DialogContent {
    const { palette } = this.context;
    const { notes } = this.facts;
    const noteLines = !notes
      ? []
      : this.withNotes
        ? [`To go along as notes: ${notes.count}`, palette.muted(visible(notes.text)), ""]
        : [palette.warning(`Dropped: ${notes.count} that the model will not see`), ""];
    return {
      text: [...this.summary(), ...noteLines].join("\n"),
      choices: this.destinations.map(({ label, model }) => label + (model ? palette.muted(`  ${visible(model)}`) : "")),
    };
  }

  private secondStep({ label, model }: Destination): DialogContent {
    const notes = this.withNotes && this.facts.notes ? `, and ${this.facts.notes.count} as notes` : "";
    const consequence = model
      ? `${label}: ${visible(model)} gets exactly this text${notes}, and may then change your files.`
      : `You approve exactly this text${notes}.`;
    return { text: [...this.summary(), consequence, ""].join("\n"), choices: ["Cancel", "Approve"] };
  }
}
