// The shell command that runs our hook, and how to tell it from the hooks of other tools.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { quote } from "../../gate/sandbox/quote.js";
import type { HookCommand, Shell } from "../agents/agent.js";

const powerShell = (word: string): string => `'${word.replace(/['‘’]/g, "$&$&")}'`;

/**
 * Hooks stay behind when plan-review is moved or uninstalled. `sh FILE` would then exit with 2 or 127, on which agents
 * refuse every prompt. They only warn of 1.
 */
const RUN_OR_WARN = 'true < "$0" || exit 1; . "$0"';

/** On Windows, each agent runs hooks in a shell of its own choice. */
export function hookCommand(agent: string, windowsShell: Shell, when: "always" | "follow-up"): HookCommand {
  const shell = process.platform === "win32" ? windowsShell : "posix";
  const [node, script] = [lastingNode(), realpathSync(process.argv[1] ?? "")];
  const starter = join(script, "../hook.sh");
  const program = {
    posix: `/bin/sh -c ${quote(RUN_OR_WARN)} ${quote(starter)} ${when} ${quote(node)} ${quote(script)}`,
    powershell: `& ${powerShell(node)} ${powerShell(script)}`,
    // `cmd /C` strips the outer quotes of a line that starts with one.
    cmd: `call "${node}" "${script}"`,
  }[shell];
  const words = [
    ...(shell === "posix" ? ["/bin/sh", "-c", RUN_OR_WARN, starter, when] : []),
    node,
    script,
    "hook",
    agent,
  ];
  return { shell, line: `${program} hook ${agent}`, words };
}

/** Node knows only its versioned path. A link to it on the PATH outlives an upgrade, unless it is fnm's for one shell. */
function lastingNode(): string {
  const links = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes("fnm_multishells"))
    .map((folder) => join(folder, process.platform === "win32" ? "node.exe" : "node"));
  return links.find((path) => existsSync(path) && realpathSync(path) === process.execPath) ?? process.execPath;
}

const LAST_WORD = String.raw`((?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+)`;

/** The script or program that a command gives `hook AGENT` to. */
export function scriptOf(command: unknown, agent: string): string | undefined {
  const word = new RegExp(`(?:^|\\s)${LAST_WORD} hook ${agent}(?:$| \\|\\| )`).exec(String(command))?.[1];
  return word?.replace(/'([^']*)'|"([^"]*)"|\\(')/g, "$1$2$3");
}

/** Other tools have a `cli.mjs hook claude` too, so the file's name proves nothing. */
export function isOurScript(script: string): boolean {
  if (/(^|[\\/])(plan-review|pi-plan-review[\\/]dist[\\/]cli\.mjs)$/.test(script)) return true;
  if (script === realpathSync(process.argv[1] ?? "")) return true;
  try {
    return JSON.parse(readFileSync(join(script, "../../package.json"), "utf8")).name === manifest.name;
  } catch {
    return false;
  }
}
