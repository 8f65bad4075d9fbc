import type { AgentToolResult, ToolDefinition } from "@mariozechner/pi-coding-agent";
import { mendArguments } from "../../core/tool-arguments.js";
import { visible } from "../../text/visible.js";
import type { ReplyReader } from "../conversation/reply-reader.js";
import { LIST_ARGUMENTS, TOOLS, type ToolName } from "../conversation/tool-definitions.js";
import type { Notices } from "../host/notices.js";
import type { PiSdk } from "../host/sdk.js";
import { NEVER_NESTED } from "../host/versions.js";

type Arguments = Record<string, unknown>;

export interface Reply {
  /** For the model. */
  readonly text: string;
  /** For the transcript. */
  readonly summary: string;
  readonly details?: object;
  readonly endsTurn?: boolean;
}

export interface PlanTool {
  readonly name: ToolName;
  /** Reads the arguments before Pi coerces them to the schema. It may throw a Refusal, as `run` may. */
  prepare?(input: Arguments): Arguments;
  /** A Refusal that it throws goes to the model as the tool's error. */
  run(input: Arguments, signal?: AbortSignal): Reply | Promise<Reply>;
  /** What the transcript shows beside the tool's label. */
  subject?(input: Arguments): string;
}

/** One of our tools in the form that Pi registers, with its lines for the transcript. */
export function defineTool(
  sdk: PiSdk,
  notices: Notices,
  reader: ReplyReader,
  { name, prepare, run, subject = () => "" }: PlanTool,
): ToolDefinition {
  return {
    name,
    ...TOOLS[name],
    ...NEVER_NESTED,
    executionMode: "sequential",
    prepareArguments(input) {
      const mended = mendArguments(input, LIST_ARGUMENTS);
      return prepare ? prepare((mended ?? {}) as Arguments) : mended;
    },
    async execute(id, input, signal): Promise<AgentToolResult<object>> {
      try {
        reader.refuseIfCutOff(id);
        const { text, summary, details, endsTurn } = await run(input as Arguments, signal);
        return { content: [{ type: "text", text }], details: { ...details, summary }, terminate: endsTurn };
      } catch (error) {
        throw new Error(notices.explain(error));
      }
    },
    renderCall: (input, theme) =>
      new sdk.Text(
        `${theme.fg("toolTitle", theme.bold(TOOLS[name].label))} ${visible(subject((input ?? {}) as Arguments))}`,
        0,
        0,
      ),
    renderResult({ content: [first], details }, _options, theme, { isError }) {
      const summary =
        (details as Partial<Reply> | undefined)?.summary ??
        (first?.type === "text" ? first.text.split("\n", 1)[0] : "");
      return new sdk.Text(theme.fg(isError ? "error" : "muted", visible(summary ?? "")), 0, 0);
    },
  };
}
