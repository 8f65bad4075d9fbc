import { NOTE_FIELD } from "../../core/drafts.js";
import type { HandoffTarget } from "../../core/events.js";
import type { Ticket } from "../../core/ledger.js";
import { approvalNotes, formatComments, formatDrops } from "../../core/messages.js";
import { plural, titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { type Round, type Thread, unsentComments } from "../../core/state.js";
import { nameOfSteps, numbersOf } from "../../core/step-names.js";
import { span } from "../../text/phrase.js";
import type { Command } from "../kit/commands.js";
import type { Destination, Outcome } from "../kit/host.js";
import { type Paragraph, paragraph, title, warning } from "../kit/paragraphs.js";
import { warningsOn } from "./approval-warnings.js";
import { Coverage } from "./coverage.js";
import type { FlowContext } from "./flow.js";
import { scopeCount, scopeList } from "./scope-words.js";

export const NOT_APPROVED = "Nothing was approved.";

/** Something that the person can do at step 1: a key on the screen, and an entry of the menu over RPC. */
export interface Choice {
  readonly command: Command;
  /** For the footer. */
  readonly hint: string;
  /** For the menu. */
  readonly label: string;
  /** How it stands now. Step 1 shows this. */
  readonly state?: string;
  change(): void | Promise<void>;
}

/** What an approval says and offers, bound to one ticket. The screen and the RPC dialogs only present it. */
export class Approval {
  destinations: readonly Destination[];
  readonly coverage: Coverage;
  private readonly round: Round;
  private note: string;
  private withComments = true;
  private verifies: boolean;
  /** The model that the person chose instead of the default. */
  private model: string | undefined;

  /** `through` is the last step to build, unless all are. */
  constructor(
    private readonly context: FlowContext,
    readonly ticket: Ticket,
    through?: number,
  ) {
    const { session, host } = context;
    this.round = session.requirePlan().round;
    this.destinations = host.destinations();
    this.note = this.round.drafts[NOTE_FIELD]?.text ?? "";
    this.verifies = host.verifiesByDefault === true;
    this.coverage = new Coverage(context, ticket.revision.text, this.notes, through);
  }

  /** Set while the scope is being read. Wait for it before `approve`. */
  get reading(): Promise<void> | undefined {
    return this.coverage.reading;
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

  /** An RPC client may choose by position, so a new choice goes last. */
  choices(): Choice[] {
    const { host, prompter } = this.context;
    const { coverage, commands, withComments, verifies } = this;
    const models = host.models?.() ?? [];
    const comments = unsentComments(this.round).length;
    const note = this.note.trim();
    const choices: (Choice | false | undefined)[] = [
      {
        command: "comment",
        hint: "note",
        label: note ? "Edit your note" : "Add a note",
        state: note && `Your note: ${note}`,
        change: () => prompter.askNote(this.note, (text) => this.keepNote(text)),
      },
      models.length > 1 && {
        command: "model",
        hint: "model",
        label: "Choose another model",
        change: () => this.chooseModel(models),
      },
      host.followsWork &&
        coverage.left.length > 1 && {
          command: "extent",
          hint: "how far",
          label: "Choose how far to build",
          state: `Build ${coverage.part}`,
          change: () => coverage.chooseExtent(),
        },
      commands.length > 0 && {
        command: "verify",
        hint: "verify",
        label: verifies ? "Verify only when I ask" : "Verify when the model stops",
        state: `Verify ${verifies ? "when the model stops" : "only when you ask"}: ${commands.length > 2 ? plural(commands.length, "command") : commands.join(" · ")}`,
        change: () => {
          this.verifies = !verifies;
        },
      },
      comments > 0 && {
        command: "toggle",
        hint: "comments",
        label: withComments ? "Leave your comments out" : "Send your comments along",
        state: withComments ? `Send ${plural(comments, "comment")} along` : `Leave ${plural(comments, "comment")} out`,
        change: () => {
          this.withComments = !withComments;
        },
      },
      {
        command: "outline",
        hint: "list",
        label: "List the steps, files and commands",
        change: () => prompter.showList("What the approval covers", scopeList(coverage.scope)),
      },
    ];
    return choices.filter((choice) => typeof choice === "object");
  }

  /** What step 1 says above the choices. */
  summary(moreWarnings: readonly string[]): Paragraph[] {
    const { revision } = this.ticket;
    const warnings = [...warningsOn(this.round, revision), ...moreWarnings];
    const { scope, finished, left, part } = this.coverage;
    const { isPlanning, implementation } = this.context.session;
    const earlier = isPlanning ? implementation : undefined;
    const progress = [
      finished.length > 0 && `Steps that stay finished: ${numbersOf(finished, "–")}.`,
      earlier?.through !== undefined && `Your last approval went through ${nameOfSteps(earlier, earlier.through)}.`,
      left.length === 1 && scope.steps.length > 1 && `This approves ${part}.`,
    ].filter(Boolean);
    return [
      title(titleOf(revision.text)),
      paragraph(`Revision ${revision.number} · ${scopeCount(scope)}`),
      ...(progress.length > 0 ? [paragraph(progress.join(" "))] : []),
      ...warnings.map(warning),
    ];
  }

  /** What the model gets besides the plan and the note, in its very words. */
  enclosures(): Paragraph[] {
    const text = [formatDrops(this.round), formatComments(this.round, this.comments)].filter(Boolean).join("\n\n");
    return text ? [paragraph("The model is also told:"), paragraph(span("quiet", text))] : [];
  }

  /** Ends step 1. */
  settle(): void {
    this.coverage.include(this.notes);
  }

  secondStep({ label, model, consequence }: Destination): Paragraph[] {
    const { coverage, comments } = this;
    const question = this.context.host.followsWork ? `Build ${coverage.part}?` : "Approve the plan?";
    const follows = consequence ?? (model && `${label}: ${model} may then change your files.`);
    const lines = [
      follows,
      this.note.trim() && `Your note: ${this.note.trim()}`,
      comments.length > 0 && `With ${plural(comments.length, "comment")}.`,
      this.isVerifying && "Runs when the model stops; a failure goes back up to 3 times:",
    ];
    return [title(question), ...lines.flatMap((line) => (line ? paragraph(line) : []))];
  }

  /** Step 2 ends with these. */
  get commandsToRun(): string[] {
    return this.verifies ? this.commands : [];
  }

  approve({ target, mode }: Destination): Outcome {
    const { session, host } = this.context;
    const handoff = session.approve(this.ticket, {
      target,
      withNotes: this.withComments,
      note: this.note,
      model: this.model,
      scope: this.coverage.scope,
      through: this.coverage.through,
      verifies: this.isVerifying,
      isPlanKnown: host.isPlanKnown,
      asksForProgress: host.asksForProgress,
    });
    return { kind: "approved", handoff, mode };
  }

  private get comments(): Thread[] {
    return this.withComments ? unsentComments(this.round) : [];
  }

  private get commands(): string[] {
    return this.context.host.followsWork ? this.coverage.commands : [];
  }

  private get isVerifying(): boolean {
    return this.commandsToRun.length > 0;
  }

  private get notes(): string {
    return approvalNotes(this.round, this.comments, this.note);
  }

  /** The note is stored as it is typed, so cancelling does not lose it. */
  private keepNote(text: string): void {
    const { session } = this.context;
    this.note = text;
    if ((session.work ?? session).round?.id !== this.round.id) return;
    const draft = text.trim() ? { text, revision: this.ticket.revision.number } : undefined;
    session.dispatch({ type: "drafted", field: NOTE_FIELD, draft });
  }

  private async chooseModel(models: readonly string[]): Promise<void> {
    const chosen = await this.context.prompter.choose({
      title: "Implementation model",
      text: "Pi switches to it when you approve, and stays on it.",
      options: Object.fromEntries(models.map((model) => [model, model])),
      startOn: this.destinations[0]?.model,
    });
    this.model = chosen ?? this.model;
    this.destinations = this.context.host.destinations(this.model);
  }
}
