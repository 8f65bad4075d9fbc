import { ROOT } from "../support/hosts.js";
import { worldFor } from "../support/on-hosts.js";
import { PLAN, type World } from "../support/world.js";

export const CLI = `${ROOT}/dist/cli.mjs`;
export const run = (world: World, args: string[], input = "") =>
  world.exec(process.execPath, [CLI, ...args], { input });

/** Runs a shell line in a terminal, with `review` as the command and its standard output in the file `out`. */
export async function open(world: World, line: string) {
  const script = `review() { "${process.execPath}" "${CLI}" "$@" > out; }; ${line}`;
  const program = world.terminal("/bin/sh", ["-c", script]);
  await program.seeReady("a approve");
  return Object.assign(program, {
    result: async () => ({ code: (await program.exited).exitCode, out: world.read("out") ?? "" }),
  });
}

export async function withPlan(content = PLAN) {
  const world = await worldFor();
  world.write("plan.md", content);
  return world;
}
