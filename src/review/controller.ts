import { messageOf, Refusal } from "../core/refusal.js";
import type { PlanSession } from "../core/session.js";
import { wrap } from "../text/cells.js";
import type { Input, Key } from "../text/keys.js";
import { type Palette, plainPalette } from "../text/palette.js";
import { visible } from "../text/visible.js";
import { ONE_SCREEN } from "./classic/layout.js";
import type { View } from "./classic/types.js";
import { classicView } from "./classic/view.js";
import type { Command } from "./commands.js";
import type { Target } from "./content.js";
import { Checks } from "./files/checks.js";
import { hintFinder } from "./hints.js";
import type { Opening, Outcome, ReviewHost } from "./host.js";
import { KeyPause } from "./key-pause.js";
import { commandFor, createKeymap, type Keymap, type KeySettings, keyLabel } from "./keymap.js";
import type { Layout, PaneId, Size } from "./layout.js";
import { openScreens } from "./opening.js";
import type { Handler, Handlers, Screen, ScreenContext } from "./screen.js";
import { ScreenStack } from "./stack.js";
import { type Themed, themed } from "./themed.js";
import type { Snapshot, Tone } from "./view.js";

export { KEY_PAUSE_MS } from "./key-pause.js";

/** What a person means, for a front end that has no key bytes. Without a `pane`, it is the one with the focus. */
export type Intent =
  /** The same as pressing the command's key. */
  | { type: "command"; name: Command }
  /** A click, or with `isDrag` a move with the button held. It never approves. */
  | { type: "point"; target?: Target; pane?: PaneId; isDrag?: boolean }
  | { type: "wheel"; rows: number; pane?: PaneId };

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
  readonly checks: Checks = new Checks(this);
  layout: Layout = ONE_SCREEN;
  themed: Themed;
  private palette: Palette;
  private size: Size;
  private readonly stack: ScreenStack;
  private readonly hintsFor: ReturnType<typeof hintFinder>;
  private readonly pause: KeyPause;
  private readonly listeners = new Set<() => void>();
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
    if (session.problem) this.say("error", session.problem);
    this.pauseKeys();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Built on demand, so a burst of keys costs one layout. Between screens it stays what it was. */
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
      get view(): View {
        const pane = Object.values(panes).find(({ hasFocus }) => hasFocus);
        view ??= pane ? classicView(pane, palette) : { screen: isTooSmall ? "too-small" : "blank", title: "" };
        return view;
      },
      notice: notice && { tone: notice.tone, rows: this.noticeRows() },
      hints: isShown ? this.hintsFor(screen, enabled(this.handlersOf(screen)), body.columns - 2) : [],
    };
    // Only now, so that a layout that throws is not hidden behind the frame before it.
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
    return {
      columns: Math.max(this.size.columns, SMALLEST.columns),
      rows: Math.max(this.size.rows, SMALLEST.rows) - HEADER_AND_FOOTER_ROWS - (this.noticeRows().length || 1),
    };
  }

  private receive(input: Exclude<Input, { type: "mouse" }> | Intent): void | Promise<void> {
    const screen = this.stack.active;
    if (!screen) return;
    if (input.type === "paste") this.pause.notePaste();
    const typed = input.type === "paste" || (input.type === "key" && screen.isTyping) ? input.text : undefined;
    const handlers = typed === undefined ? this.handlersOf(screen) : {};
    const command = input.type === "command" ? input.name : input.type === "key" && this.commandOf(input, handlers);

    // A paste that types nothing is let through, so that the approval learns of it.
    const isHarmless = input.type === "paste" && !screen.isTyping;
    if (this.pause.drops(command || undefined) && !isHarmless) return;
    // Nothing is typed or decided on a screen that cannot be seen.
    if (this.isTooSmall && command !== "back" && command !== "close") return;

    this.notice = undefined;
    if (command) return perform(handlers, command);
    if (typed !== undefined) return screen.insert?.(typed, input.type === "paste" ? "paste" : "type");
    if (input.type === "point") return this.point(input, screen);
    if (input.type !== "wheel") return;
    const under = "pane" in input && input.pane ? this.stack.screenIn(input.pane) : undefined;
    (under ?? screen).wheel?.(input.rows);
  }

  private commandOf({ name, base }: Key, handlers: Handlers): Command | undefined {
    const commands = enabled(handlers);
    return (base && commandFor(this.keymap, base, commands)) || commandFor(this.keymap, name, commands);
  }

  private point({ target, pane, isDrag = false }: Intent & { type: "point" }, active: Screen): void | Promise<void> {
    if (target && "command" in target) {
      const isClickable = !isDrag && (active.clickableCommands?.includes(target.command) ?? true);
      return isClickable ? perform(this.handlersOf(active), target.command) : undefined;
    }
    const screen = pane ? this.stack.screenIn(pane) : active;
    if (screen && screen !== active) {
      if (isDrag || screen !== this.stack.otherPane) return;
      this.stack.focus(screen);
    }
    if (target) return screen?.point?.(target, isDrag);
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

  /** Whatever a handler refuses, at once or later, becomes a notice and leaves the screen as it was. */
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
    const [round, wasOff] = [session.round?.id, session.phase === "off"];
    return session.subscribe(() => {
      if (session.round?.id !== round || (session.phase === "off") !== wasOff) {
        this.finish({ kind: "closed", notice: "The review closed, because its round is no longer the active one." });
      }
      for (const screen of [...this.stack.screens]) screen.sessionChanged?.();
      if (session.problem) this.say("error", session.problem);
      this.changed();
    });
  }

  private noticeRows(): string[] {
    const { notice, size } = this;
    if (!notice) return [];
    return wrap(notice.text, Math.max(size.columns, SMALLEST.columns) - 2).slice(
      0,
      Math.max(3, Math.floor(size.rows / 3)),
    );
  }

  private changed(): void {
    this.isStale = true;
    const { active } = this.stack;
    if (!this.isTooSmall) active?.shown?.();
    if (active?.keepDraft) this.keepDraftsSoon();
    for (const listener of this.listeners) listener();
  }
}

function dismiss(screen: Screen): void {
  screen.keepDraft?.();
  screen.leave?.();
}

function perform(handlers: Handlers, command: Command): void | Promise<void> {
  const handler = Object.hasOwn(handlers, command) && handlers[command];
  if (handler) return handler();
}

function enabled(handlers: Handlers): Command[] {
  return (Object.keys(handlers) as Command[]).filter((command) => handlers[command]);
}
