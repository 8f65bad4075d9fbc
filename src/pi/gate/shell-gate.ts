import type { ToolCallEvent, ToolResultEvent } from "@mariozechner/pi-coding-agent";
import { messageOf } from "../../core/refusal.js";
import { mayLeaveSandbox, type Objection } from "../../gate/briefing.js";
import { judgeCommand } from "../../gate/judge/judge.js";
import { type GateRules, ruleOnCommand } from "../../gate/policy.js";
import { type SandboxedRun, sandboxNotes, showsRefusedWrite } from "../../gate/sandbox/notes.js";
import { type ShellVerdict, unknown } from "../../gate/shell/verdict.js";
import type { Basics } from "../host/basics.js";
import { bashOptions, structuredPartOf } from "../host/versions.js";
import type { PermissionPrompt } from "./permission-prompt.js";
import type { ShellSandbox } from "./shell-sandbox.js";

export type ResultChange = Pick<ToolResultEvent, "content"> & { details?: unknown; isError?: boolean };

interface Running extends SandboxedRun {
  /** Whether the judge's own rules call it read-only, without `allowCommands`. */
  readonly onlyReads: boolean;
  readonly mayLeave: boolean;
}

const RAN_OUTSIDE = "The user let this run outside the sandbox, so its writes were real, and it had no scratch files.";

interface Deps extends Basics<"host" | "session"> {
  readonly sandbox: ShellSandbox;
  readonly prompt: PermissionPrompt;
}

/** Rules on shell commands, and explains the results of those that ran in the sandbox. */
export class ShellGate {
  /** By tool call, until its result arrives. */
  private readonly running = new Map<string, Running | "outside">();

  constructor(private readonly deps: Deps) {}

  /** Gives the reason if the call may not run. A call for the sandbox is rewritten; the transcript keeps its text. */
  async check({ toolName, toolCallId, input }: ToolCallEvent, rules: GateRules): Promise<Objection | undefined> {
    const shellInput = input as { command?: unknown };
    const command = String(shellInput.command);
    const isBash = toolName === "bash" && typeof shellInput.command === "string";
    const protection = await this.deps.sandbox.protection();
    const found = isBash ? protection.found : undefined;
    const area = this.deps.sandbox.scratchArea(found);
    const judge = (...allowed: string[]): ShellVerdict =>
      isBash ? judgeCommand(command, allowed, area) : unknown(toolName, "is never judged read-only");
    const verdict = judge(...rules.allowCommands);
    const ruling = ruleOnCommand(verdict, rules, found);

    if (ruling.kind === "refuse") return ruling;
    if (ruling.kind === "ask") {
      const isEnough = verdict.kind === "unknown" && judge(...rules.allowCommands, verdict.part).kind === "read-only";
      return this.deps.prompt.ask(ruling.why, {
        key: `${toolName} ${command}`,
        shown: command,
        warning: "It would run unprotected.",
        always: isEnough ? ["allowCommands", verdict.part] : undefined,
      });
    }
    if (ruling.kind !== "sandbox" || !found) return undefined;

    const { kind } = judge();
    const isAllowedWriter = kind !== "read-only" && verdict.kind === "read-only";
    const mayLeave = mayLeaveSandbox(protection) && (kind === "unknown" || isAllowedWriter);
    if (mayLeave && this.deps.session.round?.allowed.includes(outsideKey(command))) {
      this.running.set(toolCallId, "outside");
    } else {
      const [text, run] = this.deps.sandbox.wrap(found, command, ruling.network);
      shellInput.command = text;
      this.running.set(toolCallId, { ...run, mayLeave, onlyReads: kind === "read-only" });
    }
    return undefined;
  }

  /** Adds notes on how the sandbox affected a result. After a refused write, offers to run the command outside it. */
  async checkResult(result: ToolResultEvent): Promise<ResultChange | undefined> {
    const run = this.running.get(result.toolCallId);
    this.running.delete(result.toolCallId);
    if (!run || !this.deps.host.isLive) return undefined;
    if (run === "outside") return withNotes(result, [RAN_OUTSIDE]);

    const { sandbox, command, onlyReads, mayLeave } = run;
    const output = result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    const hidden = [...new Set([...run.hidden, ...this.deps.sandbox.missedIn(output, sandbox)])];
    const notes = sandboxNotes({ ...run, hidden }, output, onlyReads);
    const isBlocked = mayLeave && showsRefusedWrite(sandbox, output) && !this.deps.host.ctx.signal?.aborted;
    if (!isBlocked) return withNotes(result, notes);

    const objection = await this.deps.prompt.ask("this command tried to write, and the sandbox here is read-only", {
      key: outsideKey(command),
      shown: command,
      warning: "Run it again outside the sandbox? It could then write to any of your files, and use the network.",
    });
    if (objection) return withNotes(result, [...notes, "The user chose not to run it outside the sandbox."]);
    const again = await this.runOutside(result, command);
    return { details: again.details ?? {}, isError: again.isError ?? false, ...withNotes(again, [RAN_OUTSIDE]) };
  }

  private async runOutside({ toolCallId, input }: ToolResultEvent, command: string): Promise<ResultChange> {
    const { sdk, ctx } = this.deps.host;
    const bash = sdk.createBashToolDefinition(ctx.cwd, bashOptions(sdk, ctx));
    try {
      return await bash.execute(toolCallId, { ...input, command }, ctx.signal, undefined, ctx);
    } catch (error) {
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    }
  }
}

function outsideKey(command: string): string {
  return `outside the sandbox: ${command}`;
}

function withNotes(result: ResultChange, notes: readonly string[]): ResultChange {
  const added = notes.length > 0 ? [{ type: "text", text: `[Plan mode: ${notes.join(" ")}]` } as const] : [];
  return { content: [...result.content, ...added], ...structuredPartOf(result) };
}
