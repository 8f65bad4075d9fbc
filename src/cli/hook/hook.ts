// `plan-review hook AGENT`: one event in, one answer out. It exits 0 whatever happens, because each agent gives
// the other codes a meaning of its own, and only a person's verdict ever becomes an approval.
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Readable } from "node:stream";
import * as v from "valibot";
import { createMemoryStore } from "../../core/memory-store.js";
import { LARGEST_PLAN_BYTES, withUnixNewlines } from "../../core/plan-text.js";
import { PlanSession } from "../../core/session.js";
import { explainError } from "../../io/bug-log.js";
import { stateFolder } from "../../io/history/file-store.js";
import { historyNamed } from "../../io/history/histories.js";
import { replaceFile } from "../../io/replace-file.js";
import { causeOf, readTextStream } from "../../io/text-file.js";
import { visible } from "../../text/visible.js";
import type { Agent, Answer, HookEvent, Proposal, Sequel } from "../agents/agent.js";
import { AGENTS } from "../agents/index.js";
import type { AgentName } from "../agents/names.js";
import { checked } from "../agents/reading.js";
import { findLauncher } from "../launchers/find-launcher.js";
import type { Report } from "../streams/report.js";
import { type Approval, approvalOf, approvalOfText, dropApproval, keepApproval } from "./approvals.js";
import { awaitVerdict } from "./ask.js";
import { approvalFor, feedbackFor, sequelFor } from "./messages.js";
import { historyOf, RequestFolder } from "./requests.js";

const EVENT = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({
    hook_event_name: v.string(),
    session_id: v.pipe(v.string(), v.nonEmpty()),
    cwd: v.string(),
    transcript_path: v.nullish(v.string()),
  }),
);
const LARGEST_EVENT = 16 * LARGEST_PLAN_BYTES;
const REVIEW_VARIABLES = ["HOME", "PATH", "PI_CODING_AGENT_DIR", "VISUAL", "EDITOR", "NO_COLOR"];
const NOT_APPROVED = "The plan was NOT approved.";

interface Call {
  readonly agent: Agent;
  readonly event: HookEvent;
  /** The name of the history of the agent's session. */
  readonly session: string;
}

export async function runHook(name: AgentName, input: Readable): Promise<Report> {
  const agent = AGENTS[name];
  try {
    const event = checked(EVENT, (await readTextStream(input, "The event", LARGEST_EVENT)).text);
    const call = { agent, event, session: historyNamed(name, event.session_id) };
    const reading = await agent.read(event).catch((error) => {
      // This may be a newer plan, which an older approval must not be taken for.
      dropApproval(call.session);
      throw error;
    });
    if (!reading) return answer({});
    // The session has moved on, so a review that is still open for it has nobody to answer to.
    for (const each of RequestFolder.all()) if (each.session === call.session || !each.isWanted) each.remove();
    return reading.kind === "proposal" ? await review(call, reading) : passOn(call, reading);
  } catch (error) {
    return answer({ systemMessage: visible(`plan-review stepped aside, and approved nothing. ${causeFor(error)}`) });
  }
}

async function review({ agent, event, session }: Call, proposal: Proposal): Promise<Report> {
  dropApproval(session);
  const { cwd } = event;
  const { note, isRepeated, file } = proposal;
  const proposed = withUnixNewlines(proposal.plan).replace(/^\uFEFF/, "");
  new PlanSession(createMemoryStore()).checkPlan(proposed);
  const env = Object.fromEntries(REVIEW_VARIABLES.map((name) => [name, process.env[name]]));
  // Each variable is set even if empty, because tmux or Zellij may have a value where the agent has none.
  env.XDG_STATE_HOME = dirname(stateFolder());
  const request = RequestFolder.post(session, { agent: agent.title, cwd, plan: proposed, note, isRepeated, file, env });
  const verdict = await awaitVerdict(
    request,
    proposal,
    () => findLauncher(agent.findFrontEnd?.bind(agent, event)),
    visible(`${agent.title} in ${cwd}`),
  ).finally(() => request.remove());
  const undecided = (reason: string): Report => answer(proposal.undecided(visible(`${NOT_APPROVED} ${reason}`)));
  if (verdict.kind === "undecided") return undecided(verdict.reason);

  const { plan } = verdict;
  try {
    if (file) savePlan(file, plan);
    if (verdict.kind === "feedback") {
      const message = feedbackFor({ ...proposal, plan: proposed }, verdict);
      return answer(proposal.feedback(message), () => {
        const stored = historyOf(session).session;
        stored.messageStarted(stored.composeFeedback(verdict.text));
      });
    }
    const approval = { session, cwd, proposed, plan, notes: verdict.notes };
    keepApproval(proposal.carriesNotes ? { ...approval, notes: "" } : approval);
    return answer(proposal.approved(plan, approvalFor(approval)));
  } catch (error) {
    return undecided(`${causeFor(error)} Your work is kept.`);
  }
}

/** The history is kept until the agent goes ahead, because the person can still say no in its own dialog. */
function passOn({ event, session }: Call, sequel: Sequel): Report {
  const approval = sequel.startedFrom ? approvalOfText(sequel.startedFrom, event.cwd) : approvalOf(session);
  if (!approval) return answer({});
  const systemMessage = sequel.file && sequel.goesAhead ? putBack(sequel.file, approval) : undefined;
  const additionalContext = sequelFor(approval, sequel);
  const output = { hookEventName: event.hook_event_name, additionalContext };
  return answer({ systemMessage, hookSpecificOutput: additionalContext ? output : undefined }, () => {
    dropApproval(approval.session);
    if (sequel.goesAhead) historyOf(approval.session).discard();
  });
}

/** Only the approved text may be implemented. What else was written there is kept, and the result says where. */
function putBack(file: string, { plan, proposed }: Approval): string | undefined {
  const found = existsSync(file) ? readFileSync(file, "utf8") : plan;
  const isKnown = [plan, proposed].some((text) => text.trim() === found.trim());
  const copy = `${file.replace(/\.md$/, "")}.unreviewed-${Date.now()}.md`;
  if (!isKnown) copyFileSync(file, copy);
  savePlan(file, plan);
  return isKnown
    ? undefined
    : visible(
        `The plan file changed after your approval, so the approved text was put back. The changed text is in ${copy}`,
      );
}

function savePlan(file: string, plan: string): void {
  if (!existsSync(file) || !readFileSync(file).equals(Buffer.from(plan))) replaceFile(file, plan);
}

function causeFor(error: unknown): string {
  const { syscall, path } = error as NodeJS.ErrnoException;
  return syscall ? `Cannot use ${path ?? "a file"}: ${causeOf(error)}.` : explainError(error, stateFolder());
}

function answer(json: Answer, onDelivered?: () => void): Report {
  const settle = (isDelivered: boolean): string => {
    try {
      if (isDelivered) onDelivered?.();
      return "";
    } catch (error) {
      return causeFor(error);
    }
  };
  return { output: `${JSON.stringify(json)}\n`, exitCode: 0, settle };
}
