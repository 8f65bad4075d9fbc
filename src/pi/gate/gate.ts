import type {
  ToolCallEvent,
  ToolCallEventResult,
  ToolResultEvent,
  UserBashEventResult,
} from "@mariozechner/pi-coding-agent";
import type { SandboxProbe } from "../../io/sandbox/probe.js";
import type { Basics } from "../host/basics.js";
import type { CallJudge } from "./call-judge.js";
import type { PermissionPrompt } from "./permission-prompt.js";
import type { ResultChange } from "./shell-gate.js";

interface Deps extends Basics<"host" | "session" | "settings"> {
  readonly prompt: PermissionPrompt;
}

/** Stands in front of every tool call, nested and MCP ones too, and of the person's own `!` commands. */
export class Gate {
  private loaded: CallJudge | undefined;

  constructor(private readonly deps: Deps) {}

  /** Pi blocks the call if this throws. */
  async checkToolCall(call: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
    return this.deps.session.isGateShut ? (await this.judge()).check(call) : undefined;
  }

  checkResult(result: ToolResultEvent): Promise<ResultChange | undefined> | undefined {
    return this.loaded?.shell.checkResult(result);
  }

  checkUserShell(): UserBashEventResult | undefined {
    if (!this.deps.session.isGateShut || this.deps.settings.values.policy !== "strict") return undefined;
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
    this.loaded ??= new CallJudge(this.deps);
    return this.loaded;
  }
}
