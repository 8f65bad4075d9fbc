import { PlanSession } from "../core/session.js";
import { DiskPlanFiles } from "../io/plan-files.js";
import { fileVerbs } from "./commands/file-verbs.js";
import { infoVerbs } from "./commands/info-verbs.js";
import { lastVerb } from "./commands/last-verb.js";
import { OpenVerb } from "./commands/open-verb.js";
import { PlanCommand } from "./commands/plan-command.js";
import { reviewVerbs } from "./commands/review-verbs.js";
import { roundVerbs } from "./commands/round-verbs.js";
import { Start } from "./commands/start.js";
import { workVerbs } from "./commands/work-verbs.js";
import { AfterCompaction } from "./conversation/after-compaction.js";
import { ModelContext } from "./conversation/model-context.js";
import { PlanReceiver } from "./conversation/plan-receiver.js";
import { ReplyReader } from "./conversation/reply-reader.js";
import { hasProgressTool } from "./conversation/tool-definitions.js";
import { UserMessages } from "./conversation/user-messages.js";
import { Gate } from "./gate/gate.js";
import { PermissionPrompt } from "./gate/permission-prompt.js";
import { FreshSessionHandoff } from "./handoff/fresh-session.js";
import { Handoffs } from "./handoff/handoffs.js";
import { SameSessionHandoff } from "./handoff/same-session.js";
import { Compactions } from "./host/compactions.js";
import { LiveSettings } from "./host/live-settings.js";
import { Notices } from "./host/notices.js";
import type { PiHost } from "./host/pi-host.js";
import { Runs } from "./host/runs.js";
import { AutoStart } from "./mode/auto-start.js";
import { BranchLoader } from "./mode/branch-loader.js";
import { Footer } from "./mode/footer.js";
import { WorkflowMutex } from "./mode/mutex.js";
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
import { SessionStore } from "./session/store.js";
import { completePlanTool, draftPlanTool, publishPlanTool } from "./tools/plan-tools.js";
import { progressTool } from "./tools/progress-tool.js";
import { questionTool } from "./tools/question-tool.js";
import { revisePlanTool } from "./tools/revise-tool.js";
import { Patience } from "./work/patience.js";
import { RunEnd } from "./work/run-end.js";
import { WorkCalls } from "./work/tool-calls.js";
import { WorkTracker } from "./work/tracker.js";

/** Makes the parts of the extension from the bottom up, and returns those that hooks go to. */
export function createParts(host: PiHost) {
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
    new DiskPlanFiles(host.ctx.cwd, settings.values.planDir, host.sdk.withFileMutationQueue);

  const modelContext = new ModelContext({
    session,
    settings,
    asksForProgress: () => hasProgressTool(host),
    describeShell: () => gate.briefing(),
  });
  const afterCompaction = new AfterCompaction({ host, store, modelContext });
  const receiver = new PlanReceiver(session, modelContext);
  const reader = new ReplyReader({ session, notices, receiver, isPeerActive: () => mutex.isHeldByAnother() });

  const patience: Patience = new Patience({ host, isScreenOpen: () => screens.isOpen });
  const work = new WorkTracker({ host, session, settings, notices, store, patience });
  const workCalls = new WorkCalls({ host, notices, tracker: work, patience });
  const runEnd = new RunEnd({ host, session, notices, runs, tracker: work, patience });

  const mutex = new WorkflowMutex(host, session);
  const switcher = new ToolAndModelSwitcher({ host, session, settings, notices });
  const planMode = new PlanMode({ host, session, settings, notices, runs, mutex, switcher });
  const branches = new BranchLoader({ session, settings, notices, store, modelContext, mutex, switcher });
  const autoStart = new AutoStart({ host, session, store, branches, planMode });
  const treeGuide = new TreeGuide({ host, session, notices });
  const footer = new Footer({ host, session, notices, work: () => work.current });

  const sameSession = new SameSessionHandoff({ host, session, notices, runs, mutex, switcher });
  const freshSession = new FreshSessionHandoff({ host, session, notices, switcher, store });
  const handoffs = new Handoffs({ host, session, notices, compactions, switcher, sameSession, freshSession });

  const typing = new TypingWatch();
  const screens = new Screens({
    host,
    session,
    settings,
    notices,
    typing,
    reviewHost: () => ({
      ...reviewHost(host, handoffs, planFiles()),
      isPlanKnown: session.latest !== undefined && modelContext.knows(session.latest),
      followsWork: settings.values.progress,
      verifiesByDefault: settings.values.verify === "auto",
    }),
  });
  const finalization = new FinalizationTurn({ host, session, runs, planFiles });
  const decisions = new Decisions({ session, notices, runs, planMode, handoffs, finalization, work });
  const review = new Review({ host, footer, screens, decisions });
  const questionsAside = new QuestionsAside({ settings, notices, footer });

  const permissionPrompt = new PermissionPrompt({ host, session, settings, notices, makeWay: () => screens.makeWay() });
  const gate: Gate = new Gate({ host, session, settings, prompt: permissionPrompt });

  const start = new Start({ host, session, notices, runs, planMode });
  const openVerb = new OpenVerb({ host, session, notices, runs, planFiles, planMode, review, store });
  const command = new PlanCommand({
    host,
    session,
    settings,
    notices,
    runs,
    questions: questionsAside,
    branches,
    start,
    verbs: {
      ...reviewVerbs({ host, session, settings, planMode, review, tracker: work }),
      ...roundVerbs({ session, notices, runs, sameSession, decisions }),
      ...fileVerbs({ host, session, notices, review, planFiles }),
      open: ({ argument }) => openVerb.run(argument),
      ...lastVerb({ host, session, notices, runs, planMode, receiver, review }),
      ...workVerbs({ host, session, tracker: work, review, decisions }),
      ...infoVerbs({ host, session, settings, notices, gate, modelContext, planFiles }),
    },
  });
  const announcer = new Announcer({
    host,
    session,
    settings,
    notices,
    footer,
    screens,
    openReview: () => command.runThroughPi("review"),
  });
  const afterRun = new AfterRun({ session, notices, receiver, finalization, review, announcer });

  const userMessages = new UserMessages({
    host,
    notices,
    onStored: (text) => {
      const isApproval = freshSession.isExpected || sameSession.isClaimedBy(text);
      const { source } = freshSession;
      if (session.work && session.isFeedback(text)) work.isRunOnPlan = true;
      footer.personSpoke({ isOnPlan: isApproval || work.isRunOnPlan });
      reader.userSpoke(text);
      modelContext.userSaid(text);
      finalization.messageStarted(text);
      if (freshSession.isExpected) freshSession.accept(text);
      if (sameSession.isClaimedBy(text)) sameSession.accept(text);
      else session.messageStarted(text);
      if (isApproval && session.work) work.approvalArrived(source);
    },
  });

  const tools = [
    questionTool({ host, session, notices, screens, reader, aside: questionsAside }),
    completePlanTool(session, receiver),
    revisePlanTool(session, receiver),
    draftPlanTool(session, receiver),
    publishPlanTool(session, finalization),
    ...(settings.values.progress ? [progressTool(work)] : []),
  ];

  return {
    notices,
    compactions,
    runs,
    store,
    session,
    settings,
    modelContext,
    afterCompaction,
    reader,
    userMessages,
    patience,
    work,
    workCalls,
    runEnd,
    mutex,
    branches,
    autoStart,
    treeGuide,
    footer,
    sameSession,
    freshSession,
    handoffs,
    gate,
    typing,
    screens,
    questionsAside,
    announcer,
    afterRun,
    start,
    command,
    tools,
  };
}
