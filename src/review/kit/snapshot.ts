import type { Palette } from "../../text/palette.js";
import type { Command } from "./commands.js";
import type { ScreenView } from "./content.js";
import type { View } from "./flat-view.js";
import type { PaneId, Size } from "./layout.js";

export type { Size };

/** Everything a front end draws. Text is safe for a terminal, and rows already fit their place. */
export interface Snapshot {
  readonly size: Size;
  readonly palette: Palette;
  /** Rows between the header and the status line. */
  readonly bodyHeight: number;
  /** What is on screen, as typed rows. Empty while the terminal is too small. */
  readonly panes: Panes;
  readonly isTooSmall: boolean;
  /** The pane that has the focus as finished strings, for a front end that shows one screen at a time. */
  readonly view: View;
  readonly notice?: { readonly tone: Tone; readonly rows: readonly string[] };
  readonly hints: readonly Hint[];
}

export type Panes = Readonly<Partial<Record<PaneId, Pane>>>;

export interface Pane extends ScreenView {
  readonly id: PaneId;
  /** The cells that the layout gave to the content. */
  readonly room: Size;
  readonly hasFocus: boolean;
  /** Whether the `inline` pane is open between this one's rows. */
  readonly hasField: boolean;
}

export type Tone = "success" | "warning" | "error";

export interface Hint {
  readonly key: string;
  readonly label: string;
  readonly command: Command;
}
