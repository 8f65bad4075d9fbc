import { boundaryAt } from "../graphemes.js";
import { type Caret, MOTIONS } from "./motions.js";

interface Content {
  readonly lines: readonly string[];
  readonly caret: Caret;
  /** The version that a `replace` last took the text from. It is part of the history, so undo takes it back too. */
  readonly origin?: number;
}

export interface TextBuffer extends Content {
  readonly undone: readonly Content[];
  readonly done: readonly Content[];
  /** The kind of edit that the next one may join, so that undo goes back a word at a time. */
  readonly run?: "typing" | "deleting";
  /** No line is longer than this, now or in the history. It spares the wrapper a look at every line for each key. */
  readonly longestLine: number;
}

export type Edit =
  | { type: "type" | "paste"; text: string }
  | { type: "replace"; text: string; origin?: number }
  | { type: "move" | "delete"; motion: keyof typeof MOTIONS }
  | { type: "place"; caret: Caret }
  | { type: "undo" | "redo" };

const UNDO_STEPS = 200;

export function createBuffer(text: string): TextBuffer {
  const lines = text.split("\n");
  return { lines, caret: { line: 0, column: 0 }, done: [], undone: [], longestLine: longestOf(lines) };
}

export function textOf(buffer: TextBuffer): string {
  return buffer.lines.join("\n");
}

/** The editor's reducer. */
export function edit(buffer: TextBuffer, action: Edit): TextBuffer {
  const next = editWithHistory(buffer, action);
  // Only a replacement can change lines other than those from the old caret to the new one.
  const [from, to] = [buffer.caret.line, next.caret.line].sort((a, b) => a - b) as [number, number];
  const touched = action.type === "replace" ? next.lines : next.lines.slice(from, to + 1);
  return { ...next, longestLine: Math.max(buffer.longestLine, longestOf(touched)) };
}

function longestOf(lines: readonly string[]): number {
  return lines.reduce((longest, { length }) => Math.max(longest, length), 0);
}

/** History is recorded here alone, around whatever changed the text. */
function editWithHistory(buffer: TextBuffer, action: Edit): Omit<TextBuffer, "longestLine"> {
  const { lines, caret, origin, done, undone } = buffer;
  const present = { lines, caret, origin };
  if (action.type === "undo") {
    const past = done.at(-1);
    return past ? { ...past, done: done.slice(0, -1), undone: [...undone, present] } : buffer;
  }
  if (action.type === "redo") {
    const future = undone.at(-1);
    return future ? { ...future, done: [...done, present], undone: undone.slice(0, -1) } : buffer;
  }

  const next = { ...change(present, action), origin: (action.type === "replace" && action.origin) || origin };
  if (next.lines === lines) return { ...next, done, undone };

  const run = runOf(action);
  const startsWord = action.type === "type" && /^\s/.test(action.text);
  if (run && run === buffer.run && !startsWord) return { ...next, done, undone: [], run };
  // Past the limit the oldest steps merge, so undo still ends at the original text.
  return { ...next, done: [...(done.length < UNDO_STEPS ? done : done.toSpliced(1, 1)), present], undone: [], run };
}

function runOf(action: Edit): TextBuffer["run"] {
  if (action.type === "type") return "typing";
  return action.type === "delete" && (action.motion === "left" || action.motion === "right") ? "deleting" : undefined;
}

function change({ lines, caret }: Content, action: Edit): Content {
  switch (action.type) {
    case "type":
    case "paste":
      return splice(lines, caret, caret, action.text.replace(/\r\n?/g, "\n"));
    case "replace": {
      const replaced = action.text === lines.join("\n") ? lines : action.text.split("\n");
      return { lines: replaced, caret: { line: Math.min(caret.line, replaced.length - 1), column: 0 } };
    }
    case "place":
      return { lines, caret: action.caret };
    case "move":
      return { lines, caret: MOTIONS[action.motion](lines, caret) };
    case "delete": {
      const other = MOTIONS[action.motion](lines, caret);
      const isBefore = other.line < caret.line || (other.line === caret.line && other.column < caret.column);
      return isBefore ? splice(lines, other, caret, "") : splice(lines, caret, other, "");
    }
    default:
      return { lines, caret };
  }
}

function splice(lines: readonly string[], from: Caret, to: Caret, text: string): Content {
  if (text === "" && from.line === to.line && from.column === to.column) return { lines, caret: from };
  const after = lines[to.line]?.slice(to.column) ?? "";
  const inserted = `${lines[from.line]?.slice(0, from.column)}${text}${after}`.split("\n");
  const last = inserted.at(-1) ?? "";
  return {
    lines:
      inserted.length === 1
        ? lines.toSpliced(from.line, to.line - from.line + 1, last)
        : lines.slice(0, from.line).concat(inserted, lines.slice(to.line + 1)),
    caret: { line: from.line + inserted.length - 1, column: boundaryFrom(last, last.length - after.length) },
  };
}

/** An edit can fuse its neighbours into one grapheme, which the caret must not sit inside. */
function boundaryFrom(line: string, column: number): number {
  if (column === line.length || line.charCodeAt(column) < 0x300) return column;
  return boundaryAt(line, column).after;
}
