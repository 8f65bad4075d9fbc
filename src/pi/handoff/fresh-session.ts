import type { ExtensionCommandContext, SessionStartEvent, ToolCallEventResult } from "@mariozechner/pi-coding-agent";
import type { EventOf } from "../../core/events.js";
import { carries, type Handoff } from "../../core/handoff.js";
import { newImplementation } from "../../core/implementation.js";
import { inheritanceOf } from "../../core/inheritance.js";
import { toRecord } from "../../core/records.js";
import { messageOf, Refusal } from "../../core/refusal.js";
import type { Basics } from "../host/basics.js";
import { switchModel, usableModel } from "../host/models.js";
import { processWide } from "../host/process-wide.js";
import type { ToolAndModelSwitcher } from "../mode/switcher.js";
import { pendingAdvice } from "../mode/ways-out.js";
import { fillGaps } from "../session/file.js";
import { RECORD_TYPE, type SessionStore } from "../session/store.js";

/** What the planning session passes to the fresh one. Each session has its own instance of the extension. */
interface Crossing {
  readonly handoff: Handoff;
  readonly inheritance: EventOf<"inherited">;
  readonly source: string;
  readonly model: string | undefined;
  readonly thinkingLevel: string;
  isAccepted?: boolean;
  failure?: string;
}

const underWay = processWide<Crossing>("crossing");
/** Why the fresh session failed, to be shown once the planning session is active again. */
const failed = processWide<string>("failed-crossing");

type NewSession = Parameters<
  NonNullable<NonNullable<Parameters<ExtensionCommandContext["newSession"]>[0]>["withSession"]>
>[0];

export const BLOCKED_UNTIL_ARRIVAL: ToolCallEventResult = {
  block: true,
  reason: "Plan mode: the approved plan has not arrived whole, so nothing may run.",
};

interface Deps extends Basics<"host" | "session" | "notices"> {
  readonly switcher: ToolAndModelSwitcher;
  readonly store: SessionStore;
}

/** Sends and receives a handoff to a fresh session. The approval is passed in memory only, never through a file. */
export class FreshSessionHandoff {
  private incoming: Crossing | undefined;

  constructor(private readonly deps: Deps) {}

  /** Pi opens a session only from a command's context, and Pi 0.73 cannot run a command for us. */
  get needsCommand(): boolean {
    return !this.deps.host.commandContext;
  }

  askForCommand(through: number | undefined): void {
    const command = through === undefined ? "/plan execute-fresh" : `/plan execute-fresh ${through}`;
    const { ui } = this.deps.host.ctx;
    if (ui.getEditorText() === "") ui.setEditorText(command);
    this.deps.notices.tell(`Pi opens a fresh session only from a command: run ${command} to approve it there.`);
  }

  async send(handoff: Handoff): Promise<void> {
    const { host } = this.deps;
    const ctx = host.commandContext;
    if (!ctx) return;
    const source = ctx.sessionManager.getSessionFile() ?? "";
    const model = handoff.model ?? this.deps.switcher.implementationModel;
    usableModel(host, model);
    const { isPlanning, state } = this.deps.session;
    const thinkingLevel = (isPlanning && state.baseline.thinkingLevel) || host.pi.getThinkingLevel();
    const { round } = this.deps.session.requirePlan();
    const inheritance = inheritanceOf(newImplementation(round, handoff, this.deps.session.implementation));
    const crossing: Crossing = { handoff, inheritance, source, model, thinkingLevel };

    underWay.value = crossing;
    try {
      const { cancelled } = await ctx.newSession({
        parentSession: source,
        withSession: async (next) => void deliver(crossing, next),
      });
      if (cancelled)
        throw new Refusal(`Another extension cancelled the new session. ${pendingAdvice(this.deps.session)}`);
    } finally {
      underWay.value = undefined;
    }
  }

  /** In the fresh session, takes over the approval. Back in the planning session, says why the handoff failed. */
  async sessionStarted(reason: SessionStartEvent["reason"]): Promise<void> {
    if (reason === "resume" && failed.value)
      this.deps.notices.tell(`The fresh session did not start. ${failed.value}`, "error");
    const crossing = underWay.value;
    if (reason !== "new" || !crossing || crossing.isAccepted) return;
    this.incoming = crossing;
    await switchModel(this.deps.host, crossing.model, crossing.thinkingLevel).catch((error) => {
      crossing.failure = this.deps.notices.explain(error);
    });
  }

  /** Whether this fresh session still waits for the approved message. No tool may run until that has started. */
  get isExpected(): boolean {
    return this.incoming !== undefined;
  }

  /** The file of the session that the expected plan comes from. */
  get source(): string | undefined {
    return this.incoming?.source;
  }

  isCarriedBy(prompt: string): boolean {
    return this.incoming !== undefined && carries(prompt, this.incoming.handoff);
  }

  accept(message: string): void {
    const { host } = this.deps;
    const { incoming } = this;
    if (!incoming) return;
    if (!carries(message, incoming.handoff)) {
      incoming.failure = "The approved plan was rewritten on its way.";
      host.ctx.abort();
      return;
    }

    const { token } = incoming.handoff;
    this.deps.session.dispatch(incoming.inheritance);
    incoming.isAccepted = true;
    this.incoming = undefined;
    // The source is about to point here, so this session must outlive a crash before the first reply.
    this.deps.store.startFile();
    const accepted = toRecord(
      { type: "accepted", token, session: host.ctx.sessionManager.getSessionFile() },
      new Map(),
    );
    const source = host.sdk.SessionManager.open(incoming.source);
    const id = source.appendCustomEntry(RECORD_TYPE, accepted);
    // Pi 0.73 writes nothing to a session in which the model has not spoken.
    fillGaps(incoming.source, null, [source.getEntry(id) ?? []].flat());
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
