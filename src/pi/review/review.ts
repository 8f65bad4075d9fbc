import type { Opening } from "../../review/kit/host.js";
import type { Basics } from "../host/basics.js";
import type { Footer } from "../mode/footer.js";
import type { Decisions } from "./decisions.js";
import type { Grant } from "./finalization-turn.js";
import type { Screens } from "./screens.js";

interface Deps extends Basics<"host"> {
  readonly footer: Footer;
  readonly screens: Screens;
  readonly decisions: Decisions;
}

/** Opens the review, and has its outcome carried out. */
export class Review {
  constructor(private readonly deps: Deps) {}

  async open(opening: Opening): Promise<void> {
    this.deps.footer.clearHint();
    const outcome = await this.deps.screens.show(opening);
    if (this.deps.host.isLive) await this.deps.decisions.carryOut(outcome);
  }

  /** Follows a finalization turn. If the model did not publish, the person is asked again. */
  finishPublishing({ notice, step, thenExit }: Grant): Promise<void> {
    return notice
      ? this.deps.decisions.carryOut({ kind: thenExit ? "exit" : "closed", notice })
      : this.open({ screen: "publish", path: step.path, thenExit });
  }
}
