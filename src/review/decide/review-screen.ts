import { PLAN_FIELD } from "../../core/drafts.js";
import type { Revision } from "../../core/state.js";
import { hasNewReply } from "../../core/threads.js";
import { alignmentOf, follow } from "../../text/plan/alignment.js";
import { commentOnMissing } from "../cited/warnings.js";
import { openFeedback } from "../comments/feedback-form.js";
import type { Handlers, HintWords, ScreenContext } from "../kit/screen.js";
import { Dropping } from "../plan/dropping.js";
import { EditorScreen } from "../plan/editor-screen.js";
import { HistoryScreen } from "../plan/history-screen.js";
import { ViewerScreen } from "../plan/viewer-screen.js";
import { openApproval } from "./approval-screen.js";
import { exitFlow } from "./exit-flow.js";
import { runFlow } from "./prompter.js";
import { publishFlow } from "./publish-flow.js";

/** The viewer on the latest revision, with everything a person can do about it. */
export class ReviewScreen extends ViewerScreen {
  protected override readonly isReadOnly = false;
  /** The last revision that was on screen while this had the focus. One behind a form has not been read. */
  private lastSeen: Revision | undefined;
  private readonly dropping = new Dropping(this.context, this.reader);

  constructor(context: ScreenContext) {
    super(context, context.session.requirePlan().revision);
    const { seen, place, drafts } = this.round;
    const line = seen[0] === this.revision.number ? (place ?? 0) : 0;
    const answered = this.comments.find(({ thread }) => thread && hasNewReply(thread))?.comment.id;
    this.reader.startAt(line, () => (answered === undefined ? undefined : this.page.replyIn(answered)));
    if (drafts[PLAN_FIELD])
      context.say("warning", `An unsaved edit is kept: ${context.keyOf("edit")} goes on with it.`);
  }

  shown(): void {
    this.newReplies.followCursor();
    if (this.lastSeen?.number === this.revision.number) return;
    this.lastSeen = this.revision;
    this.context.session.dispatch({ type: "seen", revision: this.revision.number });
  }

  sessionChanged(): void {
    const { round, latest } = this.context.session;
    this.round = round ?? this.round;
    if (latest && latest !== this.revision) {
      if (latest.digest === this.revision.digest && latest.number === this.revision.number) this.revision = latest;
      else this.moveOnTo(latest);
    }
    this.note.update(this.context.session.note(this.revision.number));
  }

  /** Stores the cursor's line, for the next review to open on. */
  override leave(): void {
    const { session } = this.context;
    this.newReplies.leave();
    const isInReview = session.phase === "ready" || session.phase === "planning";
    if (isInReview && session.latest === this.revision && this.lastSeen?.number === this.revision.number) {
      session.dispatch({ type: "seen", revision: this.revision.number, line: this.reader.lastLine });
    }
  }

  protected override words(): HintWords {
    return {
      ...super.words(),
      ...this.commenting.hints(),
      history: this.round.revisions.length > 1 && "history",
      drop: this.reader.anchor !== undefined && "drop",
      externalEditor: false,
      missing: false,
      back: "close",
    };
  }

  protected override actions(): Handlers {
    const { context } = this;
    const commenting = this.commenting.handlers();
    return {
      approve: () => {
        this.newReplies.leave();
        return openApproval(context);
      },
      ...commenting,
      ...this.dropping.handlers(commenting.undo),
      feedback: () => openFeedback(context),
      edit: () => void this.openEditor(),
    };
  }

  protected override lesserActions(): Handlers {
    const { context } = this;
    return {
      externalEditor: context.host.editExternally && (() => this.openEditor().editExternallyAndSave()),
      missing: commentOnMissing(context, this.revision),
      history: () => context.push(new HistoryScreen(context)),
      save: context.host.files && (() => runFlow(context, publishFlow)),
      exit: () => runFlow(context, (flow) => exitFlow(flow, { startOnContinue: true })),
    };
  }

  /** The cursor, and a comment that is being typed, stay on their passages. */
  private moveOnTo(revision: Revision): void {
    const alignment = alignmentOf(this.revision.text, revision.text);
    const line = follow(alignment, this.reader.row).start;
    const { author, number } = this.revision;
    const edit = author === "person" ? ` Your edit is revision ${number} in the history.` : "";
    // An edit of the person's own must not wipe the marks that they are still working through.
    if (revision.author === "model" || !this.baseline) this.baseline = this.lastSeen ?? this.baseline;
    const showsRemovals = this.baseline?.number === this.revision.number;
    this.revision = revision;
    this.citations.prepare(this.baseline);
    this.commenting.moveField((lines) => {
      const { status, start, end } = follow(alignment, lines);
      return { start, end, removed: status === "gone" && showsRemovals && !lines.removed ? lines : undefined };
    });
    this.reader.anchor = undefined;
    this.reader.goToLine(line);
    if (revision.author === "model")
      this.context.say("warning", `Revision ${revision.number} has just arrived.${edit}`);
  }

  private openEditor(): EditorScreen {
    const editor = new EditorScreen(this.context, this.reader.row.start);
    this.context.push(editor);
    return editor;
  }
}
