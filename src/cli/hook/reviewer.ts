// The side that has a terminal: `plan-review wait`, and `plan-review open` in a popup.
import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { explainError } from "../../io/bug-log.js";
import { stateFolder } from "../../io/history/file-store.js";
import { visible, visibleWithTabs } from "../../text/visible.js";
import type { Report } from "../streams/report.js";
import { FollowedFile } from "../terminal/followed-file.js";
import { ENDING_SIGNALS } from "../terminal/run-on-terminal.js";
import { showReview } from "../terminal/show-review.js";
import { Terminal } from "../terminal/terminal.js";
import { announceWaiter, historyOf, type Request, RequestFolder, type Verdict } from "./requests.js";

const POLL_MS = 200;
/** How long a popup stays, so that its last words can be read. */
const READING_MS = 4000;
const DONE: Report = { output: "", exitCode: 0 };
const ABANDONED =
  "The agent is no longer waiting, so nothing was sent or approved. Unsent work is kept for its next plan.";
const RESULTS = { approved: "Approved.", feedback: "Feedback sent.", undecided: "Not approved." };

export async function runWaiter(): Promise<Report> {
  const terminal = new Terminal();
  let isEnding = false;
  for (const signal of ENDING_SIGNALS) {
    process.on(signal, () => {
      isEnding ||= signal !== "SIGINT" || !terminal.isLent;
    });
  }
  announceWaiter();
  terminal.send("Waiting for a plan from Claude Code, Codex or Gemini CLI. Ctrl+C stops.\n");
  for (; !isEnding; await delay(POLL_MS)) {
    const folder = RequestFolder.all().find((each) => each.isWanted && !each.reviewer);
    const request = folder?.take();
    if (!folder || !request) continue;
    const from = `${request.agent} in ${request.cwd}`;
    const { verdict, notices } = await serve(terminal, folder, request, `From ${from}.`);
    terminal.send(`${[`${visible(from)}: ${RESULTS[verdict.kind]}`, ...notices.map(visibleWithTabs)].join("\n")}\n`);
  }
  return DONE;
}

export async function openRequest(path: string): Promise<Report> {
  const folder = new RequestFolder(path);
  const terminal = new Terminal();
  const request = folder.isWanted ? folder.take() : undefined;
  if (!request) return DONE;
  Object.assign(process.env, request.env);
  const { notices } = await serve(terminal, folder, request);
  terminal.send(notices.map(visibleWithTabs).join("\n"));
  if (notices.length > 0) await delay(READING_MS);
  return DONE;
}

/** Shows one request and answers it. It unlocks the history first, because the hook writes to it next. */
async function serve(
  terminal: Terminal,
  folder: RequestFolder,
  request: Request,
  origin?: string,
): Promise<{ verdict: Verdict; notices: string[] }> {
  const { verdict, notices } = await decide(terminal, folder, request, origin).catch((error) => {
    const reason = explainError(error, stateFolder());
    return { verdict: { kind: "undecided", reason } as const, notices: [reason] };
  });
  if (folder.isWanted) {
    folder.answer(verdict);
    return { verdict, notices };
  }
  folder.remove();
  return { verdict: { kind: "undecided", reason: ABANDONED }, notices: [ABANDONED, ...notices] };
}

async function decide(
  terminal: Terminal,
  folder: RequestFolder,
  { cwd, plan, note, isRepeated, file }: Request,
  origin?: string,
): Promise<{ verdict: Verdict; notices: string[] }> {
  if (existsSync(cwd)) process.chdir(cwd);
  const stored = historyOf(folder.session);
  try {
    const { session } = stored;
    const notice = stored.begin({ text: plan, note, isRepeated });
    const { outcome, notices } = await showReview(terminal, {
      session,
      notice: [origin, notice].filter(Boolean).join(" "),
      file: file ? new FollowedFile(file, { text: plan }, session) : undefined,
      isAbandoned: () => !folder.isWanted,
    });
    const { text } = session.requirePlan().revision;
    if (outcome.kind === "approved")
      return { verdict: { kind: "approved", plan: text, notes: outcome.handoff.notes }, notices };
    if (outcome.kind === "feedback") return { verdict: { ...outcome, plan: text }, notices };
    const unkept = stored.unkept();
    return {
      verdict: { kind: "undecided", reason: "The review was closed." },
      notices: unkept ? [...notices, unkept] : notices,
    };
  } finally {
    stored.close();
  }
}
