import type { FilePassage } from "../../../core/events.js";
import { approvedRevision, unsentOnWork } from "../../../core/implementation.js";
import { plural } from "../../../core/plan-text.js";
import { Refusal } from "../../../core/refusal.js";
import type { Implementation } from "../../../core/state.js";
import { digitsOf } from "../../../text/diff/layout.js";
import { phrase } from "../../../text/phrase.js";
import { visibleLine } from "../../../text/visible.js";
import type { LiveWork } from "../../../work/live-work.js";
import type { Passage } from "../../comments/commenting.js";
import { openFeedback } from "../../comments/feedback-form.js";
import { NewReplies } from "../../comments/new-replies.js";
import { unsentStatus } from "../../comments/unsent.js";
import { type DiffFile, HEADING, indexOf, pageLine, spotOf } from "../../diff/diff-file.js";
import { DiffScreen } from "../../diff/diff-screen.js";
import type { ScreenView } from "../../kit/content.js";
import { memo } from "../../kit/memo.js";
import { OutlineScreen } from "../../kit/outline-screen.js";
import type { LineRange } from "../../kit/page.js";
import type { Handler, Handlers, HintWords, Screen, ScreenContext } from "../../kit/screen.js";
import { codeThreads, passageOf, renumbered } from "./code-threads.js";
import type { Comparison } from "./comparison.js";
import { isNoise, versionOf } from "./entries.js";
import { filesOf, foldKeyOf, type Marks, sectionsOf, type WorkFile } from "./files.js";
import { Follower, type Showing } from "./follower.js";
import { showsChange } from "./looks.js";
import { askToUndo, undoableAt } from "./undo.js";

const NOTHING: readonly DiffFile[] = [{ key: "", notice: "No file has changed.", comments: [] }];

/** The work as one diff, file after file. It follows the model, and keeps the cursor on its line. */
export class ChangesScreen extends DiffScreen {
  readonly help = {
    confirm: "show more lines; on a file's heading, fold or unfold it",
    comment: "comment on the line, the selection or the file; in a thread, answer",
    diff: "the changes since your last look, or all of them",
    outline: "the list of files",
    externalEditor: "edit the file at this line, in your own editor",
    select: "select lines, to comment on, copy or undo",
    copy: "copy the line or the selection; on a heading, the path",
    undo: "bring back a change that you undid, or a deleted comment",
  };
  private chosen: Marks["chosen"] = new Map();
  /** The states of the files that have come on screen. */
  private readonly seen = new Set<string>();
  private typedOn: FilePassage | undefined;
  private readonly follower: Follower;
  private readonly newReplies = new NewReplies(this.context, this.reader, () => this.page);
  private readonly fileList = new OutlineScreen(this.context, {
    title: "Files",
    reader: this.reader,
    sections: () => this.sectionsOf(this.workFiles),
  });
  private readonly sectionsOf = memo(sectionsOf);
  private readonly threadsOf = memo((_round: unknown) => codeThreads(this.implementation));
  private readonly filesOf = memo(
    (
      comparison: Comparison,
      _batches: number,
      threads: Marks["threads"],
      viewed: Marks["viewed"],
      chosen: Marks["chosen"],
    ) => filesOf(comparison, { threads, viewed, chosen }),
  );
  /** A folded file is read only for a search. */
  private readonly unreadOf = memo((files: readonly WorkFile[], isSearching: boolean) =>
    files.flatMap(({ isUnread, isFolded }, index) => (isUnread && (isSearching || !isFolded) ? index : [])),
  );
  private readonly viewedCount = memo((files: readonly WorkFile[]) => files.filter(({ isViewed }) => isViewed).length);

  constructor(
    context: ScreenContext,
    private readonly work: LiveWork,
    private implementation: Implementation,
    comparison: Comparison,
  ) {
    super(context, true);
    const showing: Showing = {
      implementation: () => this.implementation,
      typedOn: () => this.typedOn,
      cursor: () => this.fileIndex,
      keepingPlaces: (change) => this.keepingPlaces(change),
      unread: () => {
        const unread = this.unreadOf(this.workFiles, this.search.query !== "");
        this.search.catchUp(unread.length > 0);
        return unread;
      },
    };
    this.follower = new Follower(context, work, showing, comparison);
  }

  /** Side by side needs the room. */
  get outline(): Screen | undefined {
    return this.workFiles.length > 1 && !this.wantsSplit ? this.fileList : undefined;
  }

  startAt(path: string | undefined): void {
    const { page, reader, workFiles } = this;
    const index = Math.max(
      0,
      workFiles.findIndex(({ key }) => key === path),
    );
    const isWanted = (id: string): boolean =>
      path === undefined || (workFiles[index]?.comments ?? []).some(({ comment }) => comment.id === id);
    const reply = page.replyIn(page.withNewReplies.find(isWanted) ?? "");
    if (path !== undefined && workFiles[index]?.isFolded) this.setFolded(workFiles[index], false);
    reader.showFrom(pageLine(index, HEADING));
    if (reply) reader.goTo(reply);
  }

