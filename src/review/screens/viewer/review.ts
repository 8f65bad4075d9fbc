import { PLAN_FIELD } from "../../../core/drafts.js";
import type { Revision } from "../../../core/state.js";
import { followLines } from "../../../text/diff/changes.js";
import { diffTexts } from "../../../text/diff/lines.js";
import type { LineRange } from "../../changes.js";
import { exitFlow } from "../../flows/exit.js";
import { publishFlow } from "../../flows/publish.js";
import type { Handlers, HintWords, ScreenContext } from "../../screen.js";
import { openApproval } from "../approval.js";
import { EditorScreen } from "../editor.js";
import { openFeedback } from "../feedback.js";
import { HistoryScreen } from "../history.js";
import { runFlow } from "../prompter.js";
import { ViewerScreen } from "./viewer.js";

/** The viewer on the latest revision, with everything a person can do about it. */
export class ReviewScreen extends ViewerScreen {
  protected override readonly isReadOnly = false;
  /** The last revision that was on screen while this had the focus. One behind a form has not been read. */
  private lastSeen: Revision | undefined;

  constructor(context: ScreenContext) {
    super(context, context.session.requirePlan().revision);
    const { seen, place, drafts } = this.round;
    if (place && seen[0] === this.revision.number) this.reader.startAt(place);
    if (drafts[PLAN_FIELD])
      context.say("warning", `An unsaved edit is kept: ${context.keyOf("edit")} goes on with it.`);
  }

  shown(): void {
    if (this.lastSeen?.number === this.revision.number) return;
    this.lastSeen = this.revision;
    this.context.session.dispatch({ type: "seen", revision: this.revision.number });
  }

  sessionChanged(): void {
    const { round, latest } = this.context.session;
    this.round = round ?? this.round;
    if (!latest || latest === this.revision) return;
    if (latest.digest === this.revision.digest && latest.number === this.revision.number) {
      this.revision = latest;
      return;
    }
    this.moveOnTo(latest);
    if (latest.author === "model") this.context.say("warning", `Revision ${latest.number} has just arrived.`);
  }

  /** Stores the cursor's line, for the next review to open on. */
  override leave(): void {
    const { session } = this.context;
    const isInReview = session.phase === "ready" || session.phase === "planning";
    if (isInReview && session.latest === this.revision && this.lastSeen?.number === this.revision.number) {
      session.dispatch({ type: "seen", revision: this.revision.number, line: this.reader.lastLine });
    }
  }

  override hints(): HintWords {
    const hints = super.hints();
    return {
      ...hints,
      ...this.commenting.hints(),
      history: this.round.revisions.length > 1 && "history",
      externalEditor: false,
      back: hints.back === "back" ? "close" : hints.back,
    };
  }

  protected override actions(): Handlers {
    const { context } = this;
    return {
      approve: () => openApproval(context),
      ...this.commenting.handlers(),
      feedback: () => openFeedback(context),
      edit: () => void this.openEditor(),
    };
  }

  protected override lesserActions(): Handlers {
    const { context } = this;
    return {
      externalEditor: context.host.editExternally && (() => this.openEditor().editExternallyAndSave()),
      history: () => context.push(new HistoryScreen(context)),
      save: context.host.files && (() => runFlow(context, publishFlow)),
      exit: () => runFlow(context, (flow) => exitFlow(flow, { startOnContinue: true })),
    };
  }

  /** The cursor, and a comment that is being typed, stay on their passages. */
  private moveOnTo(revision: Revision): void {
    const diff = diffTexts(this.revision.text, revision.text);
    const follow = ({ start, end }: LineRange): LineRange => followLines(diff, start, end);
    const line = follow({ start: this.reader.row.start, end: this.reader.row.start }).start;
    // An edit of the person's own must not wipe the marks that they are still working through.
    if (revision.author === "model" || !this.baseline) this.baseline = this.lastSeen ?? this.baseline;
    this.revision = revision;
    this.commenting.moveField(follow);
    this.reader.anchor = undefined;
    this.reader.goToLine(line);
  }

  private openEditor(): EditorScreen {
    const editor = new EditorScreen(this.context, this.reader.row.start);
    this.context.push(editor);
    return editor;
  }
}
