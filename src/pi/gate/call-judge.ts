import type { ToolCallEvent, ToolCallEventResult } from "@mariozechner/pi-coding-agent";
import type { PlanSession } from "../../core/session.js";
import { type GateRules, type Ruling, refusal, ruleOnCommand, ruleOnTool } from "../../gate/policy.js";
import { sandboxedCommand } from "../../gate/sandbox/command.js";
import { judgeCommand } from "../../gate/shell/judge.js";
import type { ShellVerdict } from "../../gate/shell/verdict.js";
import type { LiveSettings } from "../host/live-settings.js";
import type { PiHost } from "../host/pi-host.js";
import { claimsReadOnly } from "../host/versions.js";
import { identify } from "./identity.js";
import type { PermissionPrompt, PermissionRequest } from "./permission-prompt.js";
import { probeSandbox, type SandboxProbe } from "./sandbox-probe.js";

const SANDBOX_OFF: SandboxProbe = {
  available: false,
  reason: 'the setting is "off"',
  remedy: 'Set "sandbox" to "auto" to use it.',
};

/** Rules on each tool call while Plan Mode is on. It is loaded when planning starts, along with the shell parser. */
export class CallJudge {
  private probe: Promise<SandboxProbe> | undefined;
  /** By tool call: what the model should know about where its command ran. */
  private readonly notes = new Map<string, string>();

  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
    private readonly settings: LiveSettings,
    private readonly prompt: PermissionPrompt,
  ) {}

  sandbox(): Promise<SandboxProbe> {
    if (this.settings.values.sandbox === "off") return Promise.resolve(SANDBOX_OFF);
    this.probe ??= probeSandbox(this.host.ctx.cwd);
    return this.probe;
  }

  async check(call: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
    const { toolName: name } = call;
    const rules = this.rules();
    // Looked up for each call, since a tool can be registered or replaced at any time.
    const tool = this.host.pi.getAllTools().find((each) => each.name === name);
    const byTool = ruleOnTool(tool ? identify(tool) : { name, owner: "other", origins: [] }, rules);

    const input = call.input as Record<string, unknown>;
    const [ruling, request]: [Ruling, PermissionRequest] =
      byTool.kind === "shell"
        ? await this.checkCommand(call, rules)
        : [
            byTool,
            {
              key: name,
              shown: `${name} ${JSON.stringify(input)}`,
              claimsReadOnly: claimsReadOnly(tool),
              always: ["allowTools", name],
            },
          ];
    if (ruling.kind === "run" || ruling.kind === "sandbox") return undefined;

    const why = ruling.kind === "ask" ? await this.prompt.ask(ruling.why, request) : ruling.why;
    return why === undefined ? undefined : { block: true, reason: refusal(why, rules) };
  }

  takeNote(toolCallId: string): string | undefined {
    const note = this.notes.get(toolCallId);
    this.notes.delete(toolCallId);
    return note;
  }

  private rules(): GateRules {
    const settings = this.settings.values;
    return { ...settings, allowTools: [...settings.allowTools, ...this.session.state.chosenTools] };
  }

  /** Rewrites the call in place when it is to run in the sandbox. The transcript keeps the model's own text. */
  private async checkCommand(
    { toolName, toolCallId, input }: ToolCallEvent,
    rules: GateRules,
  ): Promise<[Ruling, PermissionRequest]> {
    const shellInput = input as { command?: unknown };
    const command = String(shellInput.command);
    const { allowCommands } = this.settings.values;
    const isBash = toolName === "bash" && typeof shellInput.command === "string";
    const verdict: ShellVerdict = isBash
      ? judgeCommand(command, allowCommands)
      : { kind: "unknown", part: toolName, reason: "is never judged read-only" };
    const probe = isBash ? await this.sandbox() : SANDBOX_OFF;
    const ruling = ruleOnCommand(verdict, rules, probe.available);

    if (ruling.kind === "sandbox" && probe.available) {
      shellInput.command = sandboxedCommand(probe.sandbox, command, ruling);
      const writes = probe.sandbox.overlay ? "anything it wrote was thrown away" : "the file system was read-only";
      const note = `[Plan mode: this ran in a sandbox${ruling.network ? "" : " without network"}, and ${writes}.]`;
      if (verdict.kind !== "read-only" || judgeCommand(command).kind !== "read-only") this.notes.set(toolCallId, note);
    }
    const prefix = isBash && ruling.kind === "ask" && verdict.kind === "unknown" ? verdict.part : undefined;
    const isEnough = prefix !== undefined && judgeCommand(command, [...allowCommands, prefix]).kind === "read-only";
    return [
      ruling,
      { key: `${toolName} ${command}`, shown: command, always: isEnough ? ["allowCommands", prefix] : undefined },
    ];
  }
}
