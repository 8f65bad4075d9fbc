import { stripStyles, widthOf } from "../../text/cells.js";
import type { WideRow } from "../../text/markdown/drawing.js";
import type { MarkdownRow, Passages } from "../kit/content.js";
import { rowAt } from "../kit/page.js";
import type { Reader } from "../kit/reader.js";
import type { Handlers, ScreenContext } from "../kit/screen.js";

/** How far each drawing that is wider than the pane has been moved sideways. */
export class Panning {
  private readonly offsets = new Map<number, number>();

  constructor(
    private readonly context: ScreenContext,
    private readonly reader: Reader<MarkdownRow>,
    private readonly query: () => string,
  ) {}

  /** The keys move the drawing at the cursor, or else the first one in view. */
  handlers(): Handlers {
    const wide = this.reader.row.wide ?? this.reader.rowsInView().find((row) => row.wide)?.wide;
    if (!wide) return {};
    const offset = this.offsetOf(wide);
    const pan = (direction: 1 | -1) => (): void => {
      this.offsets.set(wide.drawing, Math.max(0, offset + direction * Math.ceil(wide.room / 3)));
    };
    return { panRight: offset < wide.excess && pan(1), panLeft: offset > 0 && pan(-1) };
  }

  applyTo(passages: Passages<MarkdownRow>): Passages<MarkdownRow> {
    const { page } = this.reader;
    const rows = passages.rows.map((each) => {
      const at = each.target && "at" in each.target && each.target.at;
      const wide = at && rowAt(page, at).wide;
      const offset = wide ? this.offsetOf(wide) : 0;
      return wide && offset > 0
        ? { ...each, row: { ...each.row, text: this.context.themed.panned(wide, offset) } }
        : each;
    });
    return { ...passages, rows };
  }

  /** Until the person pans it, a drawing moves so as to show the match that the cursor is on. */
  private offsetOf({ drawing, excess, room }: WideRow): number {
    const [{ wide }, query] = [this.reader.row, this.query().toLowerCase()];
    const text = query && wide?.drawing === drawing ? stripStyles(wide.text).toLowerCase() : "";
    const matchEnd = text.includes(query) ? widthOf(text.slice(0, text.indexOf(query) + query.length)) : 0;
    return Math.min(excess, this.offsets.get(drawing) ?? (matchEnd < room ? 0 : matchEnd - Math.floor(room / 2)));
  }
}
