import { answerFieldOf, draftFieldOf } from "../../core/drafts.js";
import { revisionOf, type Thread } from "../../core/state.js";
import { FormScreen } from "../kit/form-screen.js";
import { memo } from "../kit/memo.js";
import type { PlacedComment } from "../kit/page.js";
import type { Reader } from "../kit/reader.js";
import type { Handler, Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";
import type { Selection } from "../kit/selection.js";
import { answerForm, commentForm, type Passage } from "./comment-forms.js";

export type { Passage };

/** A pane that comments can be written in. Its line numbers are its own, and `passageAt` translates them. */
export interface Commentable<Row> {
  readonly screen: Screen;
  readonly reader: Reader<Row>;
  /** Set for a file's pane. A comment on a file also shows in the plan, but is not a comment on that plan item. */
  readonly isFile?: boolean;
  /** The pane may show only a part of a comment's passage, so editing the comment leaves its passage as it was. */
  readonly showsExcerpts?: boolean;
  comments(): readonly PlacedComment[];
  passageAt(lines: Selection): Passage;
}

/** Writing, answering, resolving and deleting the comments of one pane. */
export class Commenting<Row> {
  /** The comment whose field is open, and the pane's lines that it is under. */
  private open: { readonly id: string; readonly lines: Selection } | undefined;
  private undoDeletion: Handler | undefined;
  private readonly without = memo((comments: readonly PlacedComment[], id: string | undefined) =>
    comments.flatMap((placed) => {
      if (placed.comment.id !== id) return placed;
      return isSent(placed) ? { ...placed, answer: undefined } : [];
    }),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly pane: Commentable<Row>,
  ) {}

  get fieldOn(): Selection | undefined {
    return this.open?.lines;
  }

  /** The comments to draw, without the text that is in the open field. */
  get closed(): readonly PlacedComment[] {
    return this.without(this.pane.comments(), this.open?.id);
  }

  /** Keeps an open field under its passage when the pane's text changes. */
  moveField(follow: (lines: Selection) => Selection): void {
    if (this.open) this.open = { ...this.open, lines: follow(this.open.lines) };
  }

  /** Something newer can be undone now. */
  forgetDeletion(): void {
    this.undoDeletion = undefined;
  }

  handlers(): Handlers {
    const existing = this.atCursor();
    return {
      comment: () => this.write(existing),
      resolve: existing && isSent(existing) && (() => this.toggleResolved(existing.thread)),
      deleteComment: this.pane.reader.row.comment && existing && (() => this.delete(existing)),
      undo: this.undoDeletion,
    };
  }

  hints(): HintWords {
    const existing = this.atCursor();
    if (!existing || !isSent(existing)) return { comment: existing ? "edit comment" : "comment", undo: false };
    return {
      comment: existing.answer ? "edit answer" : "answer",
      resolve: existing.thread.isResolved ? "reopen" : "resolve",
      deleteComment: existing.answer !== undefined && "delete",
      undo: false,
    };
  }

  /** The comment under the cursor, or an unsent one on just this item. A selection always starts a new one. */
  private atCursor(): PlacedComment | undefined {
    const { row, anchor } = this.pane.reader;
    if (anchor) return undefined;
    const isOnItem = ({ comment, state, status, start, end }: PlacedComment): boolean =>
      !comment.file === !this.pane.isFile &&
      state !== "sent" &&
      status !== "gone" &&
      start === row.start &&
      end === row.end;
    const isOnRemoval = ({ state, removedLine }: PlacedComment): boolean =>
      state !== "sent" && removedLine === row.removed?.end;
    return row.comment ?? this.pane.comments().find(row.removed ? isOnRemoval : isOnItem);
  }

  private write(existing: PlacedComment | undefined): void {
    const { context, pane } = this;
    const { selection } = pane.reader;
    const lines = existing ? { start: existing.start, end: existing.end, removed: selection.removed } : selection;
    const { id, ...form } =
      existing && isSent(existing)
        ? answerForm(context.session, existing.thread)
        : commentForm(context.session, this.passageOf(existing, lines), existing?.comment.id);
    const leave = (): void => {
      const under = this.fieldOn ?? lines;
      this.open = undefined;
      pane.reader.revealComment(id, under);
    };
    pane.reader.anchor = undefined;
    this.open = { id, lines };
    context.push(new FormScreen(context, { ...form, place: { within: pane.screen }, leave }));
  }

  /** An edited comment is anchored in the revision on screen, unless its passage is gone or only partly shown. */
  private passageOf(existing: PlacedComment | undefined, lines: Selection): Passage {
    const stays = existing && (existing.status === "gone" || this.pane.showsExcerpts);
    const origin = stays && revisionOf(this.context.session.round, existing.comment.revision);
    const passage = existing && origin ? { ...existing.comment, revision: origin } : this.pane.passageAt(lines);
    return existing ? { ...passage, file: existing.comment.file } : passage;
  }

  private toggleResolved({ id, isResolved }: Thread): void {
    this.context.session.dispatch({ type: isResolved ? "reopened" : "resolved", id });
  }

  /** In a thread with an unsent answer, only the answer goes. */
  private delete({ comment: { id }, answer }: PlacedComment): void {
    const { session } = this.context;
    const { round } = session.requirePlan();
    const field = answer ? answerFieldOf(id) : draftFieldOf(id);
    const [thread, draft] = [round.comments.find((each) => each.id === id), round.drafts[field]];
    if (answer) session.dispatch({ type: "answered", id, text: "" });
    else if (thread) session.dispatch({ type: "comment_deleted", id });
    session.dispatch({ type: "drafted", field });
    this.undoDeletion = () => {
      if (answer) session.dispatch({ type: "answered", id, text: thread?.answer ?? "" });
      else if (thread) session.dispatch({ type: "commented", comment: commentOf(thread) });
      session.dispatch({ type: "drafted", field, draft });
      this.undoDeletion = undefined;
    };
    const what = answer ? "your answer" : "the comment";
    this.context.say("success", `Deleted ${what}. ${this.context.keyOf("undo")} brings it back.`);
  }
}

function isSent(placed: PlacedComment): placed is PlacedComment & { thread: Thread } {
  return placed.state === "sent" && placed.thread !== undefined;
}

/** A thread's comment without its replies. Restoring a deleted comment brings those back from the state. */
export function commentOf({ id, revision, start, end, heading, text, sent, file }: Thread): PlacedComment["comment"] {
  return { id, revision, start, end, heading, text, sent, file };
}
