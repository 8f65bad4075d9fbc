import type { Note } from "../../core/notes.js";
import { wrap } from "../../text/cells.js";
import { phrase } from "../../text/phrase.js";
import type { MarkdownRow, NoteBand, ScreenView } from "../kit/content.js";
import { memo } from "../kit/memo.js";
import { PagedScreen } from "../kit/paged-screen.js";
import type { Reader } from "../kit/reader.js";
import type { Screen, ScreenContext } from "../kit/screen.js";
import type { Themed } from "../kit/themed.js";

const PREVIEW_ROWS = 4;
/** In a pane with fewer rows, or under a dialog, the note is folded to one. In the check, measurements come first. */
const ROOM_FOR_A_PREVIEW = { plan: 14, check: 30 };
/** Enough of a long note to fill its preview, so that a growing note is not laid out whole for every word. */
const PREVIEW_CHARACTERS = 4000;

/**
 * The model's words about a revision or about the work. They stand above the page, where they cannot scroll out of sight.
 * Once the person scrolls on, they fold to one row, until there are new words.
 */
export class ModelNote {
  /** How often the page had been scrolled when the present words arrived. */
  private scrollsAtArrival = 0;
  private arrived: string | undefined;
  private note: Note | undefined;
  private readonly rowsOf = memo((text: string, width: number, themed: Themed) =>
    themed.prose(text, width).filter((row) => row.trim() !== ""),
  );

  /** The folded row joins the first paragraphs, since the first alone is often just a heading or "Here it is." */
  private readonly joined = memo((rows: readonly string[], width: number) => [
    ...wrap(rows.slice(0, PREVIEW_ROWS).join(" "), width),
    ...rows.slice(PREVIEW_ROWS),
  ]);

  constructor(
    private readonly context: ScreenContext,
    private readonly screen: Screen,
    private readonly reader: Reader<MarkdownRow>,
    private readonly above: keyof typeof ROOM_FOR_A_PREVIEW,
  ) {}

  get exists(): boolean {
    return this.note !== undefined;
  }

  /** The rows that the note takes from the page. */
  get height(): number {
    const band = this.band();
    return band ? band.rows.length + Number(band.hasRule) : 0;
  }

  /** Called when the session or the revision on screen has changed. */
  update(note: Note | undefined): void {
    this.note = note;
    if (this.note?.text === this.arrived) return;
    this.arrived = this.note?.text;
    this.scrollsAtArrival = this.reader.scrolls;
  }

  band(): NoteBand | undefined {
    const { note, context } = this;
    if (!note) return undefined;
    const { columns, rows: room } = context.roomOf(this.screen);
    if (room < 3) return undefined;
    const part = note.isStreaming ? note.text.slice(-PREVIEW_CHARACTERS) : note.text.slice(0, PREVIEW_CHARACTERS);
    const width = columns - context.layout.gutters.note;
    const isFresh = this.reader.scrolls === this.scrollsAtArrival;
    const most = isFresh && room >= ROOM_FOR_A_PREVIEW[this.above] && !context.hasDialog ? PREVIEW_ROWS : 1;
    const laidOut = this.rowsOf(part, width, context.themed);
    const all = most === 1 && !note.isStreaming ? this.joined(laidOut, width) : laidOut;
    const rows = note.isStreaming ? all.slice(-most) : all.slice(0, most);
    const hasMore = rows.length < all.length || part !== note.text || note.earlier.length > 0;
    return {
      rows,
      // The verdict must not read as more words of the model.
      hasRule: rows.length > 1 || this.above === "check",
      more: hasMore ? `${context.keyOf("note")} more` : undefined,
      target: { command: "note" },
    };
  }

  open(): void {
    this.context.push(new NoteScreen(this.context, () => this.note));
  }
}

/** All that the model said, the latest first. */
class NoteScreen extends PagedScreen<string> {
  readonly place = "second";
  protected readonly closedBy = "note";
  private readonly rowsOf = memo((text: string, width: number, themed: Themed) => themed.prose(text, width));

  constructor(
    context: ScreenContext,
    private readonly note: () => Note | undefined,
  ) {
    super(context);
  }

  view(): ScreenView {
    const note = this.note();
    return {
      title: "What the model said",
      facts: [...(note?.isStreaming ? [phrase("writing")] : []), phrase(this.pager.place)],
      content: { kind: "prose", rows: this.pager.rows() },
    };
  }

  protected rowsAt(width: number): readonly string[] {
    return this.rowsOf(this.text, width, this.context.themed);
  }

  private get text(): string {
    const note = this.note();
    if (!note) return "The model has said nothing about this revision.";
    return [note.text, ...note.earlier.toReversed().map((text) => `---\n\n**Before that:**\n\n${text}`)].join("\n\n");
  }
}
