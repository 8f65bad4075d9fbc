export interface Size {
  readonly columns: number;
  readonly rows: number;
}

/**
 * `main` holds the plan, the diff or the editor, with the `outline` or a `second` pane next to it.
 * A `dialog` lies over them, and `inline` is a text field between the rows of another pane.
 */
export type PaneId = "main" | "outline" | "second" | "dialog" | "inline";

export interface OpenPanes extends Readonly<Partial<Record<PaneId, boolean>>> {
  /** Set when the second pane has use for no more rows than these. */
  readonly secondRows?: number;
}

export type Rooms = Readonly<Partial<Record<PaneId, Size>>>;

/** What a front end's look leaves for content. The controller wraps and scrolls to fit it. */
export interface Layout {
  /** The room for each open pane's content, within the rows between header and status line. One left out is hidden. */
  arrange(body: Size, open: OpenPanes): Rooms;
  /** The most room for a field within another pane, and the rows of its frame. Without this it opens as a dialog. */
  readonly inline?: { room(within: Size): Size; readonly frameRows: number };
  /** The cells that a row of each kind loses to its pointer, marks and margins. */
  readonly gutters: Readonly<Record<"plan" | "diff" | "comment" | "note" | "choice" | "warning" | "quote", number>>;
  /** The width that is left for a line's text in a diff row of this width, or undefined if it cannot be split. */
  diffTextWidth(width: number, digits: number, isSplit: boolean): number | undefined;
}
