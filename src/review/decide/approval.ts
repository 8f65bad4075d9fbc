import { FEEDBACK_FIELD, NOTE_FIELD } from "../../core/drafts.js";
import type { HandoffTarget } from "../../core/events.js";
import { carriedSteps, isFinished, numbersOf } from "../../core/implementation.js";
import type { Ticket } from "../../core/ledger.js";
import { formatComments, formatDrops } from "../../core/messages.js";
import { plural, shortDigest, sizeOf, titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { type Revision, type Round, unsentComments } from "../../core/state.js";
import { hasNewReply, openThreads } from "../../core/threads.js";
import { span } from "../../text/phrase.js";
import { stepsOf } from "../../text/plan/steps.js";
import type { Command } from "../kit/commands.js";
import type { Destination, Outcome } from "../kit/host.js";
import { GAP, type Paragraph, paragraph, title, warning } from "../kit/paragraphs.js";
import type { FlowContext } from "./flow.js";

export const NOT_APPROVED = "Nothing was approved.";
export const MOVED_ON = "The conversation has moved on since this revision.";

/** Something that the person can change at step 1: a key on the screen, and an entry of the menu over RPC. */
export interface Choice {
  readonly command: Command;
  /** For the footer. */
  readonly hint: string;
  /** For the menu. */
  readonly label: string;
  /** The menu goes on to step 2 after it. */
  readonly goesOn?: boolean;
  change(): void | Promise<void>;
}

/** How a revision is named wherever a person agrees to something about it. */
export function identityOf({ number, digest, text }: Revision): string {
  return `revision ${number} · ${shortDigest(digest)} · ${sizeOf(text)}`;
}

/** What an approval says and offers, bound to one ticket. The screen and the RPC dialogs only present it. */
export class Approval {
  destinations: readonly Destination[];
  private readonly round: Round;
  private withComments = true;
  private note: string;
  /** The model that the person chose instead of the default. */
  private model: string | undefined;

  constructor(
    private readonly context: FlowContext,
    readonly ticket: Ticket,
  ) {
    this.round = context.session.requirePlan().round;
    this.destinations = context.host.destinations();
    this.note = this.round.drafts[NOTE_FIELD]?.text ?? "";
  }

  indexOf(target: HandoffTarget | undefined): number {
    return this.destinations.findIndex((destination) => destination.target === target);
  }

  /** Throws unless the plan can go there. */
  destination(index: number): Destination {
    const destination = this.destinations[index];
    if (!destination || destination.problem) throw new Refusal(destination?.problem);
    return destination;
  }

  choices(): Choice[] {
    const models = this.context.host.models?.() ?? [];
    const choices: (Choice | false)[] = [
      unsentComments(this.round).length > 0 && {
        command: "toggle",
        hint: this.withComments ? "leave notes out" : "keep notes",
        label: "Continue without the notes",
        goesOn: true,
        change: () => {
          this.withComments = !this.withComments;
        },
      },
      {
        command: "comment",
        hint: this.note.trim() ? "edit note" : "add a note",
        label: this.note.trim() ? "Edit your note" : "Add a note",
        change: () => this.context.prompter.askNote(this.note, (text) => this.keepNote(text)),
      },
      models.length > 1 && {
        command: "model",
        hint: "model",
        label: "Choose another model",
        change: () => this.chooseModel(models),
      },
    ];
    return choices.filter((choice) => choice !== false);
  }

  firstStep(fileWarnings: readonly string[]): Paragraph[] {
    const { implementation } = this.context.session;
    const finished = implementation ? carriedSteps(this.steps(), implementation).filter(isFinished) : [];
    const drops = formatDrops(this.round);
    return [
      ...this.summary(fileWarnings),
      ...(finished.length > 0 ? [paragraph(`Steps that stay finished: ${numbersOf(finished)}.`), GAP] : []),
      ...this.ownNote(),
      ...(drops ? [paragraph("The model is also told:"), paragraph(span("quiet", drops)), GAP] : []),
      ...this.comments(),
    ];
  }

  secondStep({ label, model }: Destination, fileWarnings: readonly string[]): Paragraph[] {
    const count = this.withComments ? unsentComments(this.round).length : 0;
    const extras = [count && plural(count, "comment"), formatDrops(this.round) && "what you dropped"].filter(Boolean);
    const notes = `${this.note.trim() ? " with your note" : ""}${extras.length > 0 ? `, and ${extras.join(" and ")} as notes` : ""}`;
    const consequence = model
      ? `${label}: ${model} gets exactly this text${notes}, and may then change your files.`
      : `You approve exactly this text${notes}.`;
    return [...this.summary(fileWarnings), paragraph(consequence), GAP, ...this.ownNote()];
  }

  approve({ target }: Destination): Outcome {
    const { session, host } = this.context;
    const handoff = session.approve(this.ticket, {
      target,
      withNotes: this.withComments,
      note: this.note,
      model: this.model,
      steps: this.steps(),
      asksForProgress: host.asksForProgress,
    });
    return { kind: "approved", handoff };
  }

  private steps(): { number: number; title: string }[] {
    return stepsOf(this.ticket.revision.text).map(({ number, title }) => ({ number, title }));
  }

  /** The note is a draft of the round, so cancelling does not lose it. */
  private keepNote(text: string): void {
    const { session } = this.context;
    this.note = text;
    if (session.round?.id !== this.round.id) return;
    const draft = text.trim() ? { text, revision: this.ticket.revision.number } : undefined;
    session.dispatch({ type: "drafted", field: NOTE_FIELD, draft });
  }

  private async chooseModel(models: readonly string[]): Promise<void> {
    const chosen = await this.context.prompter.choose({
      title: "Implementation model",
      text: "Pi switches to it at the handoff, and stays on it.",
      options: Object.fromEntries(models.map((model) => [model, model])),
      startOn: this.destinations[0]?.model,
    });
    this.model = chosen ?? this.model;
    this.destinations = this.context.host.destinations(this.model);
  }

  private summary(fileWarnings: readonly string[]): Paragraph[] {
    const { revision } = this.ticket;
    const warnings = [...warningsOn(this.round, revision), ...fileWarnings];
    return [title(titleOf(revision.text)), paragraph(identityOf(revision)), ...warnings.map(warning), GAP];
  }

  private ownNote(): Paragraph[] {
    return this.note.trim() ? [paragraph("Your note: ", span("own", this.note.trim())), GAP] : [];
  }

  private comments(): Paragraph[] {
    const comments = unsentComments(this.round);
    if (comments.length === 0) return [];
    const count = plural(comments.length, "comment");
    if (!this.withComments) return [paragraph(span("warning", `Left out: ${count} that the model will not see`)), GAP];
    const text = formatComments(this.round, comments);
    return [paragraph(`To go along as notes: ${count}`), paragraph(span("quiet", text)), GAP];
  }
}

function warningsOn(round: Round, revision: Revision): string[] {
  const unfinished = Object.keys(round.drafts).filter((field) => field !== NOTE_FIELD);
  const open = openThreads(round);
  const unread = open.filter(hasNewReply).length;
  const warnings = [
    revision.kind === "draft" && "This is a draft: the model has not called it complete.",
    round.movedOn && MOVED_ON,
    open.length > 0 &&
      `${plural(open.length, "thread")} ${open.length === 1 ? "is" : "are"} open${unread > 0 ? `, ${unread} with a reply that you have not visited` : ""}.`,
    unfinished.includes(FEEDBACK_FIELD) && "Your unsent feedback text is not included.",
    unfinished.some((field) => field !== FEEDBACK_FIELD) && "Your unsaved edit or comment is not included.",
  ];
  return warnings.filter((each) => each !== false);
}
