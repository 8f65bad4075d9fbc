import type { Position } from "../../text/blocks.js";
import type { DiffRow } from "../../text/diff/layout.js";
import type { Cell } from "../../text/keys.js";
import type { Phrase } from "../../text/phrase.js";
import type { Mark } from "../../text/plan/alignment.js";
import type { Command } from "./commands.js";

/** What one screen shows. It says what things are, and leaves their look to the front end. */
export interface ScreenView {
  /** Safe to draw. */
  readonly title: string;
  /** Most important first: a narrow header drops them from the end. */
  readonly facts?: readonly Phrase[];
  /** A line of muted text, shown while there is no notice. */
  readonly status?: string;
  /** The query of a search, while it is typed. */
  readonly search?: FieldView;
  readonly content: Content;
}

export type Content =
  | PlanContent
  | DiffContent
  | OutlineContent
  | FormContent
  | ({ readonly kind: "menu" } & ChoiceList)
  | ({ readonly kind: "approval"; readonly step: 1 | 2 } & ChoiceList)
  | { readonly kind: "editor"; readonly field: FieldView }
  | { readonly kind: "help"; readonly rows: readonly Phrase[] }
  /** Rows that are laid out and styled as Markdown. */
  | { readonly kind: "prose"; readonly rows: readonly string[] }
  | { readonly kind: "blank" };

/** Something that a person can point at. */
export type Target =
  /** A source line, from 0. A row of the screen also says where it is, as a line can take several, and a click its cell. */
  | { readonly line: number; readonly at?: Position; readonly column?: number }
  | { readonly choice: number }
  /** A cell of a text field's rows. */
  | { readonly cell: Cell }
  | { readonly command: Command };

/** A row of a pane that has a cursor. */
export interface CursorRow<Row> {
  readonly row: Row;
  readonly isCursor: boolean;
  readonly isSelected: boolean;
  readonly target?: Target;
}

export interface Passages<Row> {
  readonly rows: readonly CursorRow<Row | CommentRow>[];
  /** How many of the rows stand above the inline field, if one is open here. */
  readonly rowsAboveField: number;
}

export interface PlanContent extends Passages<MarkdownRow> {
  readonly kind: "plan";
  /** The words that are being searched for. */
  readonly query: string;
  readonly note?: NoteBand;
}

export interface DiffContent extends Passages<DiffRow> {
  readonly kind: "diff";
  /** The number of digits in the largest line number. */
  readonly digits: number;
  /** The words that are being searched for. */
  readonly query?: string;
}

export interface MarkdownRow {
  readonly kind: "plan" | "removed";
  /** Laid out and styled as Markdown. */
  readonly text: string;
  readonly mark?: Mark;
  /** Set on a row that is ours and not the plan's, such as a step's state. `text` then has the same words, unstyled. */
  readonly words?: Phrase;
}

export interface CommentRow {
  readonly kind: "comment";
  /** Cells that line the comment up with its passage. */
  readonly indent: number;
  readonly speaker: "person" | "model";
  /** The comment's number or who speaks, padded to the same width on every row of a thread. It may be empty. */
  readonly label: string;
  readonly words: Phrase;
  /** In place of `words`, a row of the model's reply, laid out and styled as Markdown. */
  readonly markdown?: string;
  readonly isResolved: boolean;
}

/** The model's note, above the plan. */
export interface NoteBand {
  /** Laid out and styled as Markdown. */
  readonly rows: readonly string[];
  /** Whether one more row sets it off from the plan. */
  readonly hasRule: boolean;
  /** How to read the rest, if there is more. */
  readonly more?: string;
  readonly target: Target;
}

export interface OutlineContent {
  readonly kind: "outline";
  readonly rows: readonly OutlineRow[];
}

export interface OutlineRow {
  /** From 0, for the outermost entries. */
  readonly depth: number;
  readonly title: string;
  /** Set for a file, in place of `changes`. Its title is then a path, of which the end matters most. */
  readonly facts?: Phrase;
  readonly changes: number;
  readonly comments: number;
  /** Whether the plan's cursor is in this section. */
  readonly isCurrent: boolean;
  readonly target: Target;
}

/** A text field under the text that it is about. */
export interface FormContent {
  readonly kind: "form";
  readonly about: readonly TextRow[];
  readonly label: string;
  readonly field: FieldView;
}

export interface FieldView {
  readonly rows: readonly FieldRow[];
  /** The rows that the field takes, filled or not. */
  readonly height: number;
  /** Cells for line numbers, or 0 for none. */
  readonly numberWidth: number;
  readonly placeholder?: string;
}

export interface FieldRow {
  /** With a caret, the part before it. */
  readonly text: string;
  readonly lineNumber?: number;
  /** Set on the rows under the text that each offer a file to complete. */
  readonly offer?: { readonly isSelected: boolean };
  readonly caret?: { readonly under: string; readonly after: string };
}

/** Text to read above a list to choose from. */
export interface ChoiceList {
  readonly text: readonly TextRow[];
  readonly choices: readonly ChoiceRow[];
}

export interface TextRow {
  readonly kind: "text" | "title" | "warning" | "quote";
  readonly words: Phrase;
  /** False on the rows that continue a paragraph. */
  readonly isFirst: boolean;
}

export interface ChoiceRow {
  readonly index: number;
  readonly words: Phrase;
  readonly isSelected: boolean;
  /** False on the rows that continue a choice. */
  readonly isFirst: boolean;
}
