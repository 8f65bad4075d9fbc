// The shell command that runs our hook, and how to tell it from the hooks of other tools.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import type { HookCommand, Shell } from "../agents/agent.js";

const posix = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
const powerShell = (word: string): string => `'${word.replace(/['‘’]/g, "$&$&")}'`;

const PROGRAMS: Record<Shell, (node: string, script: string) => string> = {
  // A version manager may remove this Node. The one on the PATH then takes over.
  posix: (node, script) => `"$(command -v ${posix(node)} || echo node)" ${posix(script)}`,
  powershell: (node, script) => `& ${powerShell(node)} ${powerShell(script)}`,
  // `cmd /C` strips the outer quotes of a line that starts with one.
  cmd: (node, script) => `call "${node}" "${script}"`,
};

/** On Windows, each agent runs hooks in a shell of its own choice. */
export function hookCommand(agent: string, windowsShell: Shell): HookCommand {
  const shell = process.platform === "win32" ? windowsShell : "posix";
  const [node, script] = [lastingNode(), realpathSync(process.argv[1] ?? "")];
  return { shell, line: `${PROGRAMS[shell](node, script)} hook ${agent}`, words: [node, script, "hook", agent] };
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
