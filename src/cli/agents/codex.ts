import { homedir } from "node:os";
import { join } from "node:path";
import * as v from "valibot";
import { readPlan } from "../streams/plan-input.js";
import { type Agent, type HookEvent, type Sequel, STATUS_MESSAGE, TIMEOUT_SECONDS } from "./agent.js";
import { checked, entriesOf, planFileIn, unknownEvent } from "./reading.js";

const STOP = v.object({ turn_id: v.string(), last_assistant_message: v.nullish(v.string(), "") });
const PROMPT = v.object({ prompt: v.string() });
const ITEM = v.object({
  payload: v.object({
    type: v.literal("item_completed"),
    turn_id: v.string(),
    item: v.object({ type: v.picklist(["Plan", "HookPrompt"]), text: v.optional(v.string(), "") }),
  }),
});
const STARTED_IN_TERMINAL = v.object({ payload: v.object({ originator: v.literal("codex-tui") }) });

/** What Codex's own menu sends for "Yes" and for "Yes, clear context". */
const IMPLEMENT = "Implement the plan.";
const IMPLEMENT_AFRESH = /^Read the approved plan at (.+approved-plan\.md) and implement it\.$/;

/** Codex opens its menu on Yes whatever a hook does, so even a hook that dies must leave a line above it. */
const IF_IT_DIES = '{"systemMessage":"plan-review did not run, so any plan above was NOT approved."}';

const home = (): string => process.env.CODEX_HOME || join(homedir(), ".codex");

export const codex: Agent = {
  title: "Codex",
  settingsFile: () => join(home(), "hooks.json"),
  windowsShell: "cmd",
  hooks: ({ line, shell }) => [
    {
      event: "Stop",
      hook: {
        type: "command",
        command: `${line} || echo ${shell === "cmd" ? IF_IT_DIES : `'${IF_IT_DIES}'`}`,
        timeout: TIMEOUT_SECONDS,
        statusMessage: STATUS_MESSAGE,
      },
    },
    { event: "UserPromptSubmit", hook: { type: "command", command: line } },
  ],
  expect:
    "At its next start, Codex asks you to trust the two hooks. After each review it asks once more in its own menu, " +
    "which opens on Yes even if you did not approve: read the line above it.",

  async read(event) {
    if (event.hook_event_name === "UserPromptSubmit") return sequelOf(checked(PROMPT, event).prompt.trim());
    if (event.hook_event_name !== "Stop") throw unknownEvent(event);
    const { turn_id, last_assistant_message } = checked(STOP, event);
    const entries = await entriesOf(event, ITEM, /"(Plan|HookPrompt)"/);
    const items = entries.flatMap(({ payload }) => (payload.turn_id === turn_id ? [payload.item] : []));
    const plan = items.findLast(({ type }) => type === "Plan");
    return (
      plan && {
        kind: "proposal",
        plan: plan.text,
        isRepeated: plan !== items.at(-1),
        note: last_assistant_message,
        approved: () => ({ systemMessage: "You approved the plan. Choose Yes, and any edits and notes go along." }),
        feedback: (reason) => ({ decision: "block", reason }),
        undecided: (reason) => ({ systemMessage: reason }),
      }
    );
  },

  /** The shared daemon descends from whichever Codex came first, so it says nothing of whose turn this is. */
  async findFrontEnd(event: HookEvent, ancestors, all) {
    if (!ancestors.some(({ command }) => / app-server( |$)/.test(command))) return ancestors.find(({ tty }) => tty);
    const clients = all.filter(({ tty, command }) => tty && /(^|\/)codex( |$)/.test(command));
    const isOnlyOne = new Set(clients.map(({ tty }) => tty)).size === 1;
    return isOnlyOne && (await entriesOf(event, STARTED_IN_TERMINAL, /"originator"/)).length > 0
      ? clients[0]
      : undefined;
  },
};

async function sequelOf(prompt: string): Promise<Sequel> {
  const path = IMPLEMENT_AFRESH.exec(prompt)?.[1];
  if (!path) return { kind: "sequel", goesAhead: prompt === IMPLEMENT };
  const file = planFileIn([join(home(), "attachments")], path);
  return { kind: "sequel", goesAhead: true, file, startedFrom: (await readPlan(file)).text };
}
