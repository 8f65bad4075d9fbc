import type { ToolCallEvent, ToolCallEventResult } from "@mariozechner/pi-coding-agent";
import { briefing, type Objection, refusal } from "../../gate/briefing.js";
import { type GateRules, READ_TOOLS, ruleOnTool, type ToolIdentity } from "../../gate/policy.js";
import type { Basics } from "../host/basics.js";
import { claimsReadOnly } from "../host/versions.js";
import { identify } from "./identity.js";
import type { PermissionPrompt } from "./permission-prompt.js";
import { ShellGate } from "./shell-gate.js";
import { ShellSandbox } from "./shell-sandbox.js";

interface Deps extends Basics<"host" | "session" | "settings"> {
  readonly prompt: PermissionPrompt;
}

/** Rules on each tool call while Plan Mode is on. It is loaded when planning starts, along with the shell parser. */
export class CallJudge {
  readonly sandbox: ShellSandbox;
  readonly shell: ShellGate;

  constructor(private readonly deps: Deps) {
    this.sandbox = new ShellSandbox(deps.host, deps.settings);
    this.shell = new ShellGate({ ...deps, sandbox: this.sandbox });
  }

  async check(call: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
    const objection = await this.objectionTo(call);
    return objection && { block: true, reason: refusal(objection, await this.sandbox.protection()) };
  }

  async briefing(): Promise<string> {
    return briefing(await this.sandbox.protection());
  }

  private async objectionTo(call: ToolCallEvent): Promise<Objection | undefined> {
    const { toolName: name, input } = call;
    const rules = this.rules();
    // Looked up for each call, since a tool can be registered or replaced at any time.
    const tool = this.deps.host.pi.getAllTools().find((each) => each.name === name);
    const identity: ToolIdentity = tool ? identify(tool) : { name, owner: "other", origins: [] };
    const ruling = ruleOnTool(identity, rules);

    if (ruling.kind === "shell") return this.shell.check(call, rules);
    if (ruling.kind === "refuse")
      return ruling.aim && this.sandbox.namesTempFile(input as object) ? { ...ruling, aim: "scratch file" } : ruling;
    if (ruling.kind === "ask") {
      const claim = claimsReadOnly(tool) ? "It calls itself read-only, which nothing has checked. " : "";
      return this.deps.prompt.ask(ruling.why, {
        key: name,
        shown: `${name} ${JSON.stringify(input)}`,
        warning: `${claim}It would run unprotected.`,
        always: ["allowTools", name],
      });
    }
    if (identity.owner === "pi" && READ_TOOLS.includes(name)) await this.sandbox.redirectRead(input as object);
    return undefined;
  }

  private rules(): GateRules {
    const settings = this.deps.settings.values;
    return { ...settings, allowTools: [...settings.allowTools, ...this.deps.session.state.chosenTools] };
  }
}
