import { messageOf } from "../core/refusal.js";
import type { PlanSession } from "../core/session.js";
import { wrap } from "../text/cells.js";
import type { Input } from "../text/keys.js";
import { type Palette, plainPalette } from "../text/palette.js";
import { visible } from "../text/visible.js";
import type { Command } from "./commands.js";
import { hintsFor } from "./hints.js";
import type { Opening, Outcome, ReviewHost } from "./host.js";
import { commandFor, createKeymap, type Keymap, type KeySettings, keyLabel } from "./keymap.js";
import { openScreens } from "./opening.js";
import type { Handler, Handlers, Screen, ScreenContext } from "./screen.js";
import type { Size, Snapshot, Tone } from "./view.js";

export type Action =
  | Input
  | { type: "resize"; size: Size }
  | { type: "theme"; palette: Palette }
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
  /** A clock in milliseconds. */
  readonly now?: () => number;
}

export const KEY_PAUSE_MS = 300;
/** The most typing that a crash can cost. */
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
  palette: Palette;
  private size: Size;
  private readonly now: () => number;
  private readonly screens: Screen[] = [];
  private readonly listeners = new Set<() => void>();
  private readonly stopWatching: () => void;
  private resolve: ((outcome: Outcome) => void) | undefined;
  private notice: { tone: Tone; text: string } | undefined;
  private snapshot: Snapshot | undefined;
  private isStale = true;
  private pausedUntil = 0;
  private draftTimer: NodeJS.Timeout | undefined;

  constructor({ session, host, opening = { screen: "review" }, ...options }: ReviewOptions) {
    this.session = session;
    this.host = host;
    this.keymap = createKeymap(options);
    this.palette = options.palette ?? plainPalette;
    this.size = options.size ?? { columns: 80, rows: 24 };
    this.now = options.now ?? (() => performance.now());
    this.outcome = new Promise((resolve) => {
      this.resolve = resolve;
    });

    const afterwards = openScreens(this, opening);
    this.stopWatching = this.watchSession();
    if (afterwards) this.run(afterwards);
    if (session.problem) this.say("error", session.problem);
    this.pauseKeys();
  }

  get width(): number {
    return Math.max(this.size.columns, SMALLEST.columns);
  }

  get height(): number {
    return Math.max(this.size.rows, SMALLEST.rows) - HEADER_AND_FOOTER_ROWS - (this.noticeRows().length || 1);
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Built on demand, so a burst of keys costs one layout. Between screens it stays what it was. */
  readonly getSnapshot = (): Snapshot => {
    const screen = this.screens.at(-1);
    if (this.snapshot && !(this.isStale && screen)) return this.snapshot;
    const { size, palette, notice } = this;
    const isShown = screen !== undefined && !this.isTooSmall;
    this.snapshot = {
      size,
      palette,
      bodyHeight: this.height,
      view: isShown ? screen.view() : { screen: this.isTooSmall ? "too-small" : "blank", title: "" },
      notice: notice && { tone: notice.tone, rows: this.noticeRows() },
      hints: isShown ? hintsFor(screen, enabled(this.handlersOf(screen)), this.keymap, this.width - 2) : [],
    };
    // Only now, so that a layout that throws is not hidden behind the frame before it.
    this.isStale = false;
    return this.snapshot;
  };

  readonly dispatch = (action: Action): void => {
    if (action.type === "resize") this.size = action.size;
    else if (action.type === "theme") this.palette = action.palette;
    else if (action.type === "close") this.finish({ kind: "closed", notice: action.notice });
    else if (action.type === "shown") {
      this.pauseKeys();
      return;
    } else this.run(() => this.receive(action));
    this.changed();
  };

  push(screen: Screen): void {
    if (this.resolve) this.screens.push(screen);
    else dismiss(screen);
    this.changed();
  }

  remove(screen: Screen): void {
    const index = this.screens.indexOf(screen);
    if (index === -1) return;
    if (index === 0) this.finish({ kind: "closed" });
    for (const removed of this.screens.splice(index).reverse()) dismiss(removed);
    this.changed();
  }

  finish(outcome: Outcome): void {
    const { resolve } = this;
    if (!resolve) return;
    this.resolve = undefined;
    this.stopWatching();
    clearTimeout(this.draftTimer);
    const screens = this.screens.splice(0).reverse();
    for (const screen of screens) dismiss(screen);
    const unsaved = screens.map((screen) => screen.unsaved?.() ?? "").join("");
    if (outcome.kind !== "closed" || !unsaved) resolve(outcome);
    else resolve({ kind: "closed", notice: `${outcome.notice ?? ""} Not sent:\n${unsaved}`.trimStart() });
  }

  say(tone: Tone, text: string): void {
    this.notice = { tone, text: visible(text) };
    this.changed();
  }

  pauseKeys(): void {
    this.pausedUntil = this.now() + KEY_PAUSE_MS;
  }

  keyOf(command: Command): string {
    return keyLabel(this.keymap.keys[command][0] ?? "unbound");
  }

  private get isTooSmall(): boolean {
    return this.size.columns < SMALLEST.columns || this.size.rows < SMALLEST.rows;
  }

  private receive(input: Input): void | Promise<void> {
    const screen = this.screens.at(-1);
    if (!screen || this.now() < this.pausedUntil) return;
    const handlers = this.handlersOf(screen);
    // Nothing is typed or decided on a screen that cannot be seen.
    const commands: Command[] = this.isTooSmall ? ["back", "close"] : enabled(handlers);
    if (this.isTooSmall && (input.type !== "key" || input.text)) return;

    this.notice = undefined;
    if (input.type === "wheel") return screen.wheel?.(input.rows);
    if (input.type === "paste") return screen.insert?.(input.text, "paste");
    if (screen.isTyping && input.text) return screen.insert?.(input.text, "type");
    const command = commandFor(this.keymap, input.name, commands);
    const handler = command && handlers[command];
    if (handler) return handler();
  }

  private keepDraftsSoon(): void {
    this.draftTimer ??= setTimeout(() => {
      this.draftTimer = undefined;
      for (const screen of [...this.screens]) this.run(() => screen.keepDraft?.());
    }, DRAFT_INTERVAL_MS).unref();
  }

  private handlersOf(screen: Screen): Handlers {
    const { back, ...handlers } = screen.handlers();
    return {
      ...handlers,
      back: back || (() => this.remove(screen)),
      close: () => this.finish({ kind: "closed" }),
    };
  }

  /** Whatever a handler refuses, at once or later, becomes a notice and leaves the screen as it was. */
  private run(handler: Handler): void {
    const report = (error: unknown): void => this.say("error", messageOf(error));
    try {
      handler()?.then(() => this.changed(), report);
    } catch (error) {
      report(error);
    }
  }

  private watchSession(): () => void {
    const { session } = this;
    const [round, wasOff] = [session.round?.id, session.phase === "off"];
    return session.subscribe(() => {
      if (session.round?.id !== round || (session.phase === "off") !== wasOff) {
        this.finish({ kind: "closed", notice: "The review closed, because its round is no longer the active one." });
      }
      for (const screen of [...this.screens]) screen.sessionChanged?.();
      if (session.problem) this.say("error", session.problem);
      this.changed();
    });
  }

  private noticeRows(): string[] {
    return this.notice
      ? wrap(this.notice.text, this.width - 2).slice(0, Math.max(3, Math.floor(this.size.rows / 3)))
      : [];
  }

  private changed(): void {
    this.isStale = true;
    if (this.screens.at(-1)?.keepDraft) this.keepDraftsSoon();
    for (const listener of this.listeners) listener();
  }
}

function dismiss(screen: Screen): void {
  screen.keepDraft?.();
  screen.leave?.();
}

function enabled(handlers: Handlers): Command[] {
  return (Object.keys(handlers) as Command[]).filter((command) => handlers[command]);
}
