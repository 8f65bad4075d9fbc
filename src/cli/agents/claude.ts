import { homedir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import * as v from "valibot";
import { readSettingsFile } from "../../io/settings.js";
import type { Choice } from "../terminal/show-review.js";
import {
  type Agent,
  type Answer,
  type HookEvent,
  type Proposal,
  STATUS_MESSAGE,
  TIMEOUT_SECONDS,
  type TurnEnd,
} from "./agent.js";
import {
  checked,
  contextFor,
  entriesOf,
  isFeedback,
  noteFrom,
  planFileIn,
  unknownEvent,
  untilWritten,
} from "./reading.js";

const TOOL = "ExitPlanMode";
const TOOL_EVENTS = ["PreToolUse", "PermissionRequest", "PostToolUse"];
/** Of a longer `additionalContext`, the model gets only the beginning. */
const LONGEST_CONTEXT = 9000;
const PROPOSED = v.object({ tool_input: v.looseObject({ plan: v.string(), planFilePath: v.optional(v.string()) }) });
const ACCEPTED = v.object({
  tool_response: v.object({ plan: v.nullish(v.string(), "") }),
  permission_mode: v.optional(v.string()),
});
const STOP = v.object({ last_assistant_message: v.nullish(v.string(), "") });
const BLOCK = v.looseObject({ type: v.string(), id: v.optional(v.string()), text: v.optional(v.string(), "") });
const MESSAGE = v.object({
  isMeta: v.optional(v.literal(false)),
  message: v.object({ role: v.string(), content: v.union([v.string(), v.array(BLOCK)]) }),
});

const AS_BEFORE: Choice = {
  label: "Back to my earlier mode",
  consequence: "Claude returns to its earlier mode, or to manual if it had none.",
};
const MODES: Choice[] = [
  { mode: "auto", label: "Use auto mode", consequence: "Claude edits and runs commands, and rarely asks." },
  {
    mode: "acceptEdits",
    label: "Auto-accept edits",
    consequence: "Claude edits without asking, and asks before most commands.",
  },
  { mode: "default", label: "Manually approve edits", consequence: "Claude asks before each edit." },
];

const configFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

export const agent: Agent = {
  title: "Claude Code",
  expect: "The review replaces Claude's plan dialog, so it starts once you approve.",
  // It runs hooks in Git Bash.
  windowsShell: "posix",
  settingsFile: () => join(configFolder(), "settings.json"),
  installation({ line }, followUp) {
    // With `exec` the hook is Claude's own child, and so can tell when Claude has gone.
    const hook = { type: "command", command: `exec ${line}`, timeout: TIMEOUT_SECONDS, statusMessage: STATUS_MESSAGE };
    return {
      hooks: [
        ...TOOL_EVENTS.map((event) => ({ event, matcher: TOOL, hook })),
        { event: "UserPromptSubmit", hook: { type: "command", command: `exec ${followUp.line}` } },
        { event: "Stop", hook: { ...hook, command: `exec ${followUp.line}` } },
      ],
      offSwitch: ["disableAllHooks", true],
    };
  },

  /** `cwd` follows each `cd` of the model's. Only a move out of the project or into a worktree counts. */
  projectOf(event) {
    const inner = relative(rootOf(event), event.cwd).split(sep);
    return inner.some((name) => /^(\.\.|\.?worktrees)$/.test(name)) ? event.cwd : rootOf(event);
  },

  async read(event) {
    const name = event.hook_event_name;
    if (name === "UserPromptSubmit") return { kind: "turn_start" };
    if (name === "Stop") return turnEndOf(event);
    if (!TOOL_EVENTS.includes(name)) throw unknownEvent(event);
    if (event.tool_name !== TOOL) return undefined;
    if (name === "PostToolUse") {
      const { tool_response, permission_mode: mode } = checked(ACCEPTED, event);
      return { kind: "sequel", goesAhead: true, given: tool_response.plan, mode, tell: contextFor(event) };
    }

    const input = checked(PROPOSED, event).tool_input;
    const settings = settingsOf(event);
    const isHooked = (each: string): boolean =>
      settings.some(({ hooks }) => JSON.stringify(Object(hooks)[each])?.includes("plan-review"));
    if (name === "PermissionRequest" && isHooked("PreToolUse"))
      return { kind: "question", plan: input.plan, yes: (mode) => allowInDialog(input, mode) };

    const file =
      input.planFilePath && planFileIn(plansFolders(event, settings), resolve(event.cwd, input.planFilePath));
    const answers = name === "PreToolUse" ? beforeDialog(input, isHooked("PermissionRequest")) : inDialog(input);
    return { kind: "proposal", plan: input.plan, file, note: await noteOf(event), ...answers };
  },
};

type Answers = Pick<Proposal, "choices" | "carriesNotes" | "approved" | "feedback" | "undecided">;

/**
 * Without `updatedInput`, an "allow" still opens Claude's dialog. Only that dialog's hook can set a mode, so an approval
 * with a mode gives no decision here, and answers the dialog instead.
 */
function beforeDialog(input: object, canSetMode: boolean): Answers {
  const answer = (fields: object): Answer => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });
  const deny = (reason: string): Answer => answer({ permissionDecision: "deny", permissionDecisionReason: reason });
  return {
    choices: canSetMode ? [AS_BEFORE, ...MODES] : [AS_BEFORE],
    carriesNotes: true,
    approved: ({ plan, notes, mode }) =>
      answer({
        permissionDecision: mode ? undefined : "allow",
        updatedInput: { ...input, plan },
        additionalContext: notes || undefined,
      }),
    feedback: deny,
    undecided: (reason) => ({ ...deny(reason), continue: false, stopReason: reason }),
  };
}

