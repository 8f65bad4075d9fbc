import type { Layout, OpenPanes, Rooms, Size } from "../src/review/kit/layout.js";
import { diffTextWidth } from "../src/review/strings/diff-rows.js";

/** From this width, the outline and the second pane stand beside the plan. */
const WIDE_COLUMNS = 120;
/** In a body lower than this, a second pane or a dialog takes the plan's place. */
const SHARED_ROWS = 13;
/** The plan's width beside another pane, if there is room. At this width its prose does not wrap differently. */
const PLAN_COLUMNS = 96;
const PLAN_ROWS_ABOVE_A_DIALOG = 5;
/** As wide as the plan's prose, so that no scraps of it show beside a dialog. */
const DIALOG_COLUMNS = 93;
const INLINE_FIELD: Size = { columns: 84, rows: 8 };

/** What each kind of chrome takes from its pane. */
export const CHROME = {
  /** Columns for a divider and two margins, and a row for the title. */
  side: { columns: 3, rows: 1 },
  /** Columns for two margins, and a row for a rule with the title. */
  below: { columns: 4, rows: 1 },
  /** Two margins. The header has the title. */
  whole: { columns: 4, rows: 0 },
  /** A border with a margin on either side of it. */
  frame: { columns: 6, rows: 2 },
} satisfies Record<string, Size>;

/** An inline field starts where the plan's text does. */
export const INLINE_INDENT = 2;

export function isWide({ columns }: Size): boolean {
  return columns >= WIDE_COLUMNS;
}

/** How much room the components leave for content. */
export const PANES: Layout = {
  arrange(body, open) {
    const isLow = body.rows < SHARED_ROWS;
    const covering = open.dialog ? "dialog" : "second";
    const covers = !open.main || (isLow && (open.dialog || (open.second && !isWide(body))));
    if (covers) return { [covering]: less(body, CHROME.whole) };
    const dialog = {
      columns: isWide(body) ? DIALOG_COLUMNS : body.columns,
      rows: body.rows - PLAN_ROWS_ABOVE_A_DIALOG,
    };
    return { ...split(body, open), dialog: open.dialog ? less(dialog, CHROME.frame) : undefined };
  },
  inline: {
    frameRows: CHROME.frame.rows,
    room: ({ columns, rows }) => ({
      columns: Math.min(INLINE_FIELD.columns, columns - INLINE_INDENT - CHROME.frame.columns),
      rows: Math.max(1, Math.min(INLINE_FIELD.rows, Math.floor((rows - CHROME.frame.rows) / 2))),
    }),
  },
  gutters: { plan: 4, diff: 2, comment: 2, note: 10, choice: 2, warning: 2, quote: 2 },
  diffTextWidth,
};

function split(body: Size, { second, outline, secondRows = Infinity }: OpenPanes): Rooms {
  const { columns, rows } = body;
  if (!isWide(body)) {
    if (!second) return { main: body };
    const below = Math.min(Math.ceil(rows / 2), secondRows + CHROME.below.rows);
    return { main: { columns, rows: rows - below }, second: less({ columns, rows: below }, CHROME.below) };
  }
  if (!second && !outline) return { main: body };
  const spare = columns - PLAN_COLUMNS;
  const side = second ? clamp(spare, 50, columns / 2) : clamp(spare, 30, 48);
  return {
    main: { columns: columns - side, rows },
    [second ? "second" : "outline"]: less({ columns: side, rows }, CHROME.side),
  };
}

function less(size: Size, chrome: Size): Size {
  return { columns: size.columns - chrome.columns, rows: size.rows - chrome.rows };
}

function clamp(value: number, least: number, most: number): number {
  return Math.floor(Math.max(least, Math.min(value, most)));
}
