import type { ScreenView } from "./content.js";
import { oneBlock, Pager } from "./pager.js";
import { type Paragraph, paragraph, paragraphWrapper } from "./paragraphs.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "./screen.js";

/** A dialog that is only read. */
export class TextScreen implements Screen {
  readonly place = "dialog";
  private readonly wrap = paragraphWrapper();
  private readonly pager = new Pager(
    () =>
      oneBlock(
        this.wrap(
          this.text.length > 0 ? this.text : [paragraph("Nothing")],
          this.context.roomOf(this).columns,
          this.context.layout,
        ),
      ),
    () => this.context.roomOf(this).rows,
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly title: string,
    private readonly text: readonly Paragraph[],
  ) {}

  wheel(rows: number): void {
    this.pager.scroll(rows);
  }

  handlers(): Handlers {
    return { ...this.pager.handlers(), confirm: () => this.context.remove(this) };
  }

  hints(): HintWords {
    return { pageDown: this.pager.hasMore && "more", confirm: false };
  }

  view(): ScreenView {
    return { title: this.title, content: { kind: "menu", text: this.pager.rows(), choices: [] } };
  }
}
