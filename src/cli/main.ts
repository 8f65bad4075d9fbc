#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };
import { explainError } from "../io/bug-log.js";
import { stateFolder } from "../io/history/file-store.js";
import { visibleWithTabs } from "../text/visible.js";
import { HELP, type Invocation, parseArguments } from "./arguments.js";
import { readInput } from "./streams/plan-input.js";
import { deliver, type Report } from "./streams/report.js";
import { EXIT_CODES } from "./streams/result.js";

/** Each mode is imported when it is needed, so that help and a bad file are answered at once. */
async function run(invocation: Invocation): Promise<Report> {
  switch (invocation.kind) {
    case "help":
    case "version":
      return { output: invocation.kind === "help" ? HELP : `${manifest.version}\n`, exitCode: 0 };
    case "demo":
      return (await import("./commands/demo.js")).runDemo(invocation.scene);
    case "check":
      return (await import("./commands/check.js")).runCheck(invocation);
    case "setup":
      return (await import("./setup/setup.js")).runSetup(invocation);
    case "hook":
      return (await import("./hook/hook.js")).runHook(invocation.agent, process.stdin);
    case "wait":
      return (await import("./hook/reviewer.js")).runWaiter();
    case "open":
      return (await import("./hook/reviewer.js")).openRequest(invocation.request);
    case "print": {
      const input = await readInput(invocation);
      return { output: await (await import("./commands/print.js")).printed(input, invocation.width), exitCode: 0 };
    }
    case "review": {
      const input = await readInput(invocation);
      const report = await (await import("./commands/review.js")).reviewFile(invocation, input);
      // A program gets the exact bytes, but a terminal must not get a plan's escapes.
      return process.stdout.isTTY ? { ...report, output: visibleWithTabs(report.output) } : report;
    }
  }
}

async function main(): Promise<Report> {
  try {
    return await run(parseArguments(process.argv.slice(2)));
  } catch (error) {
    return { output: "", exitCode: EXIT_CODES.error, notices: [explainError(error, stateFolder())] };
  }
}

process.exit(await deliver(await main()));
