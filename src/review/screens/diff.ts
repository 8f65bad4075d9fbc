import { type Revision, revisionOf } from "../../core/state.js";
import { type DiffLayout, diffLayout } from "../../text/diff/layout.js";
import { diffTexts } from "../../text/diff/lines.js";
import { compare, step } from "../../text/viewport.js";
import { changeCount } from "../changes.js";
import type { Command } from "../commands.js";
import { memo } from "../parts/memo.js";
import { Pager } from "../parts/pager.js";
import type { Handler, Handlers, Screen, ScreenContext } from "../screen.js";
import type { View } from "../view.js";
import { HelpScreen } from "./help.js";

const SPLIT_FROM_COLUMNS = 140;
const ROWS_ABOVE_A_CHANGE = 4;

export class DiffScreen implements Screen {
  /** Until the person chooses, the width decides. */
  private wantsSplit: boolean | undefined;
  private readonly diffOf = memo(diffTexts);
  private readonly layOut = memo(diffLayout);
  private readonly pager = new Pager(
    () => this.layout,
    () => this.context.height,
  );

  constructor(
    private readonly context: ScreenContext,
    private from: Revision,
    private readonly to: Revision,
  ) {}

  wheel(rows: number): void {
    this.pager.scroll(rows);
  }

  handlers(): Handlers {
    const { context, pager } = this;
    return {
      nextChange: pager.hasMore && (() => this.goToChange(1)),
      previousChange: () => this.goToChange(-1),
      split: () => {
        const share = pager.top.block / this.layout.count;
        this.wantsSplit = !this.isSplit;
        pager.goTo({ block: Math.floor(share * this.layout.count), row: 0 });
      },
      olderBase: this.rebase(-1),
      newerBase: this.rebase(1),
      ...pager.handlers(),
      help: () => context.push(new HelpScreen(context)),
    };
  }

  hints(): Partial<Record<Command, string>> {
    return { nextChange: "next change", split: this.isSplit ? "unified" : "side by side" };
  }

  view(): View {
    const diff = this.diffOf(this.from.text, this.to.text);
    return {
      screen: "diff",
      title: "Changes",
      facts: [
        `revision ${this.from.number} → ${this.to.number}`,
        changeCount(diff, this.context.palette),
        ...(diff.simplified ? ["simplified"] : []),
        this.pager.place,
      ],
      rows: this.pager.rows().map(({ text }) => text),
    };
  }

  private get isSplit(): boolean {
    return this.wantsSplit ?? this.context.width >= SPLIT_FROM_COLUMNS;
  }

  private get layout(): DiffLayout {
    const { width, palette } = this.context;
    return this.layOut(
      this.diffOf(this.from.text, this.to.text),
      width - 2,
      palette,
      this.isSplit ? "split" : "unified",
    );
  }

  private goToChange(direction: 1 | -1): void {
    const { layout, pager } = this;
    const { top } = pager;
    const above = Math.min(ROWS_ABOVE_A_CHANGE, Math.floor(this.context.height / 3));
    const ahead = layout.changes.filter((block) => (block - top.block) * direction > -above);
    for (const block of direction === 1 ? ahead : ahead.reverse()) {
      const target = step(layout, { block, row: 0 }, -above);
      if (compare(target, top) * direction <= 0) continue;
      pager.goTo(target);
      return;
    }
  }

  private rebase(direction: 1 | -1): Handler | undefined {
    const next = this.from.number + direction;
    const from = revisionOf(this.context.session.round, next === this.to.number ? next + direction : next);
    return (
      from &&
      (() => {
        this.from = from;
        this.pager.goTo({ block: 0, row: 0 });
      })
    );
  }
}
