// What the model is told about the protection in force: once in its contract, and in short with each refusal.
import type { GateRules } from "./policy.js";
import type { Sandbox } from "./sandbox/command.js";

export interface Protection extends Pick<GateRules, "policy" | "sandbox"> {
  /** The sandbox that the model's shell runs in. */
  readonly found: Sandbox | undefined;
  readonly canAsk: boolean;
}

const READS = "Reading files and read-only shell commands";

/** Whether the person may be asked to run a command outside a sandbox that has no way to throw writes away. */
export function mayLeaveSandbox({ sandbox, found, canAsk }: Protection): boolean {
  return found?.overlay === false && canAsk && sandbox !== "require";
}

export function refusal(why: string, protection: Protection): string {
  return `Plan mode: ${why}. ${whatWorks(protection)} Put any change into the plan instead of making it.`;
}

export function briefing(protection: Protection): string {
  const { policy, found } = protection;
  if (isShellRefused(protection)) return "The shell is refused. Explore with the tools that read and search.";
  if (!found) {
    if (policy === "open") return "Shell commands run with no sandbox, so run none that changes anything.";
    const rest = protection.canAsk ? "waits for the user's consent, so run one only when it matters" : "is refused";
    return `Read-only shell commands run, and may use the network. Any other, such as a test or a script, ${rest}.`;
  }
  const temp = found.kind === "bubblewrap" ? "$TMPDIR or /tmp" : "$TMPDIR (not /tmp)";
  return [
    "You may run tests, builds and scripts: the shell is sandboxed.",
    found.overlay
      ? "What they write in the project is thrown away after each command."
      : "The project is read-only there.",
    mayLeaveSandbox(protection) && "If one fails for that reason, the user is asked whether to run it outside.",
    `Keep scratch files in ${temp}, written through the shell. They last until planning ends. Start and stop a background process within one command.`,
    policy === "guarded" && "Only a command that is wholly read-only, and names no temp file, has the network.",
    policy === "guarded" &&
      found.overlay &&
      "git fetch counts as read-only, but its result is thrown away too, so read that in the same command.",
  ]
    .filter(Boolean)
    .join(" ");
}

function isShellRefused({ policy, sandbox, found }: Protection): boolean {
  return policy === "strict" || (sandbox === "require" && !found);
}

function whatWorks(protection: Protection): string {
  if (isShellRefused(protection)) return "The tools that read and search still work.";
  if (protection.found) return "Reads, tests, scripts and shell writes to $TMPDIR still work.";
  const mayAsk = protection.canAsk && protection.policy === "guarded";
  return `${READS} still work.${mayAsk ? " A test or a script needs the user's consent." : ""}`;
}
