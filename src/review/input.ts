import type { Input, Key } from "../text/keys.js";
import type { Command } from "./kit/commands.js";
import type { Target } from "./kit/content.js";
import type { KeyPause } from "./kit/key-pause.js";
import { commandFor, type Keymap } from "./kit/keymap.js";
import type { PaneId } from "./kit/layout.js";
import type { Handler, Handlers, Screen } from "./kit/screen.js";
import type { ScreenStack } from "./stack.js";

/** Input for a front end that has no key bytes. Without a `pane`, it goes to the pane that has the focus. */
export type Intent =
  /** The same as pressing the command's key. */
  | { type: "command"; name: Command }
  /** A click, or with `isDrag` a move with the button held. It never approves. */
  | { type: "point"; target?: Target; pane?: PaneId; isDrag?: boolean }
  | { type: "wheel"; rows: number; pane?: PaneId };

interface Receiver {
  readonly stack: ScreenStack;
  readonly keymap: Keymap;
  readonly pause: KeyPause;
  readonly isTooSmall: boolean;
  handlersOf(screen: Screen): Handlers;
}

const NOTHING: Handler = () => {};

/** Works out what some input does, and to which screen. Gives nothing for input that must be dropped. */
export function route(input: Exclude<Input, { type: "mouse" }> | Intent, receiver: Receiver): Handler | undefined {
  const { stack, keymap, pause } = receiver;
  const screen = stack.active;
  if (!screen) return undefined;
  if (input.type === "paste") pause.notePaste();
  const typed = input.type === "paste" || (input.type === "key" && screen.isTyping) ? input.text : undefined;
  const handlers = typed === undefined ? receiver.handlersOf(screen) : {};
  const command =
    input.type === "command" ? input.name : input.type === "key" ? commandOf(input, keymap, handlers) : undefined;

  // A paste outside a text field passes the pause, because step 2 of the approval restarts on any paste.
  const isHarmless = input.type === "paste" && !screen.isTyping;
  if (pause.drops(command) && !isHarmless) return undefined;
  // Nothing is typed or decided on a screen that cannot be seen.
  if (receiver.isTooSmall && command !== "back" && command !== "close") return undefined;

  if (command) return handlerFor(command, handlers);
  if (typed !== undefined) return () => screen.insert?.(typed, input.type === "paste" ? "paste" : "type");
  if (input.type === "point") return pointing(input, screen, receiver);
  if (input.type !== "wheel") return NOTHING;
  const under = "pane" in input && input.pane ? stack.screenIn(input.pane) : undefined;
  return () => (under ?? screen).wheel?.(input.rows);
}

export function enabledIn(handlers: Handlers): Command[] {
  return (Object.keys(handlers) as Command[]).filter((command) => handlers[command]);
}

function commandOf({ name, base }: Key, keymap: Keymap, handlers: Handlers): Command | undefined {
  const commands = enabledIn(handlers);
  return (base && commandFor(keymap, base, commands)) || commandFor(keymap, name, commands);
}

function handlerFor(command: Command, handlers: Handlers): Handler {
  return (Object.hasOwn(handlers, command) && handlers[command]) || NOTHING;
}

/** A click in the other pane moves the focus there first. Behind a dialog or a text field it does nothing. */
function pointing(
  { target, pane, isDrag = false }: Intent & { type: "point" },
  active: Screen,
  { stack, handlersOf }: Receiver,
): Handler {
  const screen = pane ? stack.screenIn(pane) : active;
  if (!screen || (screen !== active && (isDrag || screen !== stack.otherPane))) return NOTHING;
  return () => {
    if (screen !== active) stack.focus(screen);
    if (!target || !("command" in target)) return target && screen.point?.(target, isDrag);
    const isClickable = !isDrag && (screen.clickableCommands?.includes(target.command) ?? true);
    if (isClickable) return handlerFor(target.command, handlersOf(screen))();
  };
}
