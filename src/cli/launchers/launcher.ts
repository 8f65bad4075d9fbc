import { setTimeout as delay } from "node:timers/promises";
import { Refusal } from "../../core/refusal.js";
import type { RunningProcess } from "./processes.js";

/** Where an agent runs. Its variables may be left over from another terminal, so a launcher checks them. */
export interface Seat {
  readonly tty: string;
  /** The agent and its ancestors, nearest first. */
  readonly line: readonly RunningProcess[];
  readonly env: NodeJS.ProcessEnv;
}

/** A way to open the review over an agent. */
export interface Launcher {
  /** Such as "a tmux popup". */
  readonly place: string;
  /** Tries once to run a command in front of the person. It returns when another try is due, and throws to give up. */
  open(command: readonly string[], title: string): Promise<void>;
}

const RETRY_MS = 500;
const START_MS = 60_000;

export function tryAgainSoon(): Promise<void> {
  return delay(RETRY_MS);
}

/** For a terminal that returns as soon as it has made a pane. The hook stops listening once the review has started. */
export async function giveTimeToStart(): Promise<never> {
  await delay(START_MS);
  throw new Refusal("The review did not start in its pane.");
}
