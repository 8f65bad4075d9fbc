import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { ROOT } from "../support/hosts.js";
import { worldFor } from "../support/on-hosts.js";
import type { Json } from "../support/rpc.js";
import { CLI } from "./command.js";

export function put(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** A scratch home as an agent left it at its first plan, with the events that were recorded from the real program. */
export async function recorded(agent: string) {
  const world = await worldFor();
  const fixture = readFileSync(`${ROOT}/test/fixtures/agents/${agent}.json`, "utf8");
  const { events, transcript }: Json = JSON.parse(fixture.replaceAll("$FOLDER", world.folder));
  const proposal = events.PreToolUse ?? events.BeforeTool ?? events.SubmitPlan ?? events.Stop;
  const log = proposal.transcript_path ?? events.Stop.transcript_path;
  if (log) put(log, transcript.map((entry: Json) => `${JSON.stringify(entry)}\n`).join(""));

  const plan = "# Plan: add a greeting\n\n1. Write `hello.txt`.\n2. Check it twice.\n";
  const plans = `${world.folder}/home/.gemini/plans`;
  const planFile = {
    claude: proposal.tool_input?.planFilePath,
    gemini: `${plans}/greeting.md`,
    copilot: `${dirname(log ?? "")}/plan.md`,
  }[agent];
  if (planFile) put(planFile, plan);

  function hook(event: object | string = proposal, variables: Record<string, string> = {}) {
    const env = { ...world.env, GEMINI_PLANS_DIR: plans, ...variables };
    const child = spawn(process.execPath, [CLI, "hook", agent], { cwd: world.project, env, detached: true });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(typeof event === "string" ? event : JSON.stringify(event));
    const answer = Promise.all([readAll(child.stdout), readAll(child.stderr), once(child, "close")]).then(
      ([out, errors, [code]]) => (code === 0 && errors === "" ? JSON.parse(out) : { code, out, errors }),
    );
    return { child, answer };
  }

  async function waiter() {
    const terminal = world.terminal(process.execPath, [CLI, "wait"]);
    await terminal.see("Waiting for a plan");
    return terminal;
  }
  return { world, events, proposal, plan, planFile, plans, hook, waiter };
}
