// The extension's table of contents: every Pi hook, with the part from `parts.ts` that it goes to.
// Nothing is registered anywhere else. Whatever only planning needs is imported when it is first used.

import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { KeyId } from "@mariozechner/pi-tui";
import { completeVerb, standingOf } from "./commands/offered-verbs.js";
import { COMMAND_DESCRIPTION } from "./commands/verbs.js";
import { textBlocksOf } from "./conversation/messages.js";
import { BLOCKED_UNTIL_ARRIVAL } from "./handoff/fresh-session.js";
import { shortHandoff } from "./handoff/transcript.js";
import { PiHost } from "./host/pi-host.js";
import type { PiSdk } from "./host/sdk.js";
import {
  AGENT_SETTLED,
  COMPACTION_FAILED,
  isBusyWhileCompacting,
  type LaterApi,
  SettledFallback,
} from "./host/versions.js";
import { MUTEX_CHANNEL } from "./mode/mutex.js";
import { createParts } from "./parts.js";
import { secureRecords } from "./session/store.js";
import { defineTool } from "./tools/define-tool.js";

export function register(pi: ExtensionAPI, sdk: PiSdk): void {
  const host = new PiHost(pi, sdk);
  const parts = createParts(host);
  const { notices, compactions, runs, store, session, settings, start, command, tools } = parts;
  const { modelContext, afterCompaction, reader, userMessages, work, mutex, branches, autoStart, treeGuide, footer } =
    parts;
  const { sameSession, freshSession, handoffs, gate, typing, screens, questionsAside, announcer, afterRun } = parts;
  const { patience, workCalls, runEnd } = parts;

  // What the person can call.
  pi.registerFlag("plan", { description: "Start in Plan Mode", type: "boolean", default: false });
  pi.registerCommand("plan", {
    description: COMMAND_DESCRIPTION,
    getArgumentCompletions: (typed) => completeVerb(typed, standingOf(session, settings.values)),
    handler(input, ctx) {
      host.commandContext = ctx;
      return command.run(input);
    },
  });
  if (settings.values.shortcut !== "none") {
    pi.registerShortcut(settings.values.shortcut as KeyId, {
      description: "Enter Plan Mode, or open the review or the check",
      handler: () => command.runThroughPi(""),
    });
  }

  // What the model can call.
  for (const tool of tools) pi.registerTool(defineTool(sdk, notices, reader, tool));

  // Sessions and branches.
  pi.on("session_start", ({ reason }, ctx) => {
    host.attach(ctx);
    return notices.pinDuring(async () => {
      branches.load();
      work.sessionStarted();
      await notices.attempt(() => treeGuide.pointToOtherBranches(store.branch()));
      await freshSession.sessionStarted(reason);
      await notices.attempt(() => autoStart.sessionStarted(reason));
      announcer.greet();
    });
  });
  pi.on("session_before_tree", async ({ preparation }) => {
    if (treeGuide.refuses(preparation.targetId)) return { cancel: true };
    await leaveBranch();
    treeGuide.rememberBranch();
    return undefined;
  });
  pi.on("session_tree", () =>
    notices.pinDuring(async () => {
      await notices.attempt(() => branches.loadAfterTree());
      await notices.attempt(() => treeGuide.pointBack());
      announcer.greet();
    }),
  );
  pi.on("session_before_fork", (fork) => {
    autoStart.beforeFork(fork);
    return leaveBranch();
  });
  pi.on("session_shutdown", () => {
    settledFallback.cancel();
    gate.removeScratch();
    void leaveBranch();
    host.detach();
    mutex.unlockIfDone();
  });
  /** Stores the drafts of an open review, and whatever else is only in memory, while their branch is still active. */
  function leaveBranch(): Promise<void> {
    questionsAside.abandon();
    patience.stop();
    const closed = screens.close();
    if (host.isLive) void notices.attempt(() => secureRecords(session, store));
    return closed;
  }

  // Compaction.
  pi.on("session_before_compact", ({ signal }) => compactions.markStarted(signal));
  pi.on(COMPACTION_FAILED, () => compactions.markEnded());
  pi.on("session_compact", async (event, ctx) => {
    const isInRun = isBusyWhileCompacting(ctx) && runs.isRunning;
    await notices.attempt(() =>
      afterCompaction.compacted({ isInRun, willRetry: "willRetry" in event && event.willRetry === true }),
    );
    compactions.markEnded();
  });

  // A prompt, and what the model is sent with it. A handler can add only one message, so there is one for each.
  pi.on("input", ({ text }) => {
    notices.unpin();
    return start.withAttachments(text);
  });
  pi.on("before_agent_start", async ({ prompt }) => {
    if (!handoffs.isCarriedBy(prompt)) await notices.attempt(() => sameSession.backToPlanning());
    return { message: await modelContext.contractDue(handoffs.isCarriedBy(prompt)) };
  });
  pi.on("before_agent_start", async ({ prompt }) => ({
    message: handoffs.isCarriedBy(prompt) ? undefined : await modelContext.planDue(prompt),
  }));
  pi.on("before_agent_start", ({ prompt }) => ({ message: modelContext.undoNewsDue(prompt) }));
  pi.on("context", async (request, ctx) => {
    const messages = await modelContext.outbound(request.messages, ctx.model);
    return messages && { messages };
  });

  // Messages.
  (pi as LaterApi).registerMarkdownTransformer?.(shortHandoff, { messageTypes: ["user"] });
  pi.on("message_start", ({ message }) => {
    if (message.role === "assistant") userMessages.deliver();
  });
  pi.on("message_update", ({ message }) => {
    if (screens.isOpen && session.isPlanning) session.modelIsWriting(textBlocksOf(message));
  });
  pi.on("message_end", ({ message }) => {
    if (message.role === "user") userMessages.hold(message);
    if (message.role !== "assistant") return;
    void notices.attempt(() => reader.read(message));
    runEnd.modelSaid(message);
  });

  // The gate.
  pi.on("tool_call", (call) => (freshSession.isExpected ? BLOCKED_UNTIL_ARRIVAL : gate.checkToolCall(call)));
  pi.on("tool_result", (result) => gate.checkResult(result));
  pi.on("user_bash", () => gate.checkUserShell());

  // The work on an approved plan.
  pi.on("tool_call", (call) => workCalls.before(call));
  pi.on("tool_result", (result) => workCalls.after(result));

  // The start and the end of a run.
  const settledFallback = new SettledFallback(sdk, runSettled);
  pi.on("agent_start", () => {
    settledFallback.cancel();
    compactions.markEnded();
    // A retry starts the agent again within the same run.
    if (!runs.isRunning) work.runStarted();
    session.runStarted();
    runs.markStarted();
    runEnd.runStarted();
  });
  pi.on("turn_end", () => {
    if (host.isLive) void notices.attempt(() => secureRecords(session, store));
  });
  pi.on("agent_end", (end, ctx) => {
    settledFallback.agentEnded(end, ctx);
    userMessages.deliver();
  });
  pi.on(AGENT_SETTLED, runSettled);
  function runSettled(): void {
    runs.markSettled();
    if (!host.isLive) return;
    void notices.attempt(() => secureRecords(session, store));
    void notices.attempt(() => modelContext.endRetention());
    void notices.attempt(() => afterCompaction.runSettled());
    void notices.attempt(() => afterRun.followUp());
    runEnd.runSettled();
  }

  // Other extensions.
  pi.events.on(MUTEX_CHANNEL, (attempt) => mutex.answer(attempt));

  // Changes of the plan's state. The terminal is watched only from the first time that planning starts.
  session.subscribe(() => footer.update());
  session.subscribe(() => session.isGateShut || gate.removeScratch());
  const stopWaiting = session.subscribe(() => {
    if (!host.isLive || !session.isGateShut || host.mode !== "tui") return;
    stopWaiting();
    host.ctx.ui.onTerminalInput((data) => typing.note(data, screens.isOpen));
    screens.warmUp();
  });
}
