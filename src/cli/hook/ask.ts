import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf, Refusal } from "../../core/refusal.js";
import { stateFolder } from "../../io/history/state-folder.js";
import { isAlive } from "../../io/presence.js";
import { visible } from "../../text/visible.js";
import { type Proposal, TIMEOUT_SECONDS } from "../agents/agent.js";
import { findLauncher } from "../launchers/find-launcher.js";
import type { Launcher } from "../launchers/launcher.js";
import type { Call } from "./call.js";
import { hasWaiter, RequestFolder, type Subject, type Verdict } from "./requests.js";

const POLL_MS = 50;
const PARENT = process.ppid;
/** The hook gives up just before the agent's time-out, so that it can still say that the plan was not approved. */
const DEADLINE = Date.now() + (TIMEOUT_SECONDS - 60) * 1000;
const GET_THE_REVIEW =
  "To get the review, start the agent with `plan-review run`, or run `plan-review wait` in another terminal.";

const REVIEW_VARIABLES = ["HOME", "PATH", "PI_CODING_AGENT_DIR", "VISUAL", "EDITOR", "NO_COLOR"];

/** Has a reviewer show this to the person, and waits for the verdict. Throws a Refusal when it cannot be shown. */
export function ask(call: Call, subject: Subject, isWithdrawn?: Proposal["isWithdrawn"]): Promise<Verdict> {
  const env = Object.fromEntries(REVIEW_VARIABLES.map((name) => [name, process.env[name]]));
  // Each variable is set even if empty, because tmux or Zellij may have a value where the agent has none.
  env.XDG_STATE_HOME = dirname(stateFolder());
  const request = RequestFolder.post(call.memory.history, {
    ...subject,
    agent: call.agent.title,
    cwd: call.event.cwd,
    env,
  });
  return awaitVerdict(request, call, isWithdrawn).finally(() => request.remove());
}

async function awaitVerdict(
  request: RequestFolder,
  { agent, event }: Call,
  isWithdrawn: Proposal["isWithdrawn"],
): Promise<Verdict> {
  const title = visible(`${agent.title} in ${event.cwd}`);
  let launcher: Launcher | undefined;
  let isLaunching = false;
  let failure: string | undefined;
  const launch = async (): Promise<void> => {
    isLaunching = true;
    try {
      launcher ??= await findLauncher(agent.findFrontEnd?.bind(agent, event));
      await launcher.open([process.execPath, process.argv[1] ?? "", "open", request.path], title);
    } catch (error) {
      const cause = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
      failure = error instanceof Refusal ? error.message : `Its pane did not open: ${cause}.`;
    }
    isLaunching = false;
  };

  for (; request.isWanted && process.ppid === PARENT; await delay(POLL_MS)) {
    if (await isWithdrawn?.()) break;
    const { reviewer } = request;
    // Look for the reviewer before reading the verdict, because it answers and then exits.
    const hasDied = reviewer !== undefined && !isAlive(reviewer);
    const { verdict } = request;
    if (verdict) return verdict;
    if (hasDied) return { kind: "undecided", reason: "The review ended unexpectedly." };
    if (Date.now() > DEADLINE) return { kind: "undecided", reason: "The review timed out." };
    if (reviewer || hasWaiter()) continue;
    if (failure) throw new Refusal(`${failure} ${GET_THE_REVIEW}`);
    if (!isLaunching) void launch();
  }
  return { kind: "undecided", reason: "The agent moved on." };
}
