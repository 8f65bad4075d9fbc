import { messageOf, Refusal } from "../core/refusal.js";
import type { PlanSession } from "../core/session.js";
import { wrap } from "../text/cells.js";
import type { Input } from "../text/keys.js";
import { type Palette, plainPalette } from "../text/palette.js";
import { visible } from "../text/visible.js";
import { Checks } from "./cited/check-cache.js";
import { hintFinder } from "./hints.js";
import { enabledIn, type Intent, route } from "./input.js";
import type { Command } from "./kit/commands.js";
import type { View } from "./kit/flat-view.js";
import type { Opening, Outcome, ReviewHost } from "./kit/host.js";
import { KeyPause } from "./kit/key-pause.js";
import { createKeymap, type Keymap, type KeySettings, keyLabel } from "./kit/keymap.js";
import type { Layout, PaneId, Size } from "./kit/layout.js";
import { memo } from "./kit/memo.js";
import type { Handler, Handlers, Screen, ScreenContext } from "./kit/screen.js";
import type { Snapshot, Tone } from "./kit/snapshot.js";
import { type Themed, themed } from "./kit/themed.js";
import { openScreens, tellOfAbandonedEdits } from "./opening.js";
import { ScreenStack } from "./stack.js";
import { ONE_SCREEN, viewOf } from "./strings/view.js";

export { KEY_PAUSE_MS } from "./kit/key-pause.js";

export type Action =
  | Input
  | Intent
  | { type: "resize"; size: Size }
  | { type: "theme"; palette: Palette }
  /** The front end draws `snapshot.panes`, and this is how much room it leaves for them. */
  | { type: "layout"; layout: Layout }
  /** The first frame is on screen, which is when the pause for stray keys starts to count. */
  | { type: "shown" }
  /** The host ends the review. Drafts are stored. */
  | { type: "close"; notice?: string };

/** The review without a screen. Any front end draws `getSnapshot()` and passes on what the person does. */
export interface ReviewController {
  getSnapshot(): Snapshot;
  subscribe(listener: () => void): () => void;
  dispatch(action: Action): void;
  readonly outcome: Promise<Outcome>;
}

export interface ReviewOptions extends KeySettings {
  readonly session: PlanSession;
  readonly host: ReviewHost;
  readonly opening?: Opening;
  readonly size?: Size;
  readonly palette?: Palette;
  /** Whether the outline stands beside the plan where the layout has room for it. It does by default. */
  readonly sidePane?: boolean;
  /** A clock in milliseconds. */
  readonly now?: () => number;
}

/** How often an open field is stored, which is the most typing that a crash can lose. */
export const DRAFT_INTERVAL_MS = 2000;
const SMALLEST: Size = { columns: 20, rows: 8 };
const HEADER_AND_FOOTER_ROWS = 2;

/** Throws a Refusal when the opening screen has nothing to show. */
export function createReview(options: ReviewOptions): ReviewController {
  return new Controller(options);
}

class Controller implements ReviewController, ScreenContext {
  readonly session: PlanSession;
  readonly host: ReviewHost;
  readonly keymap: Keymap;
  readonly outcome: Promise<Outcome>;
  readonly checks: Checks = new Checks(this);
  layout: Layout = ONE_SCREEN;
  themed: Themed;
  private palette: Palette;
  private size: Size;
  private readonly stack: ScreenStack;
  private readonly hintsFor: ReturnType<typeof hintFinder>;
  private readonly pause: KeyPause;
  private readonly listeners = new Set<() => void>();
  private readonly noticeRowsOf = memo(noticeRowsOf);
  private readonly bodyOf = memo(bodyOf);
  private readonly stopWatching: () => void;
  private resolve: ((outcome: Outcome) => void) | undefined;
  private notice: { tone: Tone; text: string } | undefined;
  private snapshot: Snapshot | undefined;
  private isStale = true;
  private draftTimer: NodeJS.Timeout | undefined;

