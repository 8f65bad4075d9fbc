import type { Reader } from "./reader.js";
import type { Handler } from "./screen.js";

/** Which of a plan's folds are open: long removals, front matter, a diagram's source. */
export class Folds {
  /** Replaced at each change, so that layouts can be remembered by it. */
  unfolded: ReadonlySet<string> = new Set();

  constructor(private readonly reader: Pick<Reader<unknown>, "row" | "makeRoomBelow">) {}

  /** Opens or closes the fold at the cursor, if there is one. */
  get toggle(): Handler | undefined {
    const { fold } = this.reader.row;
    if (fold === undefined) return undefined;
    return () => {
      const unfolded = new Set(this.unfolded);
      if (!unfolded.delete(fold)) unfolded.add(fold);
      this.unfolded = unfolded;
      if (unfolded.has(fold)) this.reader.makeRoomBelow();
    };
  }

  get hint(): string {
    return this.unfolded.has(this.reader.row.fold ?? "") ? "fold" : "unfold";
  }
}
