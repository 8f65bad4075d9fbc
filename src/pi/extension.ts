// The extension's table of contents: its parts, and every Pi hook with the part that it goes to.
// Nothing is registered anywhere else. Whatever only planning needs is imported when it is first used.

import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { KeyId } from "@mariozechner/pi-tui";
import { PlanSession } from "../core/session.js";
import { DiskPlanFiles } from "../io/plan-files.js";
import { fileVerbs } from "./commands/file-verbs.js";
import { infoVerbs } from "./commands/info-verbs.js";
import { lastVerb } from "./commands/last-verb.js";
import { PlanCommand } from "./commands/plan-command.js";
import { reviewVerbs } from "./commands/review-verbs.js";
import { roundVerbs } from "./commands/round-verbs.js";
import { Start } from "./commands/start.js";
import { COMMAND_DESCRIPTION, completeVerb } from "./commands/verbs.js";
import { workVerbs } from "./commands/work-verbs.js";
import { AfterCompaction } from "./conversation/after-compaction.js";
import { textBlocksOf } from "./conversation/messages.js";
import { ModelContext } from "./conversation/model-context.js";
import { PlanReceiver } from "./conversation/plan-receiver.js";
import { ReplyReader } from "./conversation/reply-reader.js";
import { hasProgressTool } from "./conversation/tool-definitions.js";
import { UserMessages } from "./conversation/user-messages.js";
import { Gate } from "./gate/gate.js";
import { PermissionPrompt } from "./gate/permission-prompt.js";
import { BLOCKED_UNTIL_ARRIVAL, FreshSessionHandoff } from "./handoff/fresh-session.js";
import { Handoffs } from "./handoff/handoffs.js";
import { SameSessionHandoff } from "./handoff/same-session.js";
import { shortHandoff } from "./handoff/transcript.js";
import { Compactions } from "./host/compactions.js";
import { LiveSettings } from "./host/live-settings.js";
import { Notices } from "./host/notices.js";
import { PiHost } from "./host/pi-host.js";
import { Runs } from "./host/runs.js";
import type { PiSdk } from "./host/sdk.js";
import {
  AGENT_SETTLED,
  COMPACTION_FAILED,
  isBusyWhileCompacting,
  rewordUserMessages,
  SettledFallback,
} from "./host/versions.js";
import { AutoStart } from "./mode/auto-start.js";
import { BranchLoader } from "./mode/branch-loader.js";
import { Footer } from "./mode/footer.js";
import { MUTEX_CHANNEL, WorkflowMutex } from "./mode/mutex.js";
import { PlanMode } from "./mode/plan-mode.js";
import { ToolAndModelSwitcher } from "./mode/switcher.js";
import { TreeGuide } from "./mode/tree-guide.js";
import { WAYS_OUT } from "./mode/ways-out.js";
import { AfterRun } from "./review/after-run.js";
import { Announcer } from "./review/announcer.js";
import { Decisions } from "./review/decisions.js";
import { FinalizationTurn } from "./review/finalization-turn.js";
import { QuestionsAside } from "./review/questions-aside.js";
import { Review } from "./review/review.js";
import { reviewHost } from "./review/review-host.js";
import { Screens } from "./review/screens.js";
import { TypingWatch } from "./review/typing.js";
import { SessionStore, secureRecords } from "./session/store.js";
import { defineTool } from "./tools/define-tool.js";
import { completePlanTool, draftPlanTool, publishPlanTool } from "./tools/plan-tools.js";
import { progressTool } from "./tools/progress-tool.js";
import { questionTool } from "./tools/question-tool.js";
import { revisePlanTool } from "./tools/revise-tool.js";
import { WorkTracker } from "./work/tracker.js";

