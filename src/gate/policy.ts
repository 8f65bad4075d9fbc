import type { Sandbox } from "./sandbox/command.js";
import type { ShellVerdict } from "./shell/verdict.js";

export const EDITING_TOOLS: readonly string[] = ["edit", "write", "apply_patch"];
export const READ_TOOLS: readonly string[] = ["read", "grep", "find", "ls"];
/** Pi's tools that only call other tools. Each nested call passes the gate. */
const RELAY_TOOLS: readonly string[] = ["codemode", "tool_search"];
const SHELL_TOOLS: readonly string[] = ["bash", "powershell"];
const WEB_TOOLS: readonly string[] = ["web_search", "web_fetch"];

export interface GateRules {
  readonly policy: "guarded" | "open" | "strict";
  readonly sandbox: "auto" | "require" | "off";
  /** From the settings, the session's choice and this round's answers. */
  readonly allowTools: readonly string[];
  readonly allowCommands: readonly string[];
  readonly webToolSources: readonly string[];
}

export interface ToolIdentity {
  readonly name: string;
  /** A name alone proves nothing: any extension can register a tool called `read`. */
  readonly owner: "pi" | "plan-review" | "other";
  /** The source and path that the host reports for it. */
  readonly origins: readonly string[];
}

/** `why` is a clause about the offending part, such as "`rm a` deletes files". */
export type Ruling =
  | { readonly kind: "run" }
  | { readonly kind: "sandbox"; readonly network: boolean }
  | { readonly kind: "ask" | "refuse"; readonly why: string; readonly aim?: "change" };

const RUN: Ruling = { kind: "run" };
const LONGEST_PART = 160;

/** Rules on a tool by its identity. `shell` means that the ruling depends on the command. */
export function ruleOnTool(
  { name, owner, origins }: ToolIdentity,
  rules: GateRules,
): Ruling | { readonly kind: "shell" } {
  if (EDITING_TOOLS.includes(name)) return { kind: "refuse", why: `\`${name}\` changes files`, aim: "change" };
  if (name === "update_plan")
    return { kind: "refuse", why: "`update_plan` tracks work, and this is not the time for work" };
  const isHarmlessName = READ_TOOLS.includes(name) || RELAY_TOOLS.includes(name);
  if (owner === "plan-review" || (owner === "pi" && isHarmlessName)) return RUN;
  if (WEB_TOOLS.includes(name) && origins.some((origin) => rules.webToolSources.includes(origin))) return RUN;

  const subject = isHarmlessName ? `\`${name}\` is an extension's, not Pi's own, and` : `\`${name}\``;
  if (rules.policy === "strict") return { kind: "refuse", why: `${subject} is not allowed under the strict policy` };
  if (SHELL_TOOLS.includes(name)) return { kind: "shell" };
  if (rules.policy === "open" || rules.allowTools.includes(name)) return RUN;
  return { kind: "ask", why: `${subject} is not known to be read-only` };
}

export function ruleOnCommand(verdict: ShellVerdict, rules: GateRules, sandbox: Sandbox | undefined): Ruling {
  if (rules.sandbox === "require" && !sandbox) {
    return { kind: "refuse", why: "the settings require a sandbox for the shell, and there is none for this command" };
  }
  if (rules.policy === "open" || verdict.kind === "read-only")
    return sandbox ? { kind: "sandbox", network: true } : RUN;

  const part = verdict.part.length > LONGEST_PART ? `${verdict.part.slice(0, LONGEST_PART)}…` : verdict.part;
  const why = `\`${part}\` ${verdict.reason}`;
  if (verdict.kind === "writes") return { kind: "refuse", why, aim: "change" };
  return sandbox ? { kind: "sandbox", network: verdict.kind === "fetches" && sandbox.overlay } : { kind: "ask", why };
}
