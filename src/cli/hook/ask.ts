import { setTimeout as delay } from "node:timers/promises";
import { messageOf, Refusal } from "../../core/refusal.js";
import { isAlive } from "../../io/history/presence.js";
import { type Proposal, TIMEOUT_SECONDS } from "../agents/agent.js";
import type { Launcher } from "../launchers/launcher.js";
import { hasWaiter, type RequestFolder, type Verdict } from "./requests.js";

const POLL_MS = 50;
const PARENT = process.ppid;
/** The hook gives up just before the agent's time-out, so that it can still say that the plan was not approved. */
const DEADLINE = Date.now() + (TIMEOUT_SECONDS - 60) * 1000;
const GET_THE_REVIEW =
  "To get the review, start the agent with `plan-review run`, or run `plan-review wait` in another terminal.";

/** Finds a reviewer for a request, and waits for the verdict. Throws a Refusal when the review cannot be shown. */
export async function awaitVerdict(
  request: RequestFolder,
  { isWithdrawn }: Proposal,
  findLauncher: () => Promise<Launcher>,
  title: string,
): Promise<Verdict> {
  let launcher: Launcher | undefined;
  let isLaunching = false;
  let failure: string | undefined;
  const launch = async (): Promise<void> => {
    isLaunching = true;
    try {
      launcher ??= await findLauncher();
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
