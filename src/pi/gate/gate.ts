import type {
  ToolCallEvent,
  ToolCallEventResult,
  ToolResultEvent,
  UserBashEventResult,
} from "@mariozechner/pi-coding-agent";
import type { PlanSession } from "../../core/session.js";
import type { LiveSettings } from "../host/live-settings.js";
import type { PiHost } from "../host/pi-host.js";
import type { CallJudge } from "./call-judge.js";
import type { PermissionPrompt } from "./permission-prompt.js";
import type { SandboxProbe } from "./sandbox-probe.js";
import type { ResultChange } from "./shell-gate.js";

/** Stands in front of every tool call, nested and MCP ones too, and of the person's own `!` commands. */
export class Gate {
  private loaded: CallJudge | undefined;

  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
    private readonly settings: LiveSettings,
    private readonly prompt: PermissionPrompt,
  ) {}

  /** Pi blocks the call if this throws. */
  async checkToolCall(call: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
    return this.session.isGateShut ? (await this.judge()).check(call) : undefined;
  }

  checkResult(result: ToolResultEvent): Promise<ResultChange | undefined> | undefined {
    return this.loaded?.shell.checkResult(result);
  }

  checkUserShell(): UserBashEventResult | undefined {
    if (!this.session.isGateShut || this.settings.values.policy !== "strict") return undefined;
    const output = "Plan mode: the strict policy allows no shell commands. /plan --exit leaves Plan Mode.";
    return { result: { output, exitCode: 1, cancelled: false, truncated: false } };
  }

  async sandbox(): Promise<SandboxProbe> {
    return (await this.judge()).sandbox.find();
  }

  /** What the model may do in the shell, for its contract. */
  async briefing(): Promise<string> {
    return (await this.judge()).briefing();
  }

  removeScratch(): void {
    this.loaded?.sandbox.scratch.remove();
  }

  /** Loaded on first use, because it brings the shell parser. */
  private async judge(): Promise<CallJudge> {
    const { CallJudge } = await import("./call-judge.js");
    this.loaded ??= new CallJudge(this.host, this.session, this.settings, this.prompt);
    return this.loaded;
  }
}
