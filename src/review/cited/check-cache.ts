import type { Revision } from "../../core/state.js";
import type { PlanCheck } from "../../text/references/citations.js";
import type { ScreenContext } from "../kit/screen.js";
import { checkRevision } from "./plan-check.js";

/** The latest check of each revision, which the viewer and the approval share. */
export class Checks {
  private readonly results = new Map<string, PlanCheck>();

  constructor(private readonly context: ScreenContext) {}

  of({ digest }: Revision): PlanCheck | undefined {
    return this.results.get(digest);
  }

  /** Looks at the workspace again. The earlier result stands until the new one is there. */
  start(revision: Revision): void {
    this.context.inBackground(async () => {
      const check = await checkRevision(this.context, revision);
      if (check) this.results.set(revision.digest, check);
    });
  }
}
