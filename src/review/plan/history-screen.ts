import { plural } from "../../core/plan-text.js";
import { previousOf, type Revision, type Round } from "../../core/state.js";
import { diffTexts } from "../../text/diff/lines.js";
import { joined, type Phrase, phrase, span } from "../../text/phrase.js";
import { changeCount } from "../comments/placing.js";
import { RevisionDiffScreen } from "../diff/revision-diff-screen.js";
import type { DialogContent } from "../kit/dialog.js";
import { type Heading, ListScreen } from "../kit/list-screen.js";
import { memo } from "../kit/memo.js";
import type { Handlers, HintWords, ScreenContext } from "../kit/screen.js";
import { ViewerScreen } from "./viewer-screen.js";

export class HistoryScreen extends ListScreen {
  private round: Round;
  private marked: Revision | undefined;
  private readonly describe = memo((revisions: Round["revisions"]) => {
    const otherAuthor = this.context.host.hasModel ? "model" : "file ";
    return revisions.map((revision) => summaryOf(this.round, revision, otherAuthor)).reverse();
  });

  constructor(
    context: ScreenContext,
    private readonly isReadOnly = false,
  ) {
    super(context, "second");
    this.round = context.session.requirePlan().round;
  }

  /** A row can wrap once on a narrow screen. */
  get mostRows(): number {
    return 2 * this.round.revisions.length;
  }

  /** A new revision goes on top, and the selection stays on the one that it was on. */
  sessionChanged(): void {
    const before = this.round.revisions.length;
    if (!this.isReadOnly) this.round = this.context.session.round ?? this.round;
    this.dialog.select(this.dialog.index + this.round.revisions.length - before);
  }

  hints(): HintWords {
    return { confirm: "view", diff: this.marked ? `compare with ${this.marked.number}` : "diff", next: false };
  }

  protected heading(): Heading {
    return { title: "History", facts: [phrase(plural(this.round.revisions.length, "revision"))] };
  }

  protected content(): DialogContent {
    const choices = this.describe(this.round.revisions).map((line, index) =>
      this.revisionAt(index).number === this.marked?.number ? phrase(line, span("accent", "  selected")) : line,
    );
    return { text: [], choices };
  }

  /** The first click only selects, as there are several things to do with a revision. */
  protected override clickCommand(wasSelected: boolean): "confirm" | undefined {
    return wasSelected ? "confirm" : undefined;
  }

  protected actions(): Handlers {
    const { context, marked } = this;
    const revision = this.revisionAt(this.dialog.index);
    const isMarked = marked?.number === revision.number;
    const other = marked && !isMarked ? marked : previousOf(this.round, revision);
    const [from, to] = other && other.number > revision.number ? [revision, other] : [other, revision];
    return {
      confirm: () => context.push(new ViewerScreen(context, revision)),
      diff: from && (() => context.push(new RevisionDiffScreen(context, from, to, !this.isReadOnly))),
      mark: () => {
        this.marked = isMarked ? undefined : revision;
      },
      ...(!this.isReadOnly && {
        restore: revision.digest !== context.session.latest?.digest && (() => this.restore(revision)),
      }),
    };
  }

  private revisionAt(index: number): Revision {
    return this.round.revisions.at(-1 - index) as Revision;
  }

  private restore(revision: Revision): void {
    const restored = this.context.session.revise(revision.text, "person");
    this.context.remove(this);
    this.context.say("success", `Restored revision ${revision.number} as revision ${restored.number}.`);
  }
}

function summaryOf(round: Round, revision: Revision, otherAuthor: string): Phrase {
  const previous = previousOf(round, revision);
  const time = new Date(revision.at).toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
  const facts = [
    `revision ${String(revision.number).padEnd(String(round.revisions.length).length)}`,
    revision.author === "person" ? "you  " : otherAuthor,
    span("quiet", time),
    previous
      ? changeCount(diffTexts(previous.text, revision.text))
      : span("quiet", plural(revision.text.split("\n").length, "line")),
    revision.kind === "draft" && "draft",
  ];
  return joined(facts, "  ");
}