  sessionChanged(): void {
    this.implementation = this.context.session.work ?? this.implementation;
  }

  shown(): void {
    // A reply that has been read must not fold its file under the cursor.
    const file = this.reader.row.comment && this.file;
    if (file && !this.chosen.has(foldKeyOf(file.entry))) this.setFolded(file, false);
    this.newReplies.followCursor();
    this.follower.readOn();
    // While a search is typed, files only flash by.
    if (!this.isTyping) this.noteSeen();
  }

  leave(): void {
    const { session } = this.context;
    this.follower.stop();
    this.newReplies.leave();
    if (session.work?.round.id !== this.implementation.round.id) return;
    this.renumberComments();
    for (const known of this.implementation.seen) this.seen.delete(known);
    session.dispatch({ type: "looked", checkpoint: this.comparison.to, seen: [...this.seen] });
  }

  protected get files(): readonly DiffFile[] {
    return this.workFiles.length > 0 ? this.workFiles : NOTHING;
  }

  protected override get open(): Handler | undefined {
    const { file, page, reader } = this;
    if (!file) return undefined;
    if (reader.row.shown.kind !== "file") return this.folds.toggle ?? (page.blockAt(reader.cursor.block) && super.open);
    return () => this.setFolded(file, !file.isFolded);
  }

  protected commands(): Handlers {
    const { context, reader, moves } = this;
    // Keys that were typed ahead of a search must not act on the line where it began.
    const file = this.search.isPending ? undefined : this.file;
    const change = file?.entry.change;
    const { kind } = reader.row.shown;
    const isOnGap = kind === "gap" && !reader.anchor;
    const { undo, ...commenting } = this.commenting.handlers();
    const isBetweenLines = isOnGap || (kind === "file" && file?.isFolded);
    return {
      ...(isBetweenLines && { confirm: moves.confirm }),
      ...commenting,
      comment: file && !isOnGap && commenting.comment,
      feedback: () => {
        this.renumberComments();
        openFeedback(context);
      },
      undoChange: change && (() => this.undo(file)),
      viewed: change && (() => this.toggleViewed(file)),
      search: () => this.search.start(),
      diff: this.follower.switchStart,
      outline: file && (() => context.push(this.fileList)),
      confirm: moves.confirm,
      nextChange: file && (() => this.newReplies.goOn(this.page.stops(), 1)),
      previousChange: file && (() => this.newReplies.goOn(this.page.stops(), -1)),
      nextFile: this.workFiles.length > 1 && (() => this.goToFile(this.fileIndex + 1)),
      previousFile: this.workFiles.length > 1 && (() => this.goToFile(this.fileIndex - 1)),
      split: file && moves.split,
      externalEditor: change && change.kind !== "deleted" && context.host.editFile && (() => this.edit(file)),
      copy: file && context.host.copy && (() => this.copy(file)),
      undo: undo || (this.implementation.undos.length > 0 && (() => this.redo())),
    };
  }

  protected override words(): HintWords {
    const { file, context } = this;
    const words = super.words();
    return {
      ...words,
      confirm: this.reader.row.shown.kind === "file" ? (file?.isFolded ? "unfold" : "fold") : words.confirm,
      feedback: unsentOnWork(this.implementation).length > 0 && "send",
      viewed: file?.isViewed ? "not viewed" : "viewed",
      diff: this.comparison.isSinceLook ? "all" : "only new",
      outline: this.workFiles.length > 1 && (!this.outline || context.placeOf(this.fileList) !== "outline") && "files",
      externalEditor: "edit",
      undo: "bring back",
      undoChange: !context.session.isRunning && "undo",
    };
  }

  protected shows(): ScreenView {
    const { fileIndex, workFiles } = this;
    const file = workFiles[fileIndex];
    const viewed = this.viewedCount(workFiles);
    return {
      title: file ? visibleLine(file.key) : "Changes",
      facts: [
        phrase(this.comparison.isSinceLook ? "since your last look" : `since ${this.work.baseName ?? "approval"}`),
        ...(file ? [phrase(`file ${fileIndex + 1}/${workFiles.length}`)] : []),
        ...(viewed > 0 ? [phrase(`${viewed} viewed`)] : []),
      ],
      status: this.status(file),
      content: this.contentWith(file?.diff ? digitsOf(file.diff) : 1),
    };
  }

  protected passageAt(range: LineRange): Passage {
    const { key, entry } = this.workFiles[spotOf(range.start).file] as WorkFile;
    const line = entry.checked?.line ?? 0;
    this.typedOn = passageOf(key, this.linesAt(range), this.comparison.to);
    return { revision: approvedRevision(this.implementation), start: line, end: line, file: this.typedOn };
  }

  private get comparison(): Comparison {
    return this.follower.comparison;
  }

  private get workFiles(): readonly WorkFile[] {
    const { round, viewed } = this.implementation;
    return this.filesOf(this.comparison, this.follower.batches, this.threadsOf(round), viewed, this.chosen);
  }

  private get fileIndex(): number {
    return spotOf(this.reader.row.start).file;
  }

