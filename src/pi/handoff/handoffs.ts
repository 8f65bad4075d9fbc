import type { Handoff } from "../../core/handoff.js";
import { messageOf } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { Destination } from "../../review/kit/host.js";
import type { Compactions } from "../host/compactions.js";
import { usableModel } from "../host/models.js";
import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import type { ToolAndModelSwitcher } from "../mode/switcher.js";
import type { FreshSessionHandoff } from "./fresh-session.js";
import type { SameSessionHandoff } from "./same-session.js";

/** Lists the destinations for an approved plan, and sends it to the chosen one. */
export class Handoffs {
  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
    private readonly notices: Notices,
    private readonly compactions: Compactions,
    private readonly switcher: ToolAndModelSwitcher,
    private readonly sameSession: SameSessionHandoff,
    private readonly freshSession: FreshSessionHandoff,
  ) {}

  destinations(model: string | undefined = this.switcher.implementationModel): Destination[] {
    let problem: string | undefined;
    try {
      usableModel(this.host, model);
    } catch (error) {
      problem = messageOf(error);
    }
    return [
      { target: "current", label: "In this session", model, problem },
      { target: "fresh", label: "In a fresh session", model, problem, isDeferred: this.freshSession.needsCommand },
    ];
  }

  async send(handoff: Handoff): Promise<void> {
    const { state } = this.compactions;
    if (state !== "over") {
      const otherwise = state === "perhaps" ? " If that fails, /plan retry sends it." : "";
      this.notices.tell(`The plan is approved, and is sent once Pi has finished compacting.${otherwise}`);
      await this.compactions.ended();
      if (!this.host.isLive || this.session.handoff !== handoff) return;
    }
    await (handoff.target === "current" ? this.sameSession : this.freshSession).send(handoff);
  }

  /** The person chose a destination that is marked `isDeferred`. */
  defer(): void {
    this.freshSession.askForCommand();
  }

  /** Whether this prompt is an approved plan. Pi gives none for a turn that another extension starts. */
  isCarriedBy(prompt: string | undefined): boolean {
    return prompt !== undefined && (this.sameSession.isCarriedBy(prompt) || this.freshSession.isCarriedBy(prompt));
  }
}
