import type { ChangeMark } from "../text/diff/lines.js";
import type { Palette } from "../text/palette.js";

/** Everything a front end draws. Strings are safe for a terminal, and rows already fit their place. */
export interface Snapshot {
  readonly size: Size;
  readonly palette: Palette;
  /** Rows between the header and the status line. */
  readonly bodyHeight: number;
  readonly view: View;
  readonly notice?: { readonly tone: Tone; readonly rows: readonly string[] };
  readonly hints: readonly Hint[];
}

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

export type Tone = "success" | "warning" | "error";

export interface Hint {
  readonly key: string;
  readonly label: string;
}

export interface Heading {
  readonly title: string;
  /** Most important first: a narrow header drops them from the end. */
  readonly facts?: readonly string[];
  /** One quiet line under the body, shown while there is no notice. */
  readonly status?: string;
}

export interface ViewerRow {
  readonly text: string;
  readonly kind: "plan" | "comment" | "removed";
  readonly mark?: ChangeMark;
  readonly isCursor: boolean;
  readonly isSelected: boolean;
}

export interface FieldRow {
  /** With a caret, the part before it. */
  readonly text: string;
  readonly lineNumber?: number;
  readonly caret?: { readonly under: string; readonly after: string };
}

export interface FieldView {
  readonly rows: readonly FieldRow[];
  /** Cells for line numbers, or 0 for none. */
  readonly numberWidth: number;
  readonly placeholder?: string;
}

export interface ChoiceRow {
  readonly text: string;
  readonly isSelected: boolean;
  /** False on the rows that continue a choice. */
  readonly isFirst: boolean;
}

/** Text to read above a list to choose from. */
export interface DialogView {
  readonly text: readonly string[];
  readonly choices: readonly ChoiceRow[];
}

export type View = Heading &
  (
    | { readonly screen: "viewer"; readonly rows: readonly ViewerRow[]; readonly search?: FieldView }
    | { readonly screen: "diff" | "help"; readonly rows: readonly string[] }
    | { readonly screen: "editor"; readonly field: FieldView }
    | {
        readonly screen: "form";
        readonly context: readonly string[];
        readonly label: string;
        readonly field: FieldView;
      }
    | ({ readonly screen: "approval"; readonly step: 1 | 2 } & DialogView)
    | ({ readonly screen: "menu" } & DialogView)
    | { readonly screen: "too-small" | "blank" }
  );
