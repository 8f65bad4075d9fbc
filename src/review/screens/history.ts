import { plural, sizeOf } from "../../core/plan-text.js";
import { previousOf, type Revision, type Round } from "../../core/state.js";
import { diffTexts } from "../../text/diff/lines.js";
import type { Palette } from "../../text/palette.js";
import { changeCount } from "../changes.js";
import type { Command } from "../commands.js";
import type { DialogContent } from "../parts/dialog.js";
import { memo } from "../parts/memo.js";
import type { Handlers, ScreenContext } from "../screen.js";
import type { Heading } from "../view.js";
import { DiffScreen } from "./diff.js";
import { ListScreen } from "./list.js";
import { ViewerScreen } from "./viewer/viewer.js";

export class HistoryScreen extends ListScreen {
  private readonly round: Round;
  private readonly newestFirst: readonly Revision[];
  private marked: Revision | undefined;
  private readonly describe = memo((palette: Palette) =>
    this.newestFirst.map((revision) =>
      summaryOf(this.round, revision, this.context.host.hasModel ? "model" : "file ", palette),
    ),
  );

  constructor(context: ScreenContext) {
    super(context);
    this.round = context.session.requirePlan().round;
    this.newestFirst = this.round.revisions.toReversed();
  }

  hints(): Partial<Record<Command, string | false>> {
    return { confirm: "view", diff: this.marked ? `compare with ${this.marked.number}` : "diff", next: false };
  }

  protected heading(): Heading {
    return { title: "History", facts: [plural(this.newestFirst.length, "revision")] };
  }

  protected content(): DialogContent {
    const { palette } = this.context;
    const mark = (index: number): string => (this.newestFirst[index] === this.marked ? palette.accent("  marked") : "");
    return { text: "", choices: this.describe(palette).map((line, index) => line + mark(index)) };
  }

  protected actions(): Handlers {
    const { context } = this;
    const revision = this.newestFirst[this.dialog.index] as Revision;
    const other = this.marked && this.marked !== revision ? this.marked : previousOf(this.round, revision);
    const [from, to] = other && other.number > revision.number ? [revision, other] : [other, revision];
    return {
      confirm: () => context.push(new ViewerScreen(context, revision)),
      diff: from && (() => context.push(new DiffScreen(context, from, to))),
      mark: () => {
        this.marked = this.marked === revision ? undefined : revision;
      },
      restore: revision.digest !== context.session.latest?.digest && (() => this.restore(revision)),
    };
  }

  private restore(revision: Revision): void {
    const restored = this.context.session.revise(revision.text, "person");
    this.context.remove(this);
    this.context.say("success", `Restored revision ${revision.number} as revision ${restored.number}.`);
  }
}

function summaryOf(round: Round, revision: Revision, otherAuthor: string, palette: Palette): string {
  const previous = previousOf(round, revision);
  const time = new Date(revision.at).toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
  return [
    `revision ${String(revision.number).padEnd(String(round.revisions.length).length)}`,
    revision.author === "person" ? "you  " : otherAuthor,
    palette.muted(time),
    previous ? changeCount(diffTexts(previous.text, revision.text), palette) : palette.muted(sizeOf(revision.text)),
    ...(revision.kind === "draft" ? ["draft"] : []),
  ].join("  ");
}
