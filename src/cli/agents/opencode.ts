// OpenCode has plugins in place of hooks. Ours adds the tool that hands in a plan, and sends the hook its events.
import { homedir } from "node:os";
import { join } from "node:path";
import * as v from "valibot";
import type { Agent } from "./agent.js";
import { checked, noteFrom, unknownEvent } from "./reading.js";

const PLAN = v.object({ plan: v.string(), said: v.array(v.string()) });
const STOP = v.object({ said: v.array(v.string()), is_aborted: v.boolean() });

export const agent: Agent = {
  title: "OpenCode",
  expect: "The Plan agent gets a tool, submit_plan, that opens the review.\nAfter you approve, Build starts at once.",
  windowsShell: "cmd",
  settingsFile: () =>
    join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode", "plugins", "plan-review.js"),
  installation: (command, followUp) => ({ content: plugin(command.words, followUp.words) }),

  async read(event) {
    if (event.hook_event_name === "UserPromptSubmit") return { kind: "turn_start" };
    if (event.hook_event_name === "Stop") {
      const { said, is_aborted: isAborted } = checked(STOP, event);
      return {
        kind: "turn_end",
        isAborted,
        said: (after) => said.slice(after ? 0 : -1),
        sendBack: (prompt) => ({ prompt }),
      };
    }
    if (event.hook_event_name !== "SubmitPlan") throw unknownEvent(event);
    const { plan, said } = checked(PLAN, event);
    return {
      kind: "proposal",
      plan,
      note: noteFrom(said),
      choices: [{ consequence: "OpenCode's Build agent starts at once, with its own permissions." }],
      carriesNotes: true,
      approved: ({ plan, notes }) => ({
        result: "The user approved the plan. It follows in their next message.",
        prompt: `Implement the plan.\n\n<approved_plan>\n${plan}\n</approved_plan>\n\n${notes}`.trimEnd(),
      }),
      feedback: (result) => ({ result }),
      undecided: (reason) => ({ result: `${reason} End your turn, and wait for the user.`, systemMessage: reason }),
    };
  },
};

/** It runs inside OpenCode. `result` in an answer is what the tool returns, and `prompt` is a message for Build. */
const plugin = (
  command: readonly string[],
  followUp: readonly string[],
): string => `// Written by \`plan-review setup opencode\`, which replaces any changes.
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";

const COMMAND = ${JSON.stringify(command)};
const FOLLOW_UP = ${JSON.stringify(followUp)};
const NO_REVIEW = "The plan is not approved, because the review could not open. Show it in your reply, and end your turn.";

export const PlanReview = async ({ client, directory }) => {
  const planning = new Set();
  const running = new Map();
  /** The sessions whose next message is ours, and not the person's. */
  const prompted = new Set();

  /** The words before a call are stored a moment after the call has begun. */
  async function lastTurn(id, tries) {
    const { data: messages = [] } = await client.session.messages({ path: { id }, query: { limit: 200 } });
    const turn = messages.slice(messages.findLastIndex(({ info }) => info.role === "user") + 1);
    const parts = turn.flatMap(({ parts }) => parts);
    const isStored =
      parts.some(({ tool, state }) => tool === "submit_plan" && state.status === "running") &&
      parts.every(({ type, time }) => type !== "text" || time?.end);
    if (!isStored && tries > 0) return delay(100).then(() => lastTurn(id, tries - 1));
    const start = parts.findLastIndex(({ tool, state }) => tool === "submit_plan" && state.status === "completed");
    return {
      said: parts.slice(start + 1).flatMap((part) => (part.type === "text" ? [part.text] : [])),
      is_aborted: turn.at(-1)?.info.error?.name === "MessageAbortedError",
    };
  }

  async function ask(id, event, abort) {
    const isPlan = event.hook_event_name === "SubmitPlan";
    const turn = event.hook_event_name === "UserPromptSubmit" ? {} : await lastTurn(id, isPlan ? 50 : 0);
    const [program, ...args] = isPlan ? COMMAND : FOLLOW_UP;
    running.get(id)?.kill();
    const hook = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], signal: abort });
    running.set(id, hook.on("error", () => {}));
    hook.stdin.on("error", () => {}).end(JSON.stringify({ ...event, session_id: id, cwd: directory, ...turn }));
    const answer = await text(hook.stdout).then(JSON.parse).catch(() => ({}));
    if (running.get(id) === hook) running.delete(id);
    if (answer.systemMessage) await client.tui.showToast({ body: { message: answer.systemMessage, variant: "info", duration: 15000 } });
    if (!answer.prompt) return answer;
    prompted.add(id);
    await client.session.promptAsync({ path: { id }, body: { agent: "build", parts: [{ type: "text", text: answer.prompt }] } });
    return answer;
  }

  /** The composer can only be stepped to the next agent, which is Build when there are just the two. */
  async function leavePlanInComposer() {
    const { data: agents = [] } = await client.app.agents();
    const offered = agents.filter(({ mode, hidden }) => mode !== "subagent" && !hidden);
    if (offered.length === 2) await client.tui.executeCommand({ body: { command: "agent_cycle" } });
  }

  return {
    async config(config) {
      const allowing = (permission, action) => ({ ...(typeof permission === "string" ? { "*": permission } : permission), submit_plan: action });
      config.permission = allowing(config.permission, "deny");
      config.agent = { ...config.agent, plan: { ...config.agent?.plan, permission: allowing(config.agent?.plan?.permission, "allow") } };
    },
    async "chat.message"({ sessionID }, { message }) {
      if (message.agent === "plan") planning.add(sessionID);
      else planning.delete(sessionID);
      if (!prompted.delete(sessionID)) await ask(sessionID, { hook_event_name: "UserPromptSubmit" }).catch(() => {});
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (planning.has(sessionID)) system.push("When your plan is finished, or revised, hand in all of it with submit_plan.");
    },
    async event({ event }) {
      if (event.type === "session.idle") void ask(event.properties.sessionID, { hook_event_name: "Stop" }).catch(() => {});
    },
    tool: {
      submit_plan: {
        description: "Give the finished plan to the user for review. Returns their decision or feedback.",
        args: { plan: { type: "string", description: "The whole plan, in Markdown" } },
        async execute({ plan }, { sessionID, abort }) {
          const answer = await ask(sessionID, { hook_event_name: "SubmitPlan", plan }, abort);
          if (answer.prompt) await leavePlanInComposer();
          return answer.result ?? [NO_REVIEW, answer.systemMessage].join(" ").trim();
        },
      },
    },
  };
};
`;