function inDialog(input: object): Answers {
  return {
    choices: [AS_BEFORE, ...MODES],
    approved: ({ plan, mode }) => allowInDialog({ ...input, plan }, mode),
    feedback: (message) => dialogAnswer({ behavior: "deny", message }),
    undecided: (message) => dialogAnswer({ behavior: "deny", message, interrupt: true }),
  };
}

function allowInDialog(updatedInput: object, mode: string | undefined): Answer {
  const updatedPermissions = mode && [{ type: "setMode", mode, destination: "session" }];
  return dialogAnswer({ behavior: "allow", updatedInput, updatedPermissions });
}

function dialogAnswer(decision: object): Answer {
  return { hookSpecificOutput: { hookEventName: "PermissionRequest", decision } };
}

function turnEndOf(event: HookEvent): TurnEnd {
  const last = checked(STOP, event).last_assistant_message;
  return {
    kind: "turn_end",
    said: (after) => [...(after ? textsOf(messagesOf(event, after)) : []), last],
    // Claude presents a block as a problem, but passes it on whole.
    sendBack: (reason) => (reason.length > LONGEST_CONTEXT ? { decision: "block", reason } : contextFor(event)(reason)),
  };
}

const rootOf = ({ cwd }: HookEvent): string => process.env.CLAUDE_PROJECT_DIR || cwd;

function settingsOf(event: HookEvent): Record<string, unknown>[] {
  const files = ["settings.json", "settings.local.json"].map((name) => join(rootOf(event), ".claude", name));
  return [agent.settingsFile(), ...files].flatMap((path) => {
    try {
      return [readSettingsFile(path).json];
    } catch {
      // Claude skips a settings file that it cannot parse, too.
      return [];
    }
  });
}

/** The usual folder, and any that a `plansDirectory` setting names. */
function plansFolders(event: HookEvent, settings: Record<string, unknown>[]): string[] {
  const named = settings.map(({ plansDirectory }) => plansDirectory).filter((each) => typeof each === "string");
  return [join(configFolder(), "plans"), ...named.map((folder) => resolve(rootOf(event), folder))];
}

interface Message {
  readonly role: string;
  readonly blocks: readonly v.InferOutput<typeof BLOCK>[];
}

function messagesOf(event: HookEvent, after?: string): Message[] {
  return entriesOf(event, MESSAGE, { after }).map(({ message: { role, content } }) => ({
    role,
    blocks: typeof content === "string" ? [{ type: "text", text: content }] : content,
  }));
}

function textsOf(messages: readonly Message[]): string[] {
  return messages.flatMap(({ role, blocks }) => (role === "assistant" ? blocks.map(({ text }) => text) : []));
}

async function noteOf(event: HookEvent): Promise<string> {
  await untilWritten(() => messagesOf(event).some(({ blocks }) => blocks.some(({ id }) => id === event.tool_use_id)));
  const messages = messagesOf(event);
  const start = messages.findLastIndex(
    ({ role, blocks }) => role === "user" && (blocks[0]?.type !== "tool_result" || isFeedback(blocks)),
  );
  return noteFrom(textsOf(messages.slice(start + 1)));
}
