import type { LiveSettings } from "../host/live-settings.js";
import type { Notices } from "../host/notices.js";
import type { Footer } from "../mode/footer.js";
import { waysToOpen } from "../mode/ways-out.js";

/** Holds the model's questions while the person has put them aside. The tool call waits meanwhile. */
export class QuestionsAside {
  private finish: ((isWanted: boolean) => void) | undefined;

  constructor(
    private readonly settings: LiveSettings,
    private readonly notices: Notices,
    private readonly footer: Footer,
  ) {}

  get isWaiting(): boolean {
    return this.finish !== undefined;
  }

  /** Resolves to true when the person wants the questions back, and to false when the run or the branch ends. */
  async wait(signal?: AbortSignal): Promise<boolean> {
    if (signal?.aborted) return false;
    const abandon = (): void => this.abandon();
    signal?.addEventListener("abort", abandon);
    this.footer.setQuestionsWaiting(true);
    this.notices.tell(`The model waits for your answers: ${waysToOpen(this.settings.values)} goes back to them.`);
    const isWanted = await new Promise<boolean>((resolve) => {
      this.finish = resolve;
    });
    this.finish = undefined;
    signal?.removeEventListener("abort", abandon);
    this.footer.setQuestionsWaiting(false);
    return isWanted;
  }

  bringBack(): void {
    this.finish?.(true);
  }

  abandon(): void {
    this.finish?.(false);
  }
}
