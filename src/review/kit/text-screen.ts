import type { ScreenView, TextRow } from "./content.js";
import { PagedScreen } from "./paged-screen.js";
import { type Paragraph, paragraph, paragraphWrapper } from "./paragraphs.js";
import type { ScreenContext } from "./screen.js";

/** A dialog that is only read. */
export class TextScreen extends PagedScreen<TextRow> {
  readonly place = "dialog";
  protected readonly closedBy = "confirm";
  private readonly wrap = paragraphWrapper();

  constructor(
    context: ScreenContext,
    private readonly title: string,
    private readonly text: readonly Paragraph[],
  ) {
    super(context);
  }

  view(): ScreenView {
    return { title: this.title, content: { kind: "menu", text: this.pager.rows(), choices: [] } };
  }

  protected rowsAt(width: number): readonly TextRow[] {
    return this.wrap(this.text.length > 0 ? this.text : [paragraph("Nothing")], width, this.context.layout);
  }
}
