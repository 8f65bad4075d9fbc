import type { Handoff } from "../../core/handoff.js";
import { messageOf } from "../../core/refusal.js";
import type { Destination } from "../../review/kit/host.js";
import type { Basics } from "../host/basics.js";
import { usableModel } from "../host/models.js";
import type { ToolAndModelSwitcher } from "../mode/switcher.js";
import type { FreshSessionHandoff } from "./fresh-session.js";
import type { SameSessionHandoff } from "./same-session.js";

interface Deps extends Basics<"host" | "session" | "notices" | "compactions"> {
  readonly switcher: ToolAndModelSwitcher;
  readonly sameSession: SameSessionHandoff;
  readonly freshSession: FreshSessionHandoff;
}

/** Lists the destinations for an approved plan, and sends it to the chosen one. */
export class Handoffs {
  constructor(private readonly deps: Deps) {}

  destinations(model: string | undefined = this.deps.switcher.implementationModel): Destination[] {
    let problem: string | undefined;
    try {
      usableModel(this.deps.host, model);
    } catch (error) {
      problem = messageOf(error);
    }
    return [
      { target: "current", label: "In this session", model, problem },
      { target: "fresh", label: "In a fresh session", model, problem, isDeferred: this.deps.freshSession.needsCommand },
    ];
  }

  async send(handoff: Handoff): Promise<void> {
    const { state } = this.deps.compactions;
    if (state !== "over") {
      const otherwise = state === "perhaps" ? " If that fails, /plan retry sends it." : "";
      this.deps.notices.tell(`The plan is approved, and is sent once Pi has finished compacting.${otherwise}`);
      await this.deps.compactions.ended();
      if (!this.deps.host.isLive || this.deps.session.handoff !== handoff) return;
    }
    await (handoff.target === "current" ? this.deps.sameSession : this.deps.freshSession).send(handoff);
  }

  /** The person chose a destination that is marked `isDeferred`. */
  defer(through: number | undefined): void {
    this.deps.freshSession.askForCommand(through);
  }

  /** Whether this prompt is an approved plan. Pi gives none for a turn that another extension starts. */
  isCarriedBy(prompt: string | undefined): boolean {
    return (
      prompt !== undefined && (this.deps.sameSession.isCarriedBy(prompt) || this.deps.freshSession.isCarriedBy(prompt))
    );
  }
}
