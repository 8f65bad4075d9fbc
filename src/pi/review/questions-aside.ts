import type { Basics } from "../host/basics.js";
import type { Footer } from "../mode/footer.js";
import { waysToOpen } from "../mode/ways-out.js";

interface Deps extends Basics<"settings" | "notices"> {
  readonly footer: Footer;
}

/** Holds the model's questions while the person has put them aside. The tool call waits meanwhile. */
export class QuestionsAside {
  private finish: ((isWanted: boolean) => void) | undefined;

  constructor(private readonly deps: Deps) {}

  get isWaiting(): boolean {
    return this.finish !== undefined;
  }

  /** Resolves to true when the person wants the questions back, and to false when the run or the branch ends. */
  async wait(signal?: AbortSignal): Promise<boolean> {
    if (signal?.aborted) return false;
    const abandon = (): void => this.abandon();
    signal?.addEventListener("abort", abandon);
    this.deps.footer.setQuestionsWaiting(true);
    this.deps.notices.tell(
      `The model waits for your answers: ${waysToOpen(this.deps.settings.values)} goes back to them.`,
    );
    const isWanted = await new Promise<boolean>((resolve) => {
      this.finish = resolve;
    });
    this.finish = undefined;
    signal?.removeEventListener("abort", abandon);
    this.deps.footer.setQuestionsWaiting(false);
    return isWanted;
  }

  bringBack(): void {
    this.finish?.(true);
  }

  abandon(): void {
    this.finish?.(false);
  }
}
