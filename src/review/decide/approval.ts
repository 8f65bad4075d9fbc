import { NOTE_FIELD } from "../../core/drafts.js";
import type { HandoffTarget } from "../../core/events.js";
import { numbersOf } from "../../core/implementation.js";
import type { Ticket } from "../../core/ledger.js";
import { approvalNotes, formatComments, formatDrops } from "../../core/messages.js";
import { plural, titleOf } from "../../core/plan-text.js";
import { carriedSteps, isFinished } from "../../core/progress.js";
import { Refusal } from "../../core/refusal.js";
import type { Scope, ScopeStep } from "../../core/scope.js";
import { type Round, unsentComments } from "../../core/state.js";
import { span } from "../../text/phrase.js";
import { readScope, scopeOf } from "../../work/scope/read-scope.js";
import type { Command } from "../kit/commands.js";
import type { Destination, Outcome } from "../kit/host.js";
import { type Paragraph, paragraph, quote, title, warning } from "../kit/paragraphs.js";
import { warningsOn } from "./approval-warnings.js";
import type { FlowContext } from "./flow.js";
import { commandsThrough, endings, partOf, scopeCount, scopeList } from "./scope-words.js";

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
  /** Set while the scope's paths are looked up in the workspace. Wait for it before `approve`. */
  reading: Promise<void> | undefined;
  private scope: Scope;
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
    private through?: number,
  ) {
    const { session, host } = context;
    this.round = session.requirePlan().round;
    this.destinations = host.destinations();
    this.note = this.round.drafts[NOTE_FIELD]?.text ?? "";
    this.verifies = session.work?.verifies || host.verifiesByDefault === true;
    this.scope = this.read();
    const { left } = this;
    if (session.work && left.length === 0) throw new Refusal("No step is left to approve.");
    if (through !== undefined && !left.some(({ number }) => number === through)) {
      throw new Refusal(`There is no step ${through} to approve. Steps left: ${numbersOf(left, "–") || "none"}.`);
    }
    if (through === left.at(-1)?.number) this.through = undefined;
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
    const { scope, left, commands, withComments, verifies } = this;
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
        left.length > 1 && {
          command: "extent",
          hint: "how far",
          label: "Choose how far to build",
          state: `Build ${partOf(scope, left, this.through)}${this.through === undefined ? "" : ", then stop"}`,
          change: () => this.chooseExtent(),
        },
      commands.length > 0 && {
        command: "verify",
        hint: "verify",
        label: verifies ? "Verify only when I ask" : "Verify when the model stops",
        state: `Verify ${verifies ? "when the model stops" : "only when you ask"}: ${commands.join(" · ")}`,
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
        change: () => prompter.showList("What the approval covers", scopeList(scope)),
      },
    ];
    return choices.filter((choice) => typeof choice === "object");
  }

  /** What step 1 says above the choices. */
  summary(moreWarnings: readonly string[]): Paragraph[] {
    const { revision } = this.ticket;
    const warnings = [...warningsOn(this.round, revision), ...moreWarnings];
    const finished = this.finished();
    return [
      title(titleOf(revision.text)),
      paragraph(`Revision ${revision.number} · ${scopeCount(this.scope)}`),
      ...(finished.length > 0 ? [paragraph(`Steps that stay finished: ${numbersOf(finished, "–")}`)] : []),
      ...warnings.map(warning),
    ];
  }

  /** What the model gets besides the plan and the note, in its very words. */
  enclosures(): Paragraph[] {
    const text = [formatDrops(this.round), formatComments(this.round, this.comments)].filter(Boolean).join("\n\n");
    return text ? [paragraph("The model is also told:"), paragraph(span("quiet", text))] : [];
  }

  secondStep({ label, model, consequence }: Destination): Paragraph[] {
    const { scope, left, through, comments } = this;
    const part = this.context.host.followsWork ? `Build ${partOf(scope, left, through)}` : "Approve the plan";
    const follows = consequence ?? (model && `${label}: ${model} may then change your files.`);
    const lines = [
      follows,
      this.note.trim() && `Your note: ${this.note.trim()}`,
      comments.length > 0 && `With ${plural(comments.length, "comment")}.`,
      this.isVerifying && "When the model stops, this runs, and a failure goes back up to three times:",
    ];
    return [
      title(`${part}${through === undefined ? "" : ", then stop"}?`),
      ...lines.flatMap((line) => (line ? paragraph(line) : [])),
      ...(this.isVerifying ? this.commands.map(quote) : []),
    ];
  }

  approve({ target, mode }: Destination): Outcome {
    const { session, host } = this.context;
    const handoff = session.approve(this.ticket, {
      target,
      withNotes: this.withComments,
      note: this.note,
      model: this.model,
      scope: this.scope,
      through: this.through,
      verifies: this.isVerifying,
      isPlanKnown: host.isPlanKnown,
      asksForProgress: host.asksForProgress,
    });
    return { kind: "approved", handoff, mode };
  }

  private get comments(): ReturnType<typeof unsentComments> {
    return this.withComments ? unsentComments(this.round) : [];
  }

  private get commands(): string[] {
    return this.context.host.followsWork ? commandsThrough(this.scope, this.through) : [];
  }

  private get isVerifying(): boolean {
    return this.verifies && this.commands.length > 0;
  }

  private get left(): ScopeStep[] {
    const finished = new Set(this.finished().map(({ number }) => number));
    return this.scope.steps.filter(({ number }) => !finished.has(number));
  }

  private finished(): { number: number }[] {
    return carriedSteps(this.scope.steps, this.context.session.implementation ?? this.round.carried).filter(isFinished);
  }

  /** Gives what the text alone says, and replaces it once the workspace has been asked. A further part keeps its scope. */
  private read(): Scope {
    const { session, host } = this.context;
    if (session.work?.scope) return session.work.scope;
    const { text } = this.ticket.revision;
    const options = {
      notes: approvalNotes(this.round, this.comments, this.note),
      planPath: host.planPath ?? this.round.path,
    };
    const reading =
      host.workspace &&
      readScope(text, { ...options, workspace: host.workspace }).then((scope) => {
        if (this.reading !== reading) return;
        this.scope = scope;
        this.reading = undefined;
      });
    this.reading = reading;
    return scopeOf(text, options);
  }

  /** Files that the note or a comment names are in scope too, so it is read again when step 1 ends. */
  settle(): void {
    if (this.note.trim() || unsentComments(this.round).length > 0) this.scope = this.read();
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

  private async chooseExtent(): Promise<void> {
    const parts = endings(this.scope, this.left);
    const chosen = await this.context.prompter.choose<string>({
      title: "How far to build",
      text: "The model stops there. You review that part, and then approve more.",
      options: { all: "Everything", ...Object.fromEntries(parts.map(([step, label]) => [`step ${step}`, label])) },
      startOn: `step ${this.through}`,
    });
    if (chosen) this.through = parts.find(([step]) => chosen === `step ${step}`)?.[0];
  }
}
