import { PLAN_FIELD } from "../../../core/drafts.js";
import { revisionOf } from "../../../core/state.js";
import { draftFieldOf, type PlacedComment } from "../../changes.js";
import type { Command } from "../../commands.js";
import { exitFlow } from "../../flows/exit.js";
import { publishFlow } from "../../flows/publish.js";
import type { Handler, Handlers, ScreenContext } from "../../screen.js";
import { openApproval } from "../approval.js";
import { openComment } from "../comment.js";
import { EditorScreen } from "../editor.js";
import { openFeedback } from "../feedback.js";
import { HistoryScreen } from "../history.js";
import { runFlow } from "../prompter.js";
import { ViewerScreen } from "./viewer.js";

/** The viewer on the latest revision, with everything a person can do about it. */
export class ReviewScreen extends ViewerScreen {
  private undoDeletion: Handler | undefined;

  constructor(context: ScreenContext) {
    super(context, context.session.requirePlan().revision);
    this.markSeen();
    if (this.round.drafts[PLAN_FIELD])
      context.say("warning", `An unsaved edit is kept: ${context.keyOf("edit")} goes on with it.`);
  }

  sessionChanged(): void {
    const { round, latest } = this.context.session;
    this.round = round ?? this.round;
    if (!latest || latest === this.revision) return;
    if (latest.digest === this.revision.digest && latest.number === this.revision.number) {
      this.revision = latest;
      return;
    }
    this.show(latest);
    this.markSeen();
    if (latest.author === "model") this.context.say("warning", `Revision ${latest.number} has just arrived.`);
  }

  override hints(): Partial<Record<Command, string | false>> {
    const hints = super.hints();
    const comment = this.commentAtCursor() ? "edit comment" : "comment";
    const history = this.round.revisions.length > 1 && "history";
    return {
      ...hints,
      comment,
      history,
      undo: false,
      externalEditor: false,
      back: hints.back === "back" ? "close" : hints.back,
    };
  }

  protected override actions(): Handlers {
    const { context } = this;
    const existing = this.commentAtCursor();
    return {
      approve: () => openApproval(context),
      comment: () => this.comment(existing),
      deleteComment: this.reader.row.comment && existing && (() => this.deleteComment(existing)),
      feedback: () => openFeedback(context),
      edit: () => void this.openEditor(),
    };
  }

  protected override lesserActions(): Handlers {
    const { context } = this;
    const { start, end } = this.reader.row;
    return {
      select: () => {
        this.anchor = this.anchor ? undefined : { start, end };
      },
      undo: this.undoDeletion,
      externalEditor: context.host.editExternally && (() => this.openEditor().editExternallyAndSave()),
      history: () => context.push(new HistoryScreen(context)),
      save: context.host.files && (() => runFlow(context, publishFlow)),
      exit: () => runFlow(context, (flow) => exitFlow(flow, { startOnContinue: true })),
    };
  }

  /** The comment under the cursor, or an unsent one on just this item. A selection always starts a new one. */
  private commentAtCursor(): PlacedComment | undefined {
    const { row } = this.reader;
    if (this.anchor) return undefined;
    const isOnItem = ({ state, status, start, end }: PlacedComment): boolean =>
      state !== "sent" && status !== "gone" && start === row.start && end === row.end;
    return row.comment ?? this.comments.find(isOnItem);
  }

  private comment(existing: PlacedComment | undefined): void {
    // A passage that is gone can only be quoted from the revision that had it.
    const origin = existing?.status === "gone" && revisionOf(this.round, existing.comment.revision);
    if (existing && origin) openComment(this.context, origin, existing.comment, existing.comment.id);
    else openComment(this.context, this.revision, existing ?? this.selection(), existing?.comment.id);
    this.anchor = undefined;
  }

  private deleteComment({ comment: { id } }: PlacedComment): void {
    const { session } = this.context;
    const field = draftFieldOf(id);
    const [comment, draft] = [this.round.comments.find((each) => each.id === id), this.round.drafts[field]];
    if (comment) session.dispatch({ type: "comment_deleted", id });
    session.dispatch({ type: "drafted", field });
    this.undoDeletion = () => {
      if (comment) session.dispatch({ type: "commented", comment });
      session.dispatch({ type: "drafted", field, draft });
      this.undoDeletion = undefined;
    };
    this.context.say("success", `Deleted the comment. ${this.context.keyOf("undo")} brings it back.`);
  }

  private openEditor(): EditorScreen {
    const editor = new EditorScreen(this.context, this.reader.row.start);
    this.context.push(editor);
    return editor;
  }

  private markSeen(): void {
    this.context.session.dispatch({ type: "seen", revision: this.revision.number });
  }
}
