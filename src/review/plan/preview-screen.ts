import type { Handlers, HintWords } from "../kit/screen.js";
import { HistoryScreen } from "./history-screen.js";
import { ViewerScreen } from "./viewer-screen.js";

/** Reads a plan and its history, also once it is approved. */
export class PreviewScreen extends ViewerScreen {
  protected override words(): HintWords {
    return { ...super.words(), history: this.round.revisions.length > 1 && "history" };
  }

  protected override lesserActions(): Handlers {
    return { history: () => this.context.push(new HistoryScreen(this.context, true)) };
  }
}
