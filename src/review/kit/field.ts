import type { Position } from "../../text/blocks.js";
import { widthOf } from "../../text/cells.js";
import { createBuffer, type Edit, edit, type TextBuffer, textOf } from "../../text/editing/buffer.js";
import type { Caret } from "../../text/editing/motions.js";
import { caretAt, createWrapper, locate, type WrappedText } from "../../text/editing/soft-wrap.js";
import type { Cell } from "../../text/keys.js";
import { AT_START, compare, jump, reveal, rowsFrom, START, step } from "../../text/viewport.js";
import type { FieldView } from "./content.js";
import { memo } from "./memo.js";
import type { Handler, Handlers, ScreenContext } from "./screen.js";

export interface FieldOptions {
  readonly text: string;
  /** The line to start on. Without one the caret starts at the end. */
  readonly line?: number;
  readonly hasLineNumbers?: boolean;
  readonly isOneLine?: boolean;
  readonly placeholder?: string;
}

export interface FieldRoom {
  width(): number;
  height(): number;
}

/** A space after the line number, and one at the right edge. */
const NUMBER_MARGINS = 2;

/** The one text editor, behind the plan editor and every form. */
export class Field {
  private buffer: TextBuffer;
  /** Where the window was before the last edit. Until the first one, it is placed around the caret. */
  private lastTop: Position | undefined;
  /** The cell that vertical moves aim for, so that a short line on the way does not pull the caret left. */
  private goalCell: number | undefined;
  /** What an external editor that is still open has saved. */
  private savedOutside: string | undefined;
  private readonly wrapperFor = memo(createWrapper);
  private readonly wrap = memo((width: number, lines: readonly string[], longestLine: number) =>
    this.wrapperFor(width)(lines, longestLine),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly options: FieldOptions,
    private readonly room: FieldRoom,
    private readonly keepDraft?: () => void,
  ) {
    const buffer = createBuffer(options.text);
    const line = Math.min(options.line ?? 0, buffer.lines.length - 1);
    this.buffer = edit(
      buffer,
      options.line === undefined ? { type: "move", motion: "textEnd" } : { type: "place", caret: { line, column: 0 } },
    );
  }

  get origin(): number | undefined {
    return this.buffer.origin;
  }

  get text(): string {
    return this.savedOutside ?? textOf(this.buffer);
  }

  get caret(): Caret {
    return this.buffer.caret;
  }

  get beforeCaret(): string {
    const { lines, caret } = this.buffer;
    return lines[caret.line]?.slice(0, caret.column) ?? "";
  }

  get lineCount(): number {
    return this.buffer.lines.length;
  }

  /** The rows that the text fills, counting no further than `most`. */
  rowCount(most: number): number {
    return rowsFrom(this.wrapped(), START, most).length;
  }

  apply(action: Edit): void {
    // Typing only moves the caret on, so a burst of it need not lay out the window after each letter.
    if (action.type !== "type" || !this.lastTop) this.lastTop = this.top;
    this.buffer = edit(this.buffer, action);
    this.goalCell = undefined;
  }

  insert(text: string, how: "type" | "paste"): void {
    this.apply({
      type: how,
      text: this.options.isOneLine ? text.replace(/[\r\n]+$/, "").replace(/[\r\n]+/g, " ") : text,
    });
  }

  moveRows(rows: number): void {
    const { lines, caret } = this.buffer;
    const wrapped = this.wrapped();
    const { at, before } = locate(wrapped, lines, caret);
    const cell = this.goalCell ?? widthOf(before);
    this.apply({ type: "place", caret: caretAt(wrapped, lines, step(wrapped, at, rows), cell) });
    this.goalCell = cell;
  }

  placeCaret({ row, column }: Cell): void {
    const wrapped = this.wrapped();
    this.apply({ type: "place", caret: caretAt(wrapped, this.buffer.lines, step(wrapped, this.top, row), column) });
  }

  /** Returns false if the editor failed. Whatever it saved goes into the field either way, as one undo step. */
  async editExternally(): Promise<boolean> {
    const keep = (text: string): void => {
      this.savedOutside = text;
      this.keepDraft?.();
    };
    try {
      const result = await this.context.host.editExternally?.(this.text, keep);
      if (result) keep(result.text);
      if (result?.failure) this.context.say("error", `${result.failure} Your text is kept here.`);
      return !result?.failure;
    } finally {
      if (this.savedOutside !== undefined) this.apply({ type: "replace", text: this.savedOutside });
      this.savedOutside = undefined;
    }
  }

  handlers(): Handlers {
    const does =
      (action: Edit): Handler =>
      () =>
        this.apply(action);
    const lineHandlers: Handlers = {
      newline: does({ type: "type", text: "\n" }),
      externalEditor: this.context.host.editExternally && (async () => void (await this.editExternally())),
      indent: does({ type: "type", text: "  " }),
      up: () => this.moveRows(-1),
      down: () => this.moveRows(1),
      pageUp: () => this.moveRows(-this.room.height()),
      pageDown: () => this.moveRows(this.room.height()),
    };
    return {
      ...(this.options.isOneLine ? {} : lineHandlers),
      undo: does({ type: "undo" }),
      redo: does({ type: "redo" }),
      left: does({ type: "move", motion: "left" }),
      right: does({ type: "move", motion: "right" }),
      wordLeft: does({ type: "move", motion: "wordLeft" }),
      wordRight: does({ type: "move", motion: "wordRight" }),
      lineStart: does({ type: "move", motion: "lineStart" }),
      lineEnd: does({ type: "move", motion: "lineEnd" }),
      textStart: does({ type: "move", motion: "textStart" }),
      textEnd: does({ type: "move", motion: "textEnd" }),
      deleteLeft: does({ type: "delete", motion: "left" }),
      deleteRight: does({ type: "delete", motion: "right" }),
      deleteWordLeft: does({ type: "delete", motion: "wordLeft" }),
      deleteWordRight: does({ type: "delete", motion: "wordRight" }),
      deleteToStart: does({ type: "delete", motion: "restLeft" }),
      deleteToEnd: does({ type: "delete", motion: "restRight" }),
    };
  }

  view(): FieldView {
    const { lines, caret } = this.buffer;
    const wrapped = this.wrapped();
    const { at: cursor, before, under, after } = locate(wrapped, lines, caret);
    const height = this.room.height();
    return {
      height,
      numberWidth: this.numberWidth,
      placeholder: lines.length === 1 && lines[0] === "" ? this.options.placeholder : undefined,
      rows: rowsFrom(wrapped, this.top, height).map(({ row, at }) => ({
        ...(compare(at, cursor) === 0 ? { text: before, caret: { under, after } } : { text: row.text }),
        lineNumber: row.from === 0 ? row.line + 1 : undefined,
      })),
    };
  }

  private get top(): Position {
    const [wrapped, height] = [this.wrapped(), this.room.height()];
    const cursor = locate(wrapped, this.buffer.lines, this.buffer.caret).at;
    const top = this.lastTop ?? jump(wrapped, AT_START, cursor, height).top;
    return reveal(wrapped, { top, cursor }, height).top;
  }

  private get numberWidth(): number {
    return this.options.hasLineNumbers ? Math.max(3, String(this.lineCount).length) : 0;
  }

  private wrapped(): WrappedText {
    const { numberWidth } = this;
    const { lines, longestLine } = this.buffer;
    return this.wrap(this.room.width() - (numberWidth && numberWidth + NUMBER_MARGINS), lines, longestLine);
  }
}
