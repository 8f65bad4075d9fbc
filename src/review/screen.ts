import type { PlanSession } from "../core/session.js";
import type { Palette } from "../text/palette.js";
import type { Command } from "./commands.js";
import type { Outcome, ReviewHost } from "./host.js";
import type { Keymap } from "./keymap.js";
import type { Tone, View } from "./view.js";

export type Handler = () => void | Promise<void>;

/** The commands that apply right now, in the order of their hints. One that is absent neither fires nor shows. */
export type Handlers = Partial<Record<Command, Handler | false | undefined>>;

/** One screen's state and behaviour. The controller keeps a stack of them, and the top one gets the keys. */
export interface Screen {
  handlers(): Handlers;
  view(): View;
  /** Footer words that differ from the key table's; `false` hides a hint. */
  hints?(): Partial<Record<Command, string | false>>;
  /** While true, printable keys go to `insert` and never act as commands. */
  readonly isTyping?: boolean;
  insert?(text: string, how: "type" | "paste"): void;
  wheel?(rows: number): void;
  /** Called on every screen of the stack after the session changed. */
  sessionChanged?(): void;
  /** Stores half-typed text. Called now and then while keys arrive, and before the screen goes away. */
  keepDraft?(): void;
  /** Called when the screen goes away for any reason. */
  leave?(): void;
  /** Typed text that no later review would offer, so that closing can hand it back to the person. */
  unsaved?(): string;
}

/** What a screen may know and do. */
export interface ScreenContext {
  readonly session: PlanSession;
  readonly host: ReviewHost;
  readonly keymap: Keymap;
  readonly palette: Palette;
  /** The cells that a screen's body has. */
  readonly width: number;
  readonly height: number;
  push(screen: Screen): void;
  /** Takes a screen, and any above it, off the stack. The review closes with its last screen. */
  remove(screen: Screen): void;
  finish(outcome: Outcome): void;
  say(tone: Tone, text: string): void;
  /** Drops the keys of the next moment, which were meant for the screen before. */
  pauseKeys(): void;
  /** The first key of a command, as help writes it. */
  keyOf(command: Command): string;
}
