import { randomUUID } from "node:crypto";
import { lineRange, passageOf } from "../../core/messages.js";
import { type Revision, revisionOf } from "../../core/state.js";
import { outlineOf } from "../../text/markdown/layout.js";
import { phrase } from "../../text/phrase.js";
import { draftFieldOf, type LineRange, type PlacedComment } from "../changes.js";
import { memo } from "../parts/memo.js";
import { quote, title } from "../parts/paragraphs.js";
import type { Reader } from "../parts/reader.js";
import type { Handler, Handlers, HintWords, Screen, ScreenContext } from "../screen.js";
import { FormScreen } from "../screens/form.js";

/** Some lines of a revision. */
export interface Passage extends LineRange {
  readonly revision: Revision;
}

/** A pane that comments can be written in. Its line numbers are its own, and `passageAt` translates them. */
export interface Commentable<Row> {
  readonly screen: Screen;
  readonly reader: Reader<Row>;
  comments(): readonly PlacedComment[];
  passageAt(lines: LineRange): Passage;
}

/** Writing, editing and deleting the comments of one pane. */
export class Commenting<Row> {
  /** The comment whose field is open, and the pane's lines that it is under. */
  private open: { readonly id: string; readonly lines: LineRange } | undefined;
  private undoDeletion: Handler | undefined;
  private readonly without = memo((comments: readonly PlacedComment[], id: string | undefined) =>
    comments.filter(({ comment }) => comment.id !== id),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly pane: Commentable<Row>,
  ) {}

  get fieldOn(): LineRange | undefined {
    return this.open?.lines;
  }

  /** The comments to draw: the open one is in its field. */
  get closed(): readonly PlacedComment[] {
    return this.without(this.pane.comments(), this.open?.id);
  }

  /** Keeps an open field under its passage when the pane's text changes. */
  moveField(follow: (lines: LineRange) => LineRange): void {
    if (this.open) this.open = { ...this.open, lines: follow(this.open.lines) };
  }

  handlers(): Handlers {
    const existing = this.atCursor();
    return {
      comment: () => this.write(existing),
      deleteComment: this.pane.reader.row.comment && existing && (() => this.delete(existing)),
      undo: this.undoDeletion,
    };
  }

  hints(): HintWords {
    return { comment: this.atCursor() ? "edit comment" : "comment", undo: false };
  }

  /** The comment under the cursor, or an unsent one on just this item. A selection always starts a new one. */
  private atCursor(): PlacedComment | undefined {
    const { row, anchor } = this.pane.reader;
    if (anchor) return undefined;
    const isOnItem = ({ state, status, start, end }: PlacedComment): boolean =>
      state !== "sent" && status !== "gone" && start === row.start && end === row.end;
    return row.comment ?? this.pane.comments().find(isOnItem);
  }

  /** A comment that is edited is unsent again. */
  private write(existing: PlacedComment | undefined): void {
    const { context, pane } = this;
    const { session } = context;
    const { round } = session.requirePlan();
    const lines = existing ?? pane.reader.selection;
    // A passage that is gone can only be quoted from the revision that had it.
    const origin = existing?.status === "gone" && revisionOf(round, existing.comment.revision);
    const { revision, start, end } =
      existing && origin ? { ...existing.comment, revision: origin } : pane.passageAt(lines);
    const id = existing?.comment.id ?? randomUUID().slice(0, 8);
    const field = draftFieldOf(id);
    const saved = round.comments.find((comment) => comment.id === id);
    const heading = outlineOf(revision.text).findLast(({ line }) => line <= start)?.title ?? "";
    const comment = { id, revision: revision.number, start, end, heading, text: "", sent: false };
    const keep = (text: string): void => {
      const isWorthKeeping = text.trim() !== "" && text !== saved?.text;
      const draft = isWorthKeeping ? { text, revision: revision.number, lines: { start, end } } : undefined;
      session.dispatch({ type: "drafted", field, draft });
    };

    pane.reader.anchor = undefined;
    this.open = { id, lines };
    context.push(
      new FormScreen(context, {
        place: { within: pane.screen },
        heading: () => ({ title: `Comment on ${lineRange(comment)}`, facts: [phrase(`revision ${revision.number}`)] }),
        about: () => [...(heading ? [title(heading)] : []), quote(passageOf(round, comment))],
        label: "Your comment",
        placeholder: "What should change here?",
        verb: "save",
        text: round.drafts[field]?.text ?? saved?.text ?? "",
        keep,
        submit(text) {
          if (text.trim() !== "") session.dispatch({ type: "commented", comment: { ...comment, text: text.trim() } });
          else if (saved) session.dispatch({ type: "comment_deleted", id });
          keep("");
        },
        leave: () => {
          const { end } = this.fieldOn ?? lines;
          this.open = undefined;
          pane.reader.revealComment(id, end);
        },
      }),
    );
  }

  private delete({ comment: { id } }: PlacedComment): void {
    const { session } = this.context;
    const { round } = session.requirePlan();
    const field = draftFieldOf(id);
    const [comment, draft] = [round.comments.find((each) => each.id === id), round.drafts[field]];
    if (comment) session.dispatch({ type: "comment_deleted", id });
    session.dispatch({ type: "drafted", field });
    this.undoDeletion = () => {
      if (comment) session.dispatch({ type: "commented", comment });
      session.dispatch({ type: "drafted", field, draft });
      this.undoDeletion = undefined;
    };
    this.context.say("success", `Deleted the comment. ${this.context.keyOf("undo")} brings it back.`);
  }
}