  constructor({ session, host, opening = { screen: "review" }, sidePane = true, ...options }: ReviewOptions) {
    this.session = session;
    this.host = host;
    this.keymap = createKeymap(options, host.takenKeys);
    this.hintsFor = hintFinder(this.keymap);
    this.palette = options.palette ?? plainPalette;
    this.themed = themed(this.palette);
    this.size = options.size ?? { columns: 80, rows: 24 };
    this.pause = new KeyPause(options.now ?? (() => performance.now()));
    this.stack = new ScreenStack(() => ({ layout: this.layout, body: this.body, hasSidePane: sidePane }));
    this.outcome = new Promise((resolve) => {
      this.resolve = resolve;
    });

    const afterwards = openScreens(this, opening);
    this.stopWatching = this.watchSession();
    if (afterwards) this.run(afterwards);
    if (host.abandonedEdits) this.run(() => tellOfAbandonedEdits(this));
    if (session.problem) this.say("error", session.problem);
    this.pauseKeys();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Built on demand, so a burst of keys costs one layout. While no screen is open, the last snapshot is returned. */
  readonly getSnapshot = (): Snapshot => {
    const screen = this.stack.active;
    if (this.snapshot && !(this.isStale && screen)) return this.snapshot;
    const { size, palette, notice, body, isTooSmall } = this;
    const isShown = screen !== undefined && !isTooSmall;
    const panes = isShown ? this.stack.panes() : {};
    let view: View | undefined;
    this.snapshot = {
      size,
      palette,
      bodyHeight: body.rows,
      panes,
      isTooSmall,
      get view(): View {
        const pane = Object.values(panes).find(({ hasFocus }) => hasFocus);
        view ??= pane ? viewOf(pane, palette) : { screen: isTooSmall ? "too-small" : "blank", title: "" };
        return view;
      },
      notice: notice && { tone: notice.tone, rows: this.noticeRowsOf(size, notice.text) },
      hints: isShown ? this.hintsFor(screen, enabledIn(this.handlersOf(screen)), body.columns - 2) : [],
    };
    // Set last: if the layout throws, the next call must throw too, and not return the previous snapshot.
    this.isStale = false;
    return this.snapshot;
  };

  readonly dispatch = (action: Action): void => {
    switch (action.type) {
      case "resize":
        this.size = action.size;
        break;
      case "theme":
        this.palette = action.palette;
        this.themed = themed(action.palette);
        break;
      case "layout":
        this.layout = action.layout;
        break;
      case "close":
        this.finish({ kind: "closed", notice: action.notice });
        break;
      case "shown":
        this.pauseKeys();
        return;
      case "mouse":
        // Only the front end knows what it drew at a cell, so it sends `point` instead.
        return;
      default:
        this.run(() => this.receive(action));
    }
    this.changed();
  };

  roomOf(screen: Screen): Size {
    return this.stack.roomOf(screen);
  }

  placeOf(screen: Screen): PaneId {
    return this.stack.placeOf(screen);
  }

  get hasDialog(): boolean {
    return this.stack.screenIn("dialog") !== undefined;
  }

  push(screen: Screen): void {
    const { second } = this.stack;
    if (second && (screen.place === "second" || screen.place === "outline")) this.remove(second);
    if (this.resolve) this.stack.screens.push(screen);
    else dismiss(screen);
    this.changed();
  }

  remove(screen: Screen): void {
    const index = this.stack.screens.indexOf(screen);
    if (index === -1) return;
    if (index === 0) this.finish({ kind: "closed" });
    for (const removed of this.stack.removeFrom(index)) {
      dismiss(removed);
      if (removed.parting) this.say("warning", removed.parting);
    }
    this.changed();
  }

  setBackdrop(screen: Screen): void {
    this.stack.backdrop = screen;
  }

  finish(outcome: Outcome): void {
    const { resolve } = this;
    if (!resolve) return;
    this.resolve = undefined;
    this.stopWatching();
    clearTimeout(this.draftTimer);
    const screens = this.stack.removeFrom(0);
    for (const screen of screens) dismiss(screen);
    const unsaved = screens.map((screen) => screen.unsaved?.() ?? "").join("");
    const words = [
      outcome.kind === "closed" && outcome.notice,
      ...screens.map(({ parting }) => parting),
      unsaved && `Not sent:\n${unsaved}`,
    ];
    resolve(outcome.kind === "closed" ? { ...outcome, notice: words.filter(Boolean).join(" ") || undefined } : outcome);
  }

  inBackground(work: () => Promise<void>): void {
    this.run(work);
  }

  async unlessFocusMoves<Result>(work: Promise<Result> | undefined): Promise<Result | undefined> {
    const { active } = this.stack;
    const result = await work;
    return this.stack.active === active ? result : undefined;
  }

  redraw(): void {
    this.changed();
  }

  say(tone: Tone, text: string): void {
    this.notice = { tone, text: visible(text) };
    this.changed();
  }

  pauseKeys(except?: readonly Command[]): void {
    this.pause.start(except);
  }

  keyOf(command: Command): string {
    return keyLabel(this.keymap.keys[command][0] ?? "unbound");
  }

  private get isTooSmall(): boolean {
    return this.size.columns < SMALLEST.columns || this.size.rows < SMALLEST.rows;
  }

  private get body(): Size {
    return this.bodyOf(this.size, this.noticeRowsOf(this.size, this.notice?.text).length);
  }

  private receive(input: Parameters<typeof route>[0]): void | Promise<void> {
    const { stack, keymap, pause, isTooSmall } = this;
    const handler = route(input, { stack, keymap, pause, isTooSmall, handlersOf: (screen) => this.handlersOf(screen) });
    if (!handler) return;
    this.notice = undefined;
    return handler();
  }

  private keepDraftsSoon(): void {
    this.draftTimer ??= setTimeout(() => {
      this.draftTimer = undefined;
      for (const screen of [...this.stack.screens]) this.run(() => screen.keepDraft?.());
    }, DRAFT_INTERVAL_MS).unref();
  }

  private handlersOf(screen: Screen): Handlers {
    const { back, ...handlers } = screen.handlers();
    const { otherPane, second } = this.stack;
    return {
      ...handlers,
      focus: otherPane && (() => this.stack.focus(otherPane)),
      // A second pane closes before the screen that it belongs to, whichever of them has the focus.
      back: back || (() => this.remove(second ?? screen)),
      close: () => this.finish({ kind: "closed" }),
    };
  }

  /** Runs a handler. If it throws or rejects, the error becomes a notice and the screen stays as it was. */
  private run(handler: Handler): void {
    const report = (error: unknown): void =>
      this.say("error", (!(error instanceof Refusal) && this.host.reportBug?.(error)) || messageOf(error));
    try {
      handler()?.then(() => this.changed(), report);
    } catch (error) {
      report(error);
    }
  }

  private watchSession(): () => void {
    const { session } = this;
    const [round, wasPlanning] = [session.round?.id, session.isPlanning];
    return session.subscribe(() => {
      if (session.round?.id !== round || session.isPlanning !== wasPlanning) {
        this.finish({ kind: "closed", notice: "The review closed, because its plan is no longer the current one." });
      }
      for (const screen of [...this.stack.screens]) screen.sessionChanged?.();
      if (session.problem) this.say("error", session.problem);
      this.changed();
    });
  }

  private changed(): void {
    this.isStale = true;
    const { active } = this.stack;
    if (!this.isTooSmall) active?.shown?.();
    if (active?.keepDraft) this.keepDraftsSoon();
    for (const listener of this.listeners) listener();
  }
}

function noticeRowsOf({ columns, rows }: Size, notice: string | undefined): string[] {
  if (notice === undefined) return [];
  return wrap(notice, Math.max(columns, SMALLEST.columns) - 2).slice(0, Math.max(3, Math.floor(rows / 3)));
}

function bodyOf({ columns, rows }: Size, noticeRows: number): Size {
  return {
    columns: Math.max(columns, SMALLEST.columns),
    rows: Math.max(rows, SMALLEST.rows) - HEADER_AND_FOOTER_ROWS - (noticeRows || 1),
  };
}

function dismiss(screen: Screen): void {
  screen.keepDraft?.();
  screen.leave?.();
}
