import { type Revision, revisionOf } from "../../core/state.js";
import { diffTexts, type TextDiff } from "../../text/diff/lines.js";
import { phrase } from "../../text/phrase.js";
import type { Passage } from "../comments/commenting.js";
import { copyMarkdown } from "../comments/copy.js";
import { openFeedback } from "../comments/feedback-form.js";
import { changeCount } from "../comments/placing.js";
import type { ScreenView } from "../kit/content.js";
import { memo } from "../kit/memo.js";
import type { LineRange, PlacedComment } from "../kit/page.js";
import type { Handler, Handlers, HintWords, ScreenContext } from "../kit/screen.js";
import { passageIn, placeOnDiff } from "./diff-page.js";

import { DiffScreen } from "./diff-screen.js";

/** The exact difference between two revisions. */
export class RevisionDiffScreen extends DiffScreen {
  readonly place = "main";
  private readonly opened = this.context.session.requirePlan().round;
  private readonly diffOf = memo(diffTexts);
  private readonly placed = memo(placeOnDiff);

  constructor(
    context: ScreenContext,
    private from: Revision,
    private readonly to: Revision,
    private readonly takesComments: boolean,
  ) {
    super(context, false);
  }

  protected commands(): Handlers {
    const { context, reader } = this;
    const takesComments = this.takesComments && this.layout.changes.length > 0;
    return {
      ...this.changeHandlers,
      ...(takesComments && { ...this.commenting.handlers(), feedback: () => openFeedback(context) }),
      split: () => {
        this.wantsSplit = !this.isSplit;
      },
      olderBase: this.rebase(-1),
      newerBase: this.rebase(1),
      copy:
        context.host.copy &&
        (() => {
          const passage = reader.anchor && this.passageAt(reader.selection);
          reader.anchor = undefined;
          return copyMarkdown(context, passage?.revision ?? this.to, passage);
        }),
    };
  }

  protected words(): HintWords {
    return { ...this.commenting.hints(), split: this.isSplit ? "unified" : "side by side" };
  }

  protected shows(): ScreenView {
    const { diff } = this;
    const { changes } = this.layout;
    const passed = changes.findLastIndex((block) => block <= this.reader.cursor.block) + 1;
    return {
      title: "Changes",
      facts: [
        phrase(`revision ${this.from.number} → ${this.to.number}`),
        changeCount(diff),
        ...(diff.simplified ? [phrase("simplified")] : []),
        ...(changes.length > 0 ? [phrase(`change ${Math.max(1, passed)}/${changes.length}`)] : []),
      ],
      content: this.content,
    };
  }

  protected get diff(): TextDiff {
    return this.diffOf(this.from.text, this.to.text);
  }

  protected comments(): readonly PlacedComment[] {
    return this.placed(this.context.session.round ?? this.opened, this.from, this.to, this.layout);
  }

  protected passageAt({ start, end }: LineRange): Passage {
    const { page } = this.reader;
    return passageIn(this.layout, page.positionOf(start).block, page.positionOf(end).block, this.from, this.to);
  }

  private rebase(direction: 1 | -1): Handler | undefined {
    const next = this.from.number + direction;
    const from = revisionOf(
      this.context.session.handedOff?.round ?? this.context.session.round,
      next === this.to.number ? next + direction : next,
    );
    return (
      from &&
      (() => {
        this.from = from;
        this.reader.startAt(0);
      })
    );
  }
}
