import type { PlanSession } from "../../core/session.js";
import type { Revision } from "../../core/state.js";
import type { PlanCheck } from "../../text/references/citations.js";
import type { Command } from "./commands.js";
import type { ScreenView, Target } from "./content.js";
import type { Outcome, ReviewHost } from "./host.js";
import type { Keymap } from "./keymap.js";
import type { Layout, PaneId, Size } from "./layout.js";
import type { Tone } from "./snapshot.js";
import type { Themed } from "./themed.js";

export type Handler = () => void | Promise<void>;

/** The commands that apply right now, in the order of their hints. One that is absent neither fires nor shows. */
export type Handlers = Partial<Record<Command, Handler | false | undefined>>;

/** Footer words that differ from the key table's; `false` hides a hint. */
export type HintWords = Partial<Record<Command, string | false>>;

/** One screen's state and behaviour. The controller keeps a stack of them, and each shows in a pane. */
export interface Screen {
  readonly place: PaneId;
  /** For an inline field: the screen that it opens in, and the rows that it needs there. */
  readonly inline?: { readonly within: Screen; rows(): number };
  /** For a second pane: the rows that would show all of it. It must not depend on the room. */
  readonly mostRows?: number;
  /** What the side pane shows beside this screen. Tab puts it on the stack. */
  readonly outline?: Screen;
  handlers(): Handlers;
  /** Must change nothing: a front end may ask for any number of views between two actions, or for none. */
  view(): ScreenView;
  hints?(): HintWords;
  /** Words for the list of keys that differ from the key table's; `false` leaves a command out. */
  readonly help?: HintWords;
  /** While true, printable keys go to `insert` and never act as commands, and the focus stays here. */
  readonly isTyping?: boolean;
  insert?(text: string, how: "type" | "paste"): void;
  wheel?(rows: number): void;
  /** A click on one of the screen's rows, or a drag onto it. */
  point?(target: Target, isDrag: boolean): void | Promise<void>;
  /** The only commands that a click on the footer may run here. Without a list, any may. */
  readonly clickableCommands?: readonly Command[];
  /** Called on every screen of the stack after the session changed. */
  sessionChanged?(): void;
  /** Called after each change while the screen has the focus and can be seen. */
  shown?(): void;
  /** Stores half-typed text. Called now and then while keys arrive, and before the screen goes away. */
  keepDraft?(): void;
  /** Called when the screen goes away for any reason. */
  leave?(): void;
  /** What the person is told when the screen goes away without a result. */
  readonly parting?: string;
  /** Typed text that no later review would offer, so that closing can hand it back to the person. */
  unsaved?(): string;
}

/** What a screen may know and do. */
export interface ScreenContext {
  readonly session: PlanSession;
  readonly host: ReviewHost;
  readonly keymap: Keymap;
  readonly layout: Layout;
  readonly themed: Themed;
  /** How the files that each revision cites stand in the workspace. */
  readonly checks: { of(revision: Revision): PlanCheck | undefined; start(revision: Revision): void };
  /** The cells that a screen has for its content. */
  roomOf(screen: Screen): Size;
  /** The pane that a screen is shown in. It differs from `screen.place` if the layout has no such pane. */
  placeOf(screen: Screen): PaneId;
  /** Whether a dialog lies over the other panes. */
  readonly hasDialog: boolean;
  push(screen: Screen): void;
  /** Takes a screen, and any above it, off the stack. The review closes with its last screen. */
  remove(screen: Screen): void;
  /** Shows a screen behind dialogs that have no other under them. It takes no keys. */
  setBackdrop(screen: Screen): void;
  finish(outcome: Outcome): void;
  /** Runs work that no key waits for, and draws again when it is done. */
  inBackground(work: () => Promise<void>): void;
  /** Gives the result only if the screen that has the keys now still has them by then. */
  unlessFocusMoves<Result>(work: Promise<Result> | undefined): Promise<Result | undefined>;
  /** Draws again, after a change that no key and no record made. */
  redraw(): void;
  say(tone: Tone, text: string): void;
  /** Ignores input other than these commands for `KEY_PAUSE_MS`, since it was meant for the previous screen. */
  pauseKeys(except?: readonly Command[]): void;
  /** The key for a command, as help writes it. */
  keyOf(command: Command): string;
}
