import type { Opening } from "../../review/kit/host.js";
import type { PiHost } from "../host/pi-host.js";
import type { Footer } from "../mode/footer.js";
import type { Decisions } from "./decisions.js";
import type { Grant } from "./finalization-turn.js";
import type { Screens } from "./screens.js";

/** Opens the review, and has its outcome carried out. */
export class Review {
  constructor(
    private readonly host: PiHost,
    private readonly footer: Footer,
    private readonly screens: Screens,
    private readonly decisions: Decisions,
  ) {}

  async open(opening: Opening): Promise<void> {
    this.footer.clearHint();
    const outcome = await this.screens.show(opening);
    if (this.host.isLive) await this.decisions.carryOut(outcome);
  }

  /** Follows a finalization turn. If the model did not publish, the person is asked again. */
  finishPublishing({ notice, step, thenExit }: Grant): Promise<void> {
    return notice
      ? this.decisions.carryOut({ kind: thenExit ? "exit" : "closed", notice })
      : this.open({ screen: "publish", path: step.path, thenExit });
  }
}
