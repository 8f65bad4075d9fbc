import { Refusal } from "../../core/refusal.js";
import { type Revision, type Round, revisionOf } from "../../core/state.js";
import { blocksOf, linesIn } from "../../text/diff/blocks.js";
import { digitsOf } from "../../text/diff/layout.js";
import { type DiffLine, diffTexts, numberOf, type TextDiff } from "../../text/diff/lines.js";
import { runsOf } from "../../text/diff/runs.js";
import { phrase } from "../../text/phrase.js";
import type { Passage } from "../comments/commenting.js";
import { copying } from "../comments/copy.js";
import { openFeedback } from "../comments/feedback-form.js";
import { changeCount, placeComments } from "../comments/placing.js";
import type { ScreenView } from "../kit/content.js";
import { memo } from "../kit/memo.js";
import type { LineRange, PlacedComment } from "../kit/page.js";
import type { Handler, Handlers, ScreenContext } from "../kit/screen.js";
import { type DiffFile, indexOf } from "./diff-file.js";
import { DiffScreen } from "./diff-screen.js";

/** The exact difference between two revisions. */
export class RevisionDiffScreen extends DiffScreen {
  private readonly openedRound = this.context.session.requirePlan().round;
  private readonly diffOf = memo(diffTexts);
  private readonly filesOf = memo((round: Round, from: Revision, diff: TextDiff): DiffFile[] => [
    { key: "plan", diff, comments: placeOnDiff(round, from, this.to, diff) },
  ]);

  constructor(
    context: ScreenContext,
    private from: Revision,
    private readonly to: Revision,
    private readonly takesComments: boolean,
  ) {
    super(context, false);
  }

  protected get files(): readonly DiffFile[] {
    return this.filesOf(this.context.session.round ?? this.openedRound, this.from, this.diff);
  }

  protected commands(): Handlers {
    const { context, reader } = this;
    const hasChanges = runsOf(this.diff).length > 0;
    const { nextChange, previousChange, split, confirm } = this.moves;
    return {
      ...(hasChanges ? { nextChange, previousChange } : { select: false }),
      ...(this.takesComments && hasChanges && { ...this.commenting.handlers(), feedback: () => openFeedback(context) }),
      split,
      olderBase: this.rebase(-1),
      newerBase: this.rebase(1),
      copy: copying(context, reader, this.to, (lines) => this.passageAt(lines)),
      confirm: hasChanges && confirm,
    };
  }

  protected shows(): ScreenView {
    const { diff } = this;
    const runs = runsOf(diff);
    const here = indexOf(diff, this.reader.row.start);
    const passed = runs.findLastIndex(({ from }) => from <= here) + 1;
    return {
      title: "Changes",
      facts: [
        phrase(`revision ${this.from.number} → ${this.to.number}`),
        changeCount(diff),
        ...(diff.simplified ? [phrase("simplified")] : []),
        ...(runs.length > 0 ? [phrase(`change ${Math.max(1, passed)}/${runs.length}`)] : []),
      ],
      content: this.contentWith(digitsOf(diff)),
    };
  }

  /** The lines of the new text, or of the old one when all of them were removed. */
  protected passageAt(range: LineRange): Passage {
    const lines = this.linesAt(range);
    const kept = lines.filter(({ kind }) => kind !== "removed").map(({ newLine }) => newLine);
    const numbers = kept.length > 0 ? kept : lines.map(({ oldLine }) => oldLine);
    const [start, end] = [numbers[0], numbers.at(-1)];
    if (start === undefined || end === undefined) throw new Refusal("There is no line here.");
    return { revision: kept.length > 0 ? this.to : this.from, start, end };
  }

  private get diff(): TextDiff {
    return this.diffOf(this.from.text, this.to.text);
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

/** The open comments on lines that the diff shows. One on removed text stands under that text. */
function placeOnDiff(round: Round, from: Revision, to: Revision, diff: TextDiff): PlacedComment[] {
  const shown = blocksOf(diff).blocks.flatMap(linesIn);
  const on = (placed: PlacedComment, covers: (line: DiffLine) => boolean): PlacedComment[] => {
    const numbers = shown.filter(covers).map(numberOf);
    const [start, end] = [numbers[0], numbers.at(-1)];
    return start === undefined || end === undefined ? [] : [{ ...placed, start, end }];
  };
  const within = ({ start, end }: LineRange, line: number): boolean => line >= start && line <= end;

  const onOld = placeComments(round, from)
    .filter(({ comment }) => comment.revision === from.number)
    .flatMap((placed) => on(placed, ({ kind, oldLine }) => kind === "removed" && within(placed, oldLine)));
  const onNew = placeComments(round, to)
    .filter(({ comment, status }) => status !== "gone" && !onOld.some((old) => old.comment.id === comment.id))
    .flatMap((placed) => on(placed, ({ kind, newLine }) => kind !== "removed" && within(placed, newLine)));
  return [...onOld, ...onNew].filter(({ thread }) => !thread?.isResolved);
}