export function register(pi: ExtensionAPI, sdk: PiSdk): void {
  // The parts, from the bottom up. Each is handed what it uses.
  const host = new PiHost(pi, sdk);
  const notices = new Notices(host);
  const compactions = new Compactions(host);
  const runs = new Runs(host, compactions);
  const store = new SessionStore(host);
  const session = new PlanSession(store);
  session.waysOut = WAYS_OUT;
  const settings = new LiveSettings(host, notices, ({ maxPlanBytes }) => {
    session.maxPlanBytes = maxPlanBytes;
  });
  const planFiles = (): DiskPlanFiles =>
    new DiskPlanFiles(host.ctx.cwd, settings.values.planDir, sdk.withFileMutationQueue);

  const modelContext = new ModelContext(
    session,
    settings,
    () => hasProgressTool(host),
    () => gate.briefing(),
  );
  const afterCompaction = new AfterCompaction(host, store, modelContext);
  const receiver = new PlanReceiver(session, modelContext);
  const reader = new ReplyReader(session, notices, receiver, () => mutex.isHeldByAnother());

  const work = new WorkTracker(host, session, settings, notices, store);

  const mutex = new WorkflowMutex(host, session);
  const switcher = new ToolAndModelSwitcher(host, session, settings, notices);
  const planMode = new PlanMode(host, session, settings, notices, runs, mutex, switcher);
  const branches = new BranchLoader(session, settings, notices, store, modelContext, mutex, switcher);
  const autoStart = new AutoStart(host, session, store, branches, planMode);
  const treeGuide = new TreeGuide(host, session, notices);
  const footer = new Footer(host, session, notices, () => work.current);

  const sameSession = new SameSessionHandoff(host, session, notices, runs, mutex, switcher);
  const freshSession = new FreshSessionHandoff(host, session, notices, switcher);
  const handoffs = new Handoffs(host, session, notices, compactions, switcher, sameSession, freshSession);

  const typing = new TypingWatch();
  const screens = new Screens(host, session, settings, notices, typing, () => reviewHost(host, handoffs, planFiles()));
  const finalization = new FinalizationTurn(session, runs, planFiles);
  const decisions = new Decisions(host, session, notices, runs, planMode, handoffs, finalization, work);
  const review = new Review(host, footer, screens, decisions);
  const questionsAside = new QuestionsAside(settings, notices, footer);

  const permissionPrompt = new PermissionPrompt(host, session, settings, notices, () => screens.makeWay());
  const gate: Gate = new Gate(host, session, settings, permissionPrompt);

  const info = infoVerbs(session, settings, notices, gate, modelContext, planFiles);
  const start = new Start(host, session, notices, runs, planMode, review, questionsAside, info.status);
  const command = new PlanCommand(host, notices, runs, branches, start, {
    ...reviewVerbs(host, session, settings, planMode, review),
    ...roundVerbs(session, notices, runs, sameSession, decisions),
    ...fileVerbs(host, session, notices, runs, planMode, review, planFiles),
    ...lastVerb(host, session, notices, runs, planMode, receiver, review),
    ...workVerbs(work, review, decisions),
    ...info,
  });
  const announcer = new Announcer(host, session, settings, notices, footer, screens, () =>
    command.runThroughPi("review"),
  );
  const afterRun = new AfterRun(session, notices, receiver, finalization, review, announcer);

  // What the person can call.
  pi.registerFlag("plan", { description: "Start in Plan Mode", type: "boolean", default: false });
  pi.registerCommand("plan", {
    description: COMMAND_DESCRIPTION,
    getArgumentCompletions: completeVerb,
    handler(input, ctx) {
      host.commandContext = ctx;
      return command.run(input);
    },
  });
  if (settings.values.shortcut !== "none") {
    pi.registerShortcut(settings.values.shortcut as KeyId, {
      description: "Enter Plan Mode, or open the review",
      handler: () => command.runThroughPi(""),
    });
  }

  // What the model can call.
  const tools = [
    questionTool(host, session, notices, screens, reader, questionsAside),
    completePlanTool(session, receiver),
    revisePlanTool(session, receiver),
    draftPlanTool(session, receiver),
    publishPlanTool(session, finalization),
    ...(settings.values.progress ? [progressTool(session, work)] : []),
  ];
  for (const tool of tools) pi.registerTool(defineTool(sdk, notices, reader, tool));

  // Sessions and branches.
  pi.on("session_start", ({ reason }, ctx) => {
    host.attach(ctx);
    return notices.pinDuring(async () => {
      branches.load();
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
  pi.on("context", async (request, ctx) => {
    const messages = await modelContext.outbound(request.messages, ctx.model);
    return messages && { messages };
  });

  // Messages.
  const userMessages = new UserMessages(host, notices, (text) => {
    const wasHandedOff = session.isHandedOff;
    if (wasHandedOff && session.isFeedback(text)) work.runIsOnPlan();
    reader.userSpoke(text);
    modelContext.userSaid(text);
    finalization.messageStarted(text);
    if (freshSession.isExpected) freshSession.accept(text);
    if (sameSession.isClaimedBy(text)) sameSession.accept(text);
    else session.messageStarted(text);
    if (session.isHandedOff && !wasHandedOff) work.handoffArrived();
  });
  rewordUserMessages(pi, shortHandoff);
  pi.on("message_start", ({ message }) => {
    if (message.role === "assistant") userMessages.deliver();
  });
  pi.on("message_update", ({ message }) => {
    if (screens.isOpen && session.phase !== "off") session.modelIsWriting(textBlocksOf(message));
  });
  pi.on("message_end", ({ message }) => {
    if (message.role === "user") userMessages.hold(message);
    if (message.role === "assistant") void notices.attempt(() => reader.read(message));
  });

  // The gate.
  pi.on("tool_call", (call) => (freshSession.isExpected ? BLOCKED_UNTIL_ARRIVAL : gate.checkToolCall(call)));
  pi.on("tool_result", (result) => gate.checkResult(result));
  pi.on("user_bash", () => gate.checkUserShell());

  // The work on an approved plan.
  pi.on("tool_call", (call) => notices.attempt(() => work.beforeToolCall(call)));
  pi.on("tool_result", (result) => notices.attempt(() => work.afterToolCall(result)));

  // The start and the end of a run.
  const settledFallback = new SettledFallback(sdk, runSettled);
  pi.on("agent_start", () => {
    settledFallback.cancel();
    compactions.markEnded();
    session.runStarted();
    runs.markStarted();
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
    work.runSettled();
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
