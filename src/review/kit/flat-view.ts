import type { FieldView } from "./content.js";

/** One whole screen as finished strings. This shape is released: add to it, and change nothing. */
export type View = Heading &
  (
    | { readonly screen: "viewer"; readonly rows: readonly ViewerRow[]; readonly search?: FieldView }
    | { readonly screen: "diff" | "help"; readonly rows: readonly string[]; readonly search?: FieldView }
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

interface Heading {
  readonly title: string;
  readonly facts?: readonly string[];
  readonly status?: string;
}

export interface ViewerRow {
  readonly text: string;
  readonly kind: "plan" | "comment" | "removed";
  readonly mark?: "added" | "changed" | "removed";
  readonly isCursor: boolean;
  readonly isSelected: boolean;
}

export interface DialogView {
  readonly text: readonly string[];
  readonly choices: readonly { readonly text: string; readonly isSelected: boolean; readonly isFirst: boolean }[];
}
