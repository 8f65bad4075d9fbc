import { Refusal } from "../../core/refusal.js";

export interface VerbInfo {
  readonly about: string;
  /** What the flag form takes. */
  readonly takes?: string;
}

/** The one command table. It drives parsing, completion, help and docs/keys.md. */
export const VERBS = {
  review: { about: "open the review" },
  show: { about: "read the latest revision, or the plan being implemented" },
  preview: { about: "the same as show" },
  diff: { about: "see what changed, or compare revisions A and B", takes: "A B" },
  continue: { about: "go back to planning, and send any feedback", takes: "<feedback>" },
  finalize: { about: "ask the model to finish the plan now" },
  last: { about: "take the model's last reply as a revision" },
  implement: { about: "approve, to implement in this session" },
  "execute-fresh": { about: "approve, to implement in a fresh session" },
  retry: { about: "approve a pending handoff again" },
  "cancel-handoff": { about: "drop a pending handoff" },
  check: { about: "compare the work with the approved plan" },
  done: { about: "close the approved plan" },
  amend: { about: "go back to planning on the approved plan", takes: "<feedback>" },
  save: { about: "publish the plan to a file", takes: "<path>" },
  copy: { about: "copy the latest revision as Markdown" },
  open: { about: "start a round from a published plan or a file", takes: "<file>" },
  status: { about: "show the phase, revision, progress and sandbox" },
  exit: { about: "leave Plan Mode; --exit leaves without a dialog" },
  tools: { about: "choose the planning tools for this session" },
  settings: { about: "show the settings in force" },
  help: { about: "list the commands" },
} satisfies Record<string, VerbInfo>;

export type Verb = keyof typeof VERBS;

export type ParsedCommand =
  | { readonly kind: "bare" }
  | { readonly kind: "task"; readonly text: string }
  | { readonly kind: "verb"; readonly verb: Verb; readonly isFlag: boolean; readonly argument: string };

/** What carries out each of these verbs. */
export type VerbHandlers<Verbs extends Verb = Verb> = Record<
  Verbs,
  (call: { readonly argument: string; readonly isFlag: boolean }) => unknown
>;

export const COMMAND_DESCRIPTION = "Plan first: explore, review and approve before anything changes";

const isVerb = (word: string): word is Verb => Object.hasOwn(VERBS, word);

/** Only the flag form takes arguments, so a task may begin with a verb. */
export function parseCommand(input: string): ParsedCommand {
  const text = input.trim();
  if (text === "") return { kind: "bare" };
  if (isVerb(text)) return { kind: "verb", verb: text, isFlag: false, argument: "" };

  const [, flag, argument = ""] = /^(--[^\s=]+|-[a-z][^\s=]*)[\s=]*(.*)$/is.exec(text) ?? [];
  if (!flag) return { kind: "task", text };
  const verb = flag === "-h" ? "help" : flag.replace(/^--/, "");
  if (!isVerb(verb)) throw new Refusal(`/plan has no flag ${flag}. /plan help lists them.`);
  if (argument && !("takes" in VERBS[verb])) throw new Refusal(`/plan ${flag} takes no argument.`);
  return { kind: "verb", verb, isFlag: true, argument };
}

/** Completions for a verb. A complete verb gets none, because Enter would then complete it instead of running it. */
export function completeVerb(typed: string): { value: string; label: string; description: string }[] | null {
  const dashes = typed.startsWith("-") ? "--" : "";
  const all = Object.entries(VERBS).map(([verb, { about }]) => ({
    value: dashes + verb,
    label: dashes + verb,
    description: about,
  }));
  const matches = all.filter(({ value }) => value.startsWith(typed));
  return matches.length === 0 || matches.some(({ value }) => value === typed) ? null : matches;
}

const USUAL_VERBS: readonly Verb[] = ["check", "done", "amend", "show", "diff", "save", "open", "status", "exit"];

/** Describes only the usual path, so that it fits above Pi's composer at 80x24. Completion describes every verb. */
export function helpText(): string {
  const verbs = Object.entries<VerbInfo>(VERBS);
  const others = (Object.keys(VERBS) as Verb[]).filter((verb) => !USUAL_VERBS.includes(verb));
  const flags = verbs.flatMap(([verb, { takes }]) => (takes ? `--${verb} ${takes}` : []));
  const line = (words: string, about: string): string => `/plan ${words.padEnd(8)}${about}`;
  return [
    line("<task>", "plan a task, or add a message to this round"),
    line("", "enter Plan Mode, or open the review"),
    ...USUAL_VERBS.map((verb) => line(verb, VERBS[verb].about)),
    `Also, described as you type them: ${others.join(", ")}`,
    `Each verb is also a flag. These take an argument: ${flags.join(", ")}`,
  ].join("\n");
}
