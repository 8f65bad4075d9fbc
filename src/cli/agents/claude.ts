import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as v from "valibot";
import { readSettingsFile } from "../../io/settings.js";
import { type Agent, type Answer, type HookEvent, type Proposal, STATUS_MESSAGE, TIMEOUT_SECONDS } from "./agent.js";
import { checked, entriesOf, isFeedback, noteFrom, planFileIn, unknownEvent } from "./reading.js";

const TOOL = "ExitPlanMode";
const TRANSCRIPT_LAG_MS = 1000;
const PROPOSED = v.object({ tool_input: v.looseObject({ plan: v.string(), planFilePath: v.optional(v.string()) }) });
const ACCEPTED = v.object({ tool_response: v.object({ plan: v.nullish(v.string()) }) });
const BLOCK = v.looseObject({ type: v.string(), id: v.optional(v.string()), text: v.optional(v.string(), "") });
const MESSAGE = v.object({
  isMeta: v.optional(v.literal(false)),
  message: v.object({ role: v.string(), content: v.union([v.string(), v.array(BLOCK)]) }),
});

const configFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

export const claude: Agent = {
  title: "Claude Code",
  settingsFile: () => join(configFolder(), "settings.json"),
  // It runs hooks in Git Bash.
  windowsShell: "posix",
  // With `exec` the hook is Claude's own child, and so can tell when Claude has gone.
  hooks: ({ line }) =>
    ["PreToolUse", "PostToolUse"].map((event) => ({
      event,
      matcher: TOOL,
      hook: { type: "command", command: `exec ${line}`, timeout: TIMEOUT_SECONDS, statusMessage: STATUS_MESSAGE },
    })),
  expect: "The review takes the place of Claude's own plan dialog. After you approve, Claude starts at once.",

  async read(event) {
    const name = event.hook_event_name;
    if (!["PreToolUse", "PermissionRequest", "PostToolUse"].includes(name)) throw unknownEvent(event);
    if (event.tool_name !== TOOL) return undefined;
    if (name === "PostToolUse")
      return { kind: "sequel", goesAhead: true, given: checked(ACCEPTED, event).tool_response.plan ?? "" };

    const input = checked(PROPOSED, event).tool_input;
    const file = input.planFilePath && planFileIn(plansFolders(event), resolve(event.cwd, input.planFilePath));
    const answers = name === "PreToolUse" ? beforeDialog(input) : inDialog(input);
    return { kind: "proposal", plan: input.plan, file, note: await noteOf(event), ...answers };
  },
};

type Answers = Pick<Proposal, "carriesNotes" | "approved" | "feedback" | "undecided">;

/** Without `updatedInput`, an "allow" still opens Claude's dialog. */
function beforeDialog(input: object): Answers {
  const answer = (fields: object): Answer => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });
  const deny = (reason: string): Answer => answer({ permissionDecision: "deny", permissionDecisionReason: reason });
  return {
    carriesNotes: true,
    approved: (plan, notes) =>
      answer({ permissionDecision: "allow", updatedInput: { ...input, plan }, additionalContext: notes || undefined }),
    feedback: deny,
    undecided: (reason) => ({ ...deny(reason), continue: false, stopReason: reason }),
  };
}

function inDialog(input: object): Answers {
  const answer = (decision: object): Answer => ({
    hookSpecificOutput: { hookEventName: "PermissionRequest", decision },
  });
  return {
    approved: (plan) => answer({ behavior: "allow", updatedInput: { ...input, plan } }),
    feedback: (message) => answer({ behavior: "deny", message }),
    undecided: (message) => answer({ behavior: "deny", message, interrupt: true }),
  };
}

/** The usual folder, and any that a `plansDirectory` setting names. */
function plansFolders({ cwd }: HookEvent): string[] {
  const project = process.env.CLAUDE_PROJECT_DIR || cwd;
  const files = ["settings.json", "settings.local.json"].map((name) => join(project, ".claude", name));
  const named = [claude.settingsFile(), ...files].flatMap((path) => {
    try {
      const { plansDirectory } = readSettingsFile(path).json;
      return typeof plansDirectory === "string" ? [resolve(project, plansDirectory)] : [];
    } catch {
      // Claude skips a settings file that it cannot parse, too.
      return [];
    }
  });
  return [join(configFolder(), "plans"), ...named];
}

/** Claude writes its transcript a moment late, so this waits briefly for the call to appear in it. */
async function noteOf(event: HookEvent, deadline = Date.now() + TRANSCRIPT_LAG_MS): Promise<string> {
  const messages = (await entriesOf(event, MESSAGE)).map(({ message: { role, content } }) => ({
    role,
    blocks: typeof content === "string" ? [{ type: "text", id: undefined, text: content }] : content,
  }));
  const hasCall = messages.some(({ blocks }) => blocks.some(({ id }) => id === event.tool_use_id));
  if (!hasCall && Date.now() < deadline) return delay(100).then(() => noteOf(event, deadline));
  const start = messages.findLastIndex(
    ({ role, blocks }) => role === "user" && (blocks[0]?.type !== "tool_result" || isFeedback(blocks)),
  );
  const turn = messages.slice(start + 1).filter(({ role }) => role === "assistant");
  return noteFrom(turn.flatMap(({ blocks }) => blocks.map(({ text }) => text)));
}