  private get file(): WorkFile | undefined {
    return this.workFiles[this.fileIndex];
  }

  private status(file: WorkFile | undefined): string | undefined {
    if (this.comparison.limit) return visibleLine(this.comparison.limit);
    if (this.newReplies.status) return this.newReplies.status;
    const usual = this.context.session.isRunning ? "the model is working" : file && this.groupOutOfView(file);
    return unsentStatus(this.implementation) ?? usual;
  }

  /** While its heading is in view, the same words at the bottom would read as the start of another group. */
  private groupOutOfView({ entry: { group } }: WorkFile): string | undefined {
    const isInView = this.reader
      .rowsInView()
      .some(({ shown, start }) => shown.kind === "group" && this.workFiles[spotOf(start).file]?.entry.group === group);
    return isInView ? undefined : visibleLine(group);
  }

  /** A file is seen once a changed line of it has been in view, or its heading if there is no more to read. */
  private noteSeen(): void {
    const { workFiles } = this;
    for (const { shown, start } of this.reader.rowsInView()) {
      const file = workFiles[spotOf(start).file];
      if (!file) return;
      const isAllThere = shown.kind === "file" && (isNoise(file.entry) || !(file.diff || file.isUnread));
      if (isAllThere || showsChange(shown)) this.seen.add(foldKeyOf(file.entry));
    }
  }

  private renumberComments(): void {
    const { session } = this.context;
    for (const comment of renumbered(this.implementation, this.comparison))
      session.dispatch({ type: "commented", comment });
  }

  private goToFile(index: number): void {
    const { length } = this.workFiles;
    this.reader.showFrom(pageLine((index + length) % length, HEADING));
  }

  private setFolded({ entry }: WorkFile, isFolded: boolean): void {
    this.chosen = new Map(this.chosen).set(foldKeyOf(entry), isFolded);
  }

  private toggleViewed(file: WorkFile): void {
    const { context, fileIndex } = this;
    const { path, change } = file.entry;
    context.session.dispatch({
      type: "viewed",
      path,
      version: change && !file.isViewed ? versionOf(change) : undefined,
    });
    this.setFolded(file, !file.isViewed);
    this.seen.add(foldKeyOf(file.entry));
    const isLeft = ({ isViewed, entry }: WorkFile): boolean =>
      !isViewed && entry.change !== undefined && !isNoise(entry);
    const left = this.workFiles.flatMap((each, index) => (isLeft(each) ? index : []));
    const next = file.isViewed ? fileIndex : (left.find((index) => index > fileIndex) ?? left[0]);
    if (next !== undefined) this.setFolded(this.workFiles[next] as WorkFile, false);
    this.goToFile(next ?? fileIndex);
    if (next === undefined)
      context.say("success", `That was the last file. ${context.keyOf("back")} goes back to the check.`);
  }

  private async undo({ entry: { change, missed }, diff }: WorkFile): Promise<void> {
    const { context, reader, comparison } = this;
    if (context.session.isRunning) throw new Refusal("The model is still working. Undo once it has stopped.");
    if (!change) return;
    const { line } = spotOf(reader.row.start);
    const isOneFile = spotOf(reader.selection.start).file === spotOf(reader.selection.end).file;
    if (!isOneFile) throw new Refusal("Undo takes one file at a time.");
    const undoable = undoableAt(change, diff, line, reader.anchor && this.linesAt(reader.selection));
    const from = missed ? this.work.verdict.from : comparison.from;
    if (!(await askToUndo(context, this.work, { from, to: comparison.to }, undoable))) return;
    reader.anchor = undefined;
    this.commenting.forgetDeletion();
    await this.follower.update();
    context.say("success", `Undone in ${change.path}. ${context.keyOf("undo")} brings it back.`);
  }

  private async redo(): Promise<void> {
    const path = await this.work.redo();
    await this.follower.update();
    this.context.say("success", `The change to ${path} is back.`);
  }

  private async edit({ entry: { change }, diff }: WorkFile): Promise<void> {
    const { line } = spotOf(this.reader.row.start);
    const at = line === HEADING ? diff?.lines.find(({ kind }) => kind !== "same") : diff?.lines[indexOf(diff, line)];
    const editing = change && this.context.host.editFile?.(change.location ?? change.path, at?.newLine ?? 0);
    // An editor that ends with an error may have saved first.
    await editing?.finally(() => this.work.refresh());
  }

  /** The selected lines as they are now, or as they were if all are removed. On a heading, the path. */
  private async copy({ key }: WorkFile): Promise<void> {
    const { context, reader } = this;
    const shown = this.linesAt(reader.selection);
    const kept = shown.filter(({ kind }) => kind !== "removed");
    const lines = (kept.length > 0 ? kept : shown).map(({ text }) => text);
    reader.anchor = undefined;
    await context.host.copy?.(lines.length > 0 ? lines.join("\n") : key);
    context.say("success", `Copied ${lines.length > 0 ? plural(lines.length, "line") : "the path"}.`);
  }
}
