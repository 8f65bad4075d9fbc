import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as v from "valibot";
import { Refusal } from "../../core/refusal.js";
import { readPlan } from "../streams/plan-input.js";
import { type Agent, type Answer, type HookEvent, TIMEOUT_SECONDS } from "./agent.js";
import { checked, contextFor, entriesOf, isFeedback, noteFrom, planFileIn, unknownEvent } from "./reading.js";

const TOOL = "exit_plan_mode";
const TOOL_EVENTS = ["BeforeTool", "AfterTool"];
const TURN = v.object({ prompt_response: v.fallback(v.string(), "") });
const CALL = v.object({
  tool_input: v.object({ plan_filename: v.string() }),
  tool_response: v.optional(v.object({ llmContent: v.fallback(v.string(), "") })),
});
const MESSAGE = v.object({ type: v.picklist(["user", "gemini"]), content: v.unknown() });
const CALLS = v.object({ toolCalls: v.array(v.object({ name: v.string(), status: v.string() })) });

const deny = (reason: string): Answer => ({ decision: "deny", reason });

export const agent: Agent = {
  title: "Gemini CLI",
  expect: "After you approve, Gemini asks once more in its own dialog.",
  windowsShell: "powershell",
  settingsFile: () => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini", "settings.json"),
  installation({ line }, followUp) {
    const hook = { name: "plan-review", type: "command", command: line, timeout: TIMEOUT_SECONDS * 1000 };
    return {
      hooks: [
        ...TOOL_EVENTS.map((event) => ({ event, matcher: TOOL, hook })),
        ...["BeforeAgent", "AfterAgent"].map((event) => ({ event, hook: { ...hook, command: followUp.line } })),
      ],
      allowsComments: true,
      offSwitch: ["hooksConfig.enabled", false],
    };
  },

  async read(event) {
    if (event.hook_event_name === "BeforeAgent") return { kind: "turn_start" };
    if (event.hook_event_name === "AfterAgent") {
      const last = checked(TURN, event).prompt_response;
      const said = (after?: string): string[] => {
        const texts = saidInTurn(event).slice(after ? 0 : -1);
        return texts.length > 0 ? texts : [last];
      };
      return { kind: "turn_end", said, sendBack: deny };
    }
    if (!TOOL_EVENTS.includes(event.hook_event_name)) throw unknownEvent(event);
    if (event.tool_name !== TOOL) return undefined;
    const { tool_input, tool_response } = checked(CALL, event);
    const folder = process.env.GEMINI_PLANS_DIR;
    if (!folder) throw new Refusal("Gemini did not set GEMINI_PLANS_DIR.");
    const file = planFileIn([folder], resolve(folder, tool_input.plan_filename));
    if (event.hook_event_name === "AfterTool")
      return {
        kind: "sequel",
        goesAhead: tool_response?.llmContent.startsWith("Plan approved") === true,
        file,
        tell: contextFor(event),
      };

    return {
      kind: "proposal",
      plan: (await readPlan(file)).text,
      file,
      note: noteFrom(saidInTurn(event)),
      choices: [{ consequence: "Gemini then asks in its own dialog, where you choose its mode." }],
      isWithdrawn: watchForCancel(event),
      approved: () => ({ decision: "allow" }),
      feedback: deny,
      undecided: (reason) => ({ ...deny(reason), continue: false, stopReason: reason }),
    };
  },
};

/** After Esc, Gemini waits for the hook but drops its answer. Only the transcript shows the cancelled call. */
function watchForCancel(event: HookEvent): () => Promise<boolean> {
  const path = event.transcript_path;
  let sizeRead: number | undefined;
  let isCancelled = false;
  return async () => {
    const size = path && existsSync(path) ? statSync(path).size : undefined;
    if (size === sizeRead) return isCancelled;
    sizeRead = size;
    const calls = entriesOf(event, CALLS).flatMap(({ toolCalls }) => toolCalls);
    isCancelled = calls.findLast(({ name }) => name === TOOL)?.status === "cancelled";
    return isCancelled;
  };
}

function saidInTurn(event: HookEvent): string[] {
  const messages = entriesOf(event, MESSAGE);
  const start = messages.findLastIndex(
    ({ type, content }) =>
      type === "user" && (!JSON.stringify(content).includes('"functionResponse"') || isFeedback(content)),
  );
  return messages.slice(start + 1).flatMap(({ content }) => (typeof content === "string" && content) || []);
}
