import { homedir } from "node:os";
import { join } from "node:path";
import * as v from "valibot";
import { readPlan } from "../streams/plan-input.js";
import { type Agent, type Answer, type HookEvent, type Sequel, STATUS_MESSAGE, TIMEOUT_SECONDS } from "./agent.js";
import { checked, contextFor, entriesOf, planFileIn, unknownEvent } from "./reading.js";

const STOP = v.object({ turn_id: v.string(), last_assistant_message: v.nullish(v.string(), "") });
const PROMPT = v.object({ prompt: v.string() });
const ITEM = v.object({
  payload: v.object({
    type: v.literal("item_completed"),
    turn_id: v.string(),
    item: v.object({ type: v.picklist(["Plan", "HookPrompt"]), text: v.optional(v.string(), "") }),
  }),
});
const SAID = v.object({
  payload: v.object({ role: v.literal("assistant"), content: v.array(v.object({ text: v.string() })) }),
});
const STARTED_IN_TERMINAL = v.object({ payload: v.object({ originator: v.literal("codex-tui") }) });

/** What Codex's own menu sends for "Yes" and for "Yes, clear context". */
const IMPLEMENT = "Implement the plan.";
const IMPLEMENT_AFRESH = /^Read the approved plan at (.+approved-plan\.md) and implement it\.$/;

/** Codex opens its menu on Yes whatever a hook does, so even a hook that dies must leave a line above it. */
const IF_IT_DIES = '{"systemMessage":"plan-review did not run, so any plan above was NOT approved."}';

const home = (): string => process.env.CODEX_HOME || join(homedir(), ".codex");

const block = (reason: string): Answer => ({ decision: "block", reason });

export const agent: Agent = {
  title: "Codex",
  expect: "Codex will ask you to trust the two hooks.\nAfter you approve, it asks once more in its own menu.",
  windowsShell: "cmd",
  settingsFile: () => join(home(), "hooks.json"),
  installation({ line, shell }, followUp) {
    const command = `${line} || echo ${shell === "cmd" ? IF_IT_DIES : `'${IF_IT_DIES}'`}`;
    return {
      hooks: [
        { event: "Stop", hook: { type: "command", command, timeout: TIMEOUT_SECONDS, statusMessage: STATUS_MESSAGE } },
        // Without this limit of 0, Codex cuts an edited plan at 10 KB.
        { event: "UserPromptSubmit", hook: { type: "command", command: followUp.line, additionalContextLimit: 0 } },
      ],
    };
  },

  async read(event) {
    if (event.hook_event_name === "UserPromptSubmit") return sequelOf(event);
    if (event.hook_event_name !== "Stop") throw unknownEvent(event);
    const { turn_id, last_assistant_message: last } = checked(STOP, event);
    const entries = entriesOf(event, ITEM, { hint: /"(Plan|HookPrompt)"/ });
    const items = entries.flatMap(({ payload }) => (payload.turn_id === turn_id ? [payload.item] : []));
    const plan = items.findLast(({ type }) => type === "Plan");
    if (!plan)
      return { kind: "turn_end", said: (after) => [...(after ? saidAfter(event, after) : []), last], sendBack: block };
    return {
      kind: "proposal",
      plan: plan.text,
      isRepeated: plan !== items.at(-1),
      note: last,
      choices: [{ consequence: "Codex then asks in its own menu. Choose Yes there." }],
      approved: () => ({ systemMessage: "You approved the plan. Choose Yes, and any edits and notes go along." }),
      feedback: block,
      undecided: (reason) => ({ systemMessage: reason }),
    };
  },

  /** The shared daemon descends from whichever Codex came first, so it says nothing of whose turn this is. */
  async findFrontEnd(event: HookEvent, ancestors, all) {
    if (!ancestors.some(({ command }) => / app-server( |$)/.test(command))) return ancestors.find(({ tty }) => tty);
    const clients = all.filter(({ tty, command }) => tty && /(^|\/)codex( |$)/.test(command));
    const isOnlyOne = new Set(clients.map(({ tty }) => tty)).size === 1;
    return isOnlyOne && entriesOf(event, STARTED_IN_TERMINAL, { hint: /"originator"/ }).length > 0
      ? clients[0]
      : undefined;
  },
};

async function sequelOf(event: HookEvent): Promise<Sequel> {
  const prompt = checked(PROMPT, event).prompt.trim();
  const sequel = { kind: "sequel", tell: contextFor(event), refuse: block } as const;
  const path = IMPLEMENT_AFRESH.exec(prompt)?.[1];
  if (!path) return { ...sequel, goesAhead: prompt === IMPLEMENT };
  const file = planFileIn([join(home(), "attachments")], path);
  return { ...sequel, goesAhead: true, file, startedFrom: (await readPlan(file)).text };
}

function saidAfter(event: HookEvent, after: string): string[] {
  return entriesOf(event, SAID, { after }).flatMap(({ payload }) => payload.content.map(({ text }) => text));
}
