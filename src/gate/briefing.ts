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

/** Why a call may not run. `aim` is what it was after, where that is known. */
export interface Objection {
  readonly why: string;
  readonly aim?: "change" | "scratch file";
}

export function refusal({ why, aim }: Objection, protection: Protection): string {
  const hasScratch = protection.found !== undefined;
  const scratch = hasScratch ? "For a scratch file, write to $TMPDIR with the shell." : "";
  const advice = {
    change: `If the task needs this change, make it a step of the plan. ${scratch}`.trimEnd(),
    "scratch file": scratch || `Go on without a scratch file. ${whatWorks(protection)}`,
    other: `Go on without it. ${whatWorks(protection)}`,
  };
  return `Plan mode: ${why}. ${advice[aim ?? "other"]}`;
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
    `You may run tests, builds and scripts, in a sandbox${policy === "guarded" ? " without network" : ""}.`,
    found.overlay
      ? "What they write in the project is thrown away after each command."
      : "The project is read-only there.",
    mayLeaveSandbox(protection) && "If one fails for that reason, the user is asked whether to run it outside.",
    policy === "guarded" && "Plain reads, such as curl URL, have the network.",
    `Write scratch files to ${temp} with the shell. Start and stop a background process in one command.`,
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
