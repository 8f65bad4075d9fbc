import type { ExtensionCommandContext } from "@mariozechner/pi-coding-agent";
import { carries, type Handoff } from "../core/handoff.js";
import { toRecord } from "../core/records.js";
import { messageOf, Refusal } from "../core/refusal.js";
import { PENDING_ADVICE } from "./handoff.js";
import type { Planner } from "./planner.js";
import { processWide } from "./process-wide.js";
import { implementationModel, switchModel, usableModel } from "./session/models.js";
import { RECORD_TYPE } from "./session/store.js";

/** An approval on its way from one session's copy of the extension to the next one's. */
interface Crossing {
  readonly handoff: Handoff;
  readonly source: string;
  readonly model: string | undefined;
  readonly thinkingLevel: string;
  isAccepted?: boolean;
  failure?: string;
}

const underWay = processWide<Crossing>("crossing");
/** Why the person is being taken back to the source. */
const failed = processWide<string>("failed-crossing");

type NewSession = Parameters<
  NonNullable<NonNullable<Parameters<ExtensionCommandContext["newSession"]>[0]>["withSession"]>
>[0];

/** Both ends of a handoff to a fresh session. The approval crosses in memory, and nowhere else. */
export class FreshHandoff {
  private incoming: Crossing | undefined;

  constructor(private readonly planner: Planner) {}

  /** In the destination, until the approved message starts. The gate is shut meanwhile. */
  get isExpected(): boolean {
    return this.incoming !== undefined;
  }

  async depart(handoff: Handoff, ctx: ExtensionCommandContext): Promise<void> {
    const { planner } = this;
    const source = ctx.sessionManager.getSessionFile() ?? "";
    const model = implementationModel(planner);
    usableModel(planner, model);
    const thinkingLevel = planner.session.state.baseline.thinkingLevel ?? planner.pi.getThinkingLevel();
    const crossing: Crossing = { handoff, source, model, thinkingLevel };

    underWay.value = crossing;
    try {
      const { cancelled } = await ctx.newSession({
        parentSession: source,
        withSession: async (next) => void deliver(crossing, next),
      });
      if (cancelled) throw new Refusal(`Another extension cancelled the new session. ${PENDING_ADVICE}`);
    } finally {
      underWay.value = undefined;
    }
  }

  /** Called when a new session starts. */
  async arrive(): Promise<void> {
    const crossing = underWay.value;
    if (!crossing || crossing.isAccepted) return;
    this.incoming = crossing;
    await switchModel(this.planner, crossing.model, crossing.thinkingLevel).catch((error) => {
      crossing.failure = messageOf(error);
    });
  }

  /** Called when a session is resumed. */
  explainReturn(): void {
    if (failed.value) this.planner.tell(`The fresh session did not start. ${failed.value}`, "error");
  }

  isCarriedBy(prompt: string): boolean {
    return this.incoming !== undefined && carries(prompt, this.incoming.handoff);
  }

  messageStarted(message: string): void {
    const { planner, incoming } = this;
    if (!incoming) return;
    if (!carries(message, incoming.handoff)) {
      incoming.failure = "The approved plan was rewritten on its way.";
      planner.ctx.abort();
      return;
    }

    const { round, revision, notes, token } = incoming.handoff;
    const { number, digest, text, at } = revision;
    planner.session.dispatch({ type: "inherited", round, number, digest, text, at, notes });
    incoming.isAccepted = true;
    this.incoming = undefined;
    const accepted = toRecord(
      { type: "accepted", token, session: planner.ctx.sessionManager.getSessionFile() },
      new Map(),
    );
    planner.sdk.SessionManager.open(incoming.source).appendCustomEntry(RECORD_TYPE, accepted);
  }
}

/** Sends the message, and takes the person back to their plan if it does not start. */
async function deliver(crossing: Crossing, next: NewSession): Promise<void> {
  try {
    if (!crossing.failure) await next.sendUserMessage(crossing.handoff.message);
  } catch (error) {
    crossing.failure = messageOf(error);
  }
  if (crossing.isAccepted) return;

  failed.value = crossing.failure ?? "Another extension took the message.";
  try {
    await next.switchSession(crossing.source);
  } catch {
    // The person has already moved on. The source says that its handoff is pending when it is resumed.
  } finally {
    failed.value = undefined;
  }
}
