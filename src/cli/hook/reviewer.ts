// The side that has a terminal: `plan-review wait`, and `plan-review open` in a popup.
import { setTimeout as delay } from "node:timers/promises";
import { visible, visibleWithTabs } from "../../text/visible.js";
import { causeFor, type Report } from "../streams/report.js";
import { ENDING_SIGNALS } from "../terminal/run-on-terminal.js";
import { Terminal } from "../terminal/terminal.js";
import { decide } from "./decide.js";
import { recallAll } from "./memory.js";
import { announceWaiter, type Request, RequestFolder, type Verdict } from "./requests.js";

const POLL_MS = 200;
/** How long a popup stays, so that its last words can be read. */
const READING_MS = 4000;
/** An agent that has not loaded the hook for its dialog leaves that dialog to the person. */
const DIALOG_MS = 10_000;
const DONE: Report = { output: "", exitCode: 0 };
const ABANDONED =
  "The agent is no longer waiting, so nothing was sent or approved. Unsent work is kept for its next plan.";
const RESULTS = { approved: "Approved.", feedback: "Feedback sent.", undecided: "Not approved." };

function resultOf({ screen }: Request, verdict: Verdict): string {
  return screen === "check" && verdict.kind === "undecided" ? visible(verdict.reason) : RESULTS[verdict.kind];
}

export async function runWaiter(): Promise<Report> {
  const terminal = new Terminal();
  let isEnding = false;
  for (const signal of ENDING_SIGNALS) {
    process.on(signal, () => {
      isEnding ||= signal !== "SIGINT" || !terminal.isLent;
    });
  }
  announceWaiter();
  terminal.send("Waiting for a plan from any of your agents. Ctrl+C stops.\n");
  for (; !isEnding; await delay(POLL_MS)) {
    const folder = RequestFolder.all().find((each) => each.isWanted && !each.reviewer);
    const request = folder?.take();
    if (!folder || !request) continue;
    const from = `${request.agent} in ${request.cwd}`;
    const { verdict, notices } = await serve(terminal, folder, request, `From ${from}.`);
    terminal.send(
      `${[`${visible(from)}: ${resultOf(request, verdict)}`, ...notices.map(visibleWithTabs)].join("\n")}\n`,
    );
  }
  return DONE;
}

export async function openRequest(path: string): Promise<Report> {
  const folder = new RequestFolder(path);
  const terminal = new Terminal();
  const request = folder.isWanted ? folder.take() : undefined;
  if (!request) return DONE;
  Object.assign(process.env, request.env);
  const { verdict, notices } = await serve(terminal, folder, request);
  terminal.send(notices.map(visibleWithTabs).join("\n"));
  if (notices.length > 0) await delay(READING_MS);
  if (verdict.kind === "approved" && verdict.mode) await coverDialog(folder);
  return DONE;
}

/** To set a mode, the hook answers the agent's own dialog. Until it has, the popup keeps stray keys from that dialog. */
async function coverDialog(folder: RequestFolder): Promise<void> {
  const isAsking = (): boolean =>
    folder.isWanted || recallAll().some(({ memory }) => memory.history === folder.session && memory.decision?.approval);
  for (const end = Date.now() + DIALOG_MS; isAsking() && Date.now() < end; ) await delay(POLL_MS / 4);
}

/** Shows one request and answers it. It unlocks the history first, because the hook writes to it next. */
async function serve(
  terminal: Terminal,
  folder: RequestFolder,
  request: Request,
  origin?: string,
): Promise<{ verdict: Verdict; notices: string[] }> {
  const { verdict, notices } = await decide(terminal, folder, request, origin).catch((error) => {
    const reason = causeFor(error);
    return { verdict: { kind: "undecided", reason } as const, notices: [reason] };
  });
  if (folder.isWanted) {
    folder.answer(verdict);
    return { verdict, notices };
  }
  folder.remove();
  return { verdict: { kind: "undecided", reason: ABANDONED }, notices: [ABANDONED, ...notices] };
}
