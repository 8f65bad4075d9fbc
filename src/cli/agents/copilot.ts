import { homedir } from "node:os";
import { join } from "node:path";
import * as v from "valibot";
import { readPlan } from "../streams/plan-input.js";
import { type Agent, type Answer, type HookEvent, TIMEOUT_SECONDS } from "./agent.js";
import {
  checked,
  entriesOf,
  FROM_USER,
  isFeedback,
  noteFrom,
  planFileIn,
  unknownEvent,
  untilWritten,
} from "./reading.js";

const TOOL = "exit_plan_mode";
const RESULT = v.object({ tool_result: v.object({ text_result_for_llm: v.fallback(v.string(), "") }) });
const ENTRY = v.object({
  type: v.picklist(["user.message", "assistant.message", "tool.execution_start", "tool.execution_complete"]),
  data: v.looseObject({
    content: v.fallback(v.string(), ""),
    toolName: v.optional(v.string()),
    arguments: v.fallback(v.object({ summary: v.string() }), { summary: "" }),
  }),
});
const STAMPED = v.object({ timestamp: v.string() });

const home = (): string => process.env.COPILOT_HOME || join(homedir(), ".copilot");
const sessions = (): string => join(home(), "session-state");
const deny = (reason: string): Answer => ({ permissionDecision: "deny", permissionDecisionReason: reason });

export const agent: Agent = {
  title: "Copilot CLI",
  expect: "After you approve, Copilot asks once more in its own dialog.",
  windowsShell: "powershell",
  settingsFile: () => join(home(), "hooks", "plan-review.json"),
  installation({ line, shell }, followUp) {
    const key = shell === "posix" ? "bash" : shell;
    const onTool = [{ matcher: TOOL, type: "command", [key]: line, timeoutSec: TIMEOUT_SECONDS }];
    const onTurn = [{ type: "command", [key]: followUp.line, timeoutSec: TIMEOUT_SECONDS }];
    // With these capitals, Copilot sends events in the form that the other agents use.
    const hooks = { PreToolUse: onTool, PostToolUse: onTool, UserPromptSubmit: onTurn, Stop: onTurn };
    return { content: `${JSON.stringify({ version: 1, hooks }, null, 2)}\n` };
  },

  async read(event) {
    const name = event.hook_event_name;
    if (name === "UserPromptSubmit") return { kind: "turn_start" };
    if (name === "Stop") {
      await untilWritten(() => hasCaughtUp(event));
      const said = (after?: string): string[] => saidInTurn(event).slice(after ? 0 : -1);
      return { kind: "turn_end", said, sendBack: (reason) => ({ decision: "block", reason }) };
    }
    if (name !== "PreToolUse" && name !== "PostToolUse") throw unknownEvent(event);
    if (event.tool_name !== TOOL) return undefined;
    const file = planFileIn([sessions()], join(sessions(), event.session_id, "plan.md"));
    if (name === "PostToolUse") {
      const goesAhead = checked(RESULT, event).tool_result.text_result_for_llm.startsWith("Plan approved");
      return { kind: "sequel", goesAhead, file, tell: (additionalContext) => ({ additionalContext }) };
    }

    await untilWritten(() => hasCaughtUp(event));
    return {
      kind: "proposal",
      plan: (await readPlan(file)).text,
      file,
      note: noteFrom(saidInTurn(event)),
      choices: [{ consequence: "Copilot then asks in its own dialog, where you choose its mode." }],
      approved: () => ({ permissionDecision: "allow" }),
      feedback: deny,
      // A hook cannot end Copilot's turn.
      undecided: (reason) => ({ ...deny(`${reason} End your turn, and wait for the user.`), systemMessage: reason }),
    };
  },

  /** It holds Esc back until the hook has ended, and then drops the answer. */
  countHeard: (event) => transcriptOf(event).filter(({ data }) => JSON.stringify(data).includes(FROM_USER)).length,

  /** It shows no `systemMessage`, but it does show a line of progress before the answer. */
  print({ systemMessage: message, ...answer }) {
    const lines = message ? [{ type: "progress", message }, answer] : [answer];
    return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  },
};

/** Only the event at the end of a turn names the transcript. */
function withTranscript(event: HookEvent): HookEvent {
  return { ...event, transcript_path: event.transcript_path ?? join(sessions(), event.session_id, "events.jsonl") };
}

function transcriptOf(event: HookEvent): v.InferOutput<typeof ENTRY>[] {
  return entriesOf(withTranscript(event), ENTRY);
}

/** Copilot writes its transcript in batches. The start of this very hook is an entry there too. */
function hasCaughtUp(event: HookEvent): boolean {
  const latest = entriesOf(withTranscript(event), STAMPED, { after: '"hook.start"' });
  return latest.some(({ timestamp }) => typeof event.timestamp !== "string" || timestamp >= event.timestamp);
}

/** Autopilot prods the model with empty prompts, which start no turn, and takes its last words as a tool's argument. */
function saidInTurn(event: HookEvent): string[] {
  const entries = transcriptOf(event);
  const start = entries.findLastIndex(({ type, data }) => (type === "user.message" ? data.content : isFeedback(data)));
  return entries
    .slice(start + 1)
    .map(({ type, data }) => {
      if (data.toolName === "task_complete") return data.arguments.summary;
      return type === "assistant.message" ? data.content : "";
    })
    .filter(Boolean);
}
