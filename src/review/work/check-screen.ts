import { approvedRevision, laterSteps, openSteps, unsentOnWork } from "../../core/implementation.js";
import { noteOnWork } from "../../core/notes.js";
import { plural, titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import type { Implementation } from "../../core/state.js";
import { hasNewReply } from "../../core/threads.js";
import { NO_APPROVED_PLAN } from "../../core/transition.js";
import { remainingStepsRequest } from "../../core/work-messages.js";
import { phrase, plainOf, span } from "../../text/phrase.js";
import { visible } from "../../text/visible.js";
import type { LiveWork } from "../../work/live-work.js";
import { Commenting } from "../comments/commenting.js";
import { openFeedback } from "../comments/feedback-form.js";
import { NewReplies } from "../comments/new-replies.js";
import { unsentStatus } from "../comments/unsent.js";
import { openApproval } from "../decide/approval-screen.js";
import { confirm } from "../decide/confirm-screen.js";
import { runFlow } from "../decide/prompter.js";
import type { MarkdownRow, ScreenView, Target } from "../kit/content.js";
import { Folds } from "../kit/folds.js";
import { memo } from "../kit/memo.js";
import type { PlacedComment } from "../kit/page.js";
import { paragraph } from "../kit/paragraphs.js";
import { ReadingScreen } from "../kit/reading-screen.js";
import type { Handler, Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";
import type { Themed } from "../kit/themed.js";
import { ModelNote } from "../plan/model-note.js";
import { PreviewScreen } from "../plan/preview-screen.js";
import { openWorkDiff } from "./changes/open-changes.js";
import { type CheckPage, createCheckPage, follow } from "./check-page.js";
import { passageOf, threadsOf } from "./check-threads.js";
import { doneFlow } from "./done-flow.js";
import type { Entry } from "./entry.js";
import { OutputScreen } from "./output-screen.js";
import { entriesOf } from "./report.js";
import { dueCommands, sendFailures, tickResult, VERIFY_TEXT, VERIFY_TITLE, worstOf } from "./verifying.js";

/** The check's first screen: the verdict on the work, and the ways to act on it. */
export class CheckScreen extends ReadingScreen<MarkdownRow> {
  readonly place = "main";
  readonly help: Screen["help"] = {
    confirm: "open the file's diff, the command's output or the fold at the cursor",
    resolve:
      "accept the departure, tick the manual check or unclear result, or resolve the thread; again takes it back",
    diff: "read all the changes",
    comment: "comment on the file or step at the cursor; on a comment, edit it or answer",
    undo: "bring back a deleted comment",
    nextChange: "go to the next thing that needs attention",
    select: false,
  };
  private implementation: Implementation;
  private readonly commenting: Commenting<MarkdownRow>;
  private readonly folds = new Folds(this.reader);
  private readonly newReplies = new NewReplies(this.context, this.reader, () => this.page);
  private readonly note = new ModelNote(this.context, this, this.reader, "check");
  private readonly stopFollowing: () => void;
  /** The entries that an open comment field's line refers to. */
  private followed: readonly Entry[];
  private readonly entriesOf = memo(entriesOf);
  private readonly threadsOf = memo(threadsOf);
  private readonly matches = memo(entriesWith);
  private readonly pageOf = memo(
    (
      entries: readonly Entry[],
      shown: readonly PlacedComment[],
      inDiff: readonly PlacedComment[],
      width: number,
      themed: Themed,
      unfolded: ReadonlySet<string>,
    ) => createCheckPage(entries, shown, inDiff, { width, themed, unfolded }),
  );

  constructor(
    context: ScreenContext,
    private readonly work: LiveWork,
  ) {
    super(context);
    if (!context.session.work) throw new Refusal(NO_APPROVED_PLAN);
    this.implementation = context.session.work;
    this.note.update(noteOnWork(this.implementation.round));
    this.followed = this.entries;
    this.commenting = new Commenting(context, {
      screen: this,
      reader: this.reader,
      showsExcerpts: true,
      comments: () => this.threads.shown,
      passageAt: ({ start }) => passageOf(this.implementation, this.entries[start] as Entry),
    });
    this.openOn(this.worstResult ?? this.stops[0]);
    this.stopFollowing = work.subscribe(() => {
      this.sessionChanged();
      context.redraw();
    });
  }

  sessionChanged(): void {
    this.implementation = this.context.session.work ?? this.implementation;
    this.note.update(noteOnWork(this.implementation.round));
    const { followed, entries } = this;
    this.followed = entries;
    this.commenting.moveField(({ start }) => {
      const line = follow(followed, entries, start);
      return { start: line, end: line };
    });
  }

  shown(): void {
    this.newReplies.followCursor();
  }

  leave(): void {
    this.stopFollowing();
    this.newReplies.leave();
  }

  override point(target: Target, isDrag: boolean): void | Promise<void> {
    if (isDrag || !("line" in target)) return;
    super.point(target, isDrag);
    return this.open?.();
  }

  done(): Promise<void> {
    return runFlow(this.context, (flow) => doneFlow(flow, this.work.verdict));
  }

  verify(): void {
    const { context, work } = this;
    const commands = dueCommands(context.session, work);
    this.openOn(this.entries.findIndex(({ command }) => command?.isDue));
    const dialog = confirm(context, {
      title: VERIFY_TITLE,
      kind: "menu",
      verb: "Run",
      text: () => [paragraph(VERIFY_TEXT)],
      commands,
      confirmed: async () => {
        context.remove(dialog);
        const output = new OutputScreen(context, work, commands[0] as string);
        context.push(output);
        await output.run(commands);
        if (this.worstResult !== undefined) this.openOn(this.worstResult);
      },
    });
  }

  protected get page(): CheckPage {
    const { layout, themed } = this.context;
    const width = this.context.roomOf(this).columns - layout.gutters.plan - layout.gutters.comment;
    return this.pageOf(this.entries, this.commenting.closed, this.threads.inDiff, width, themed, this.folds.unfolded);
  }

  protected override get height(): number {
    return super.height - this.note.height;
  }

  protected linesWith(query: string): readonly number[] {
    return this.matches(this.entries, query);
  }

  /** In the order of their hints: what the entry at the cursor offers, and then what to do next. */
  protected commands(): Handlers {
    const { context, work, implementation, reader, stops } = this;
    const { commands } = work.verdict;
    const { resolve, ...commenting } = this.commenting.handlers();
    const feedback = (): void => openFeedback(context);
    const verify = commands.some(({ isDue }) => isDue) && (() => this.verify());
    const isUnverified = commands.some(({ isDue, status }) => isDue && (status === "not_run" || status === "stale"));
    return {
      confirm: this.open,
      ...(reader.row.comment ? { resolve, ...commenting } : { resolve: this.settle }),
      ...(unsentOnWork(implementation).length > 0 && { feedback }),
      sendFailure: sendFailures(context, work.verdict, this.entry.command?.command),
      ...(isUnverified && { verify }),
      diff: () => openWorkDiff(context, work),
      remaining: this.goOn,
      done: () => this.done(),
      ...commenting,
      plan: () => context.push(new PreviewScreen(context, approvedRevision(implementation))),
      verify,
      feedback,
      note: this.note.exists && (() => this.note.open()),
      ...(context.host.hasModel && { amend: () => context.finish({ kind: "amend" }) }),
      nextChange: () => reader.goToNextOf(stops, 1),
      previousChange: () => reader.goToNextOf(stops, -1),
      select: false,
    };
  }

  protected words(): HintWords {
    const { file, command, manualCheck } = this.entry;
    const tick = (manualCheck ?? command)?.isTicked ? "untick" : command ? "as expected" : "tick";
    const accept = file?.isAccepted ? "warn again" : "accept";
    return {
      ...this.commenting.hints(),
      confirm: this.folds.toggle ? this.folds.hint : command ? "output" : "open",
      ...(!this.reader.row.comment && { resolve: file ? accept : tick }),
      feedback: unsentOnWork(this.implementation).length > 0 ? "send" : "feedback",
      remaining: laterSteps(this.implementation).length > 0 ? "approve more" : "remaining",
      nextChange: this.stops.length > 1 && "next",
      // They wait for the model, and say so if pressed.
      ...(this.context.session.isRunning && { verify: false, remaining: false }),
      back: "close",
    };
  }

  protected shows(): ScreenView {
    const { implementation } = this;
    const changes = this.work.verdict.files.filter(({ change, status }) => change && status !== "other_commits");
    return {
      title: visible(`Check: ${titleOf(approvedRevision(implementation).text)}`),
      facts: [
        ...(this.context.session.isRunning ? [phrase(span("accent", "the model is working"))] : []),
        ...(this.work.verdict.limit ? [] : [phrase(`${plural(changes.length, "file")} changed`)]),
      ],
      status: this.newReplies.status ?? unsentStatus(implementation),
      content: {
        kind: "plan",
        query: visible(this.search.query),
        note: this.note.band(),
        ...this.reader.passages(this.commenting.fieldOn),
      },
    };
  }

  /** Goes to the top, and from there to an entry if that leaves the verdict in view. */
  private openOn(line: number | undefined): void {
    const { reader } = this;
    reader.showFrom(0);
    if (line !== undefined && reader.rowsInView().some(({ start }) => start === line)) reader.point({ line }, false);
  }

  private get entries(): readonly Entry[] {
    return this.entriesOf(this.work.verdict, this.implementation, this.context);
  }

  private get threads(): ReturnType<typeof threadsOf> {
    return this.threadsOf(this.implementation, this.entries);
  }

  private get entry(): Entry {
    return this.entries[this.reader.row.start] as Entry;
  }

  /** The entries that need attention or have a new reply. */
  private get stops(): number[] {
    const { shown, inDiff } = this.threads;
    const isNew = ({ thread }: PlacedComment): boolean => thread !== undefined && hasNewReply(thread);
    const answered = new Set([
      ...shown.filter(isNew).map(({ start }) => start),
      ...inDiff.filter(isNew).map(({ comment }) => comment.file?.path),
    ]);
    return this.entries.flatMap(({ needsAttention, file }, line) =>
      needsAttention || answered.has(line) || (file && answered.has(file.path)) ? line : [],
    );
  }

  private get worstResult(): number | undefined {
    const worst = worstOf(this.work.verdict.commands);
    return worst && this.entries.findIndex(({ command }) => command?.command === worst.command);
  }

  private get open(): Handler | undefined {
    const { context, work, folds } = this;
    const { file, step, command } = this.entry;
    if (folds.toggle) return folds.toggle;
    if (command?.run) return () => context.push(new OutputScreen(context, work, command.command));
    const changed = file ?? step?.files.find((each) => each.file.change)?.file;
    return changed?.change && (() => openWorkDiff(context, work, changed.path));
  }

  private get settle(): Handler | undefined {
    const { session } = this.context;
    const { file, command, manualCheck } = this.entry;
    if (command) return tickResult(this.context, command);
    if (manualCheck)
      return () => session.dispatch({ type: "ticked", text: manualCheck.text, isTicked: !manualCheck.isTicked });
    if (!file?.isAlarm && !file?.isAccepted) return undefined;
    return () => session.dispatch({ type: "departure_accepted", path: file.path, isAccepted: !file.isAccepted });
  }

  /** Approves a further part, or if all is approved asks for the steps that are open. */
  private get goOn(): Handler | undefined {
    const { context, work, implementation } = this;
    if (laterSteps(implementation).length > 0) return () => openApproval(context, { work });
    const isUnfinished = work.verdict.steps.some(({ state }) => state !== "done" && state !== "skipped");
    if (!isUnfinished || openSteps(implementation).length === 0) return undefined;
    return () => openFeedback(context, remainingStepsRequest(implementation));
  }
}

function entriesWith(entries: readonly Entry[], query: string): number[] {
  const wanted = query.toLowerCase();
  return entries.flatMap(({ head, words, details }, line) =>
    plainOf(phrase(head, words, details))
      .toLowerCase()
      .includes(wanted)
      ? line
      : [],
  );
}
