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

/** Stands in front of every tool call, nested and MCP ones too, and of the person's own `!` commands. */
export class Gate {
  private loading: Promise<CallJudge> | undefined;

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

  /** Tells the model when its command ran in the sandbox. */
  async annotateResult({
    toolCallId,
    content,
  }: ToolResultEvent): Promise<Pick<ToolResultEvent, "content"> | undefined> {
    const text = this.session.isGateShut && (await this.judge()).takeNote(toolCallId);
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  }

  checkUserShell(): UserBashEventResult | undefined {
    if (!this.session.isGateShut || this.settings.values.policy !== "strict") return undefined;
    const output = "Plan mode: the strict policy allows no shell commands. /plan --exit leaves Plan Mode.";
    return { result: { output, exitCode: 1, cancelled: false, truncated: false } };
  }

  async sandbox(): Promise<SandboxProbe> {
    return (await this.judge()).sandbox();
  }

  /** Loaded on first use, because it brings the shell parser. */
  private judge(): Promise<CallJudge> {
    const { host, session, settings, prompt } = this;
    this.loading ??= import("./call-judge.js").then(({ CallJudge }) => new CallJudge(host, session, settings, prompt));
    return this.loading;
  }
}
