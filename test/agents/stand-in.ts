import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { CLI } from "../cli/command.js";
import { recorded } from "../cli/hook-world.js";
import { until } from "../support/until.js";

/** Nothing shows that the hook is holding back, so it is given the time for several tries. */
export const SEVERAL_TRIES_MS = 3000;

/** A shell that stands in for an agent: it runs Claude's hook on a recorded event, and then stays. */
export async function standIn() {
  const { world, proposal } = await recorded("claude");
  world.write("event.json", JSON.stringify(proposal));
  const hook = `"${process.execPath}" "${CLI}" hook claude < event.json > answer.json`;
  world.write("agent.sh", `echo THE AGENT; while [ ! -e go ]; do sleep 0.1; done; ${hook}; cat`);
  const requests = join(world.env.HOME, ".local/state/plan-review/requests");
  return {
    world,
    command: ["/bin/sh", "agent.sh"],
    propose: () => world.write("go", ""),
    hasAsked: () => existsSync(requests) && readdirSync(requests).length > 0,
    answer: async () => JSON.parse(await until(() => world.read("answer.json"))),
  };
}
