import type { Command } from "./commands.js";
import type { ScreenView } from "./content.js";
import type { PaneId } from "./layout.js";
import { oneBlock, Pager } from "./pager.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "./screen.js";

/** A screen that is only read, and has no cursor. */
export abstract class PagedScreen<Row> implements Screen {
  abstract readonly place: PaneId;
  /** It closes the screen, as `back` does. */
  protected abstract readonly closedBy: Command;
  protected readonly pager = new Pager(
    () => oneBlock(this.rowsAt(this.context.roomOf(this).columns)),
    () => this.context.roomOf(this).rows,
  );

  constructor(protected readonly context: ScreenContext) {}

  abstract view(): ScreenView;
  /** At least one. It is asked at every key, so it should remember its answer. */
  protected abstract rowsAt(width: number): readonly Row[];

  wheel(rows: number): void {
    this.pager.scroll(rows);
  }

  handlers(): Handlers {
    return { ...this.pager.handlers(), [this.closedBy]: () => this.context.remove(this) };
  }

  hints(): HintWords {
    return { pageDown: this.pager.hasMore && "more", [this.closedBy]: false };
  }
}
