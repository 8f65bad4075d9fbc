import { Refusal } from "../../core/refusal.js";

/** Where the plan stands, as far as that decides which verbs are of use. */
export type Situation = "idle" | "exploring" | "reviewing" | "pending" | "building" | "closed";

export interface VerbInfo {
  readonly about: string;
  readonly takes?: string;
  /** When completion and help offer it. A second name for an action is never offered. */
  readonly when: readonly Situation[];
}

/** The one command table. It drives parsing, completion, help and the docs. */
export const VERBS = {
  review: { about: "open the review", when: ["reviewing"] },
  implement: {
    about: "approve what is left to build, or through a step",
    takes: "[step]",
    when: ["reviewing", "building"],
  },
  retry: { about: "approve again, if the work did not start", when: ["pending"] },
  continue: { about: "go back to planning", takes: "[feedback]", when: ["pending"] },
  finalize: { about: "ask the model to finish the plan now", when: ["exploring"] },
  last: { about: "take the model's last reply as the plan", when: ["idle", "exploring"] },
  check: { about: "compare the work with the approved plan", when: ["building"] },
  verify: { about: "run the plan's verification commands", when: ["building"] },
  amend: { about: "change the approved plan", takes: "[feedback]", when: ["building"] },
  done: { about: "close the approved plan", when: ["building"] },
  show: { about: "read the plan", when: ["building", "closed"] },
  diff: { about: "see what changed, or compare two revisions", takes: "[a b]", when: ["reviewing"] },
  save: { about: "save the plan to a file", takes: "[path]", when: ["reviewing", "building", "closed"] },
  copy: { about: "copy the plan as Markdown", when: ["reviewing"] },
  open: { about: "open a saved plan, or any file", takes: "[file]", when: ["idle", "exploring", "closed"] },
  tools: { about: "choose the planning tools for this session", when: ["exploring"] },
  status: {
    about: "show the phase, progress and sandbox",
    when: ["idle", "exploring", "reviewing", "pending", "building"],
  },
  exit: { about: "leave Plan Mode", when: ["exploring", "reviewing", "pending"] },
  settings: { about: "show the settings in force", when: ["idle", "closed"] },
  help: { about: "list the commands that apply now", when: ["idle", "exploring", "reviewing", "building", "closed"] },
  preview: { about: "the same as show", when: [] },
  "execute-fresh": { about: "the same as implement, starting on a fresh session", takes: "[step]", when: [] },
  "cancel-handoff": { about: "withdraw an approval whose work did not start", when: [] },
} satisfies Record<string, VerbInfo>;

export type Verb = keyof typeof VERBS;

/** A line such as `save drafts`, which may be a verb with its path, or a task. */
export interface UnclearCommand {
  readonly kind: "unclear";
  readonly verb: "save" | "open";
  readonly argument: string;
  readonly text: string;
}

export type ParsedCommand =
  | UnclearCommand
  | { readonly kind: "bare" }
  | { readonly kind: "task"; readonly text: string }
  | { readonly kind: "verb"; readonly verb: Verb; readonly isFlag: boolean; readonly argument: string };

/** What carries out each of these verbs. */
export type VerbHandlers<Verbs extends Verb = Verb> = Record<
  Verbs,
  (call: { readonly argument: string; readonly isFlag: boolean }) => unknown
>;

export const COMMAND_DESCRIPTION = "Plan first: explore, review and approve before anything changes";

/** One word that names a document or a folder, or anything in quotes or from Pi's file completion. */
const PLAN_PATH = /^(\S*(\.(md|markdown|txt)|[/\\])|@\S+|@?"[^"]+"|@?'[^']+')$/i;

export function isVerb(word: string): word is Verb {
  return Object.hasOwn(VERBS, word);
}

export function parseCommand(input: string, situation: Situation): ParsedCommand {
  const text = input.trim();
  if (text === "") return { kind: "bare" };
  if (isVerb(text)) return { kind: "verb", verb: text, isFlag: false, argument: "" };

  const [, flag, argument = ""] = /^(--[^\s=]+|-[a-z][^\s=]*)[\s=]*(.*)$/is.exec(text) ?? [];
  if (!flag) return verbWithWords(text, situation) ?? { kind: "task", text };
  const verb = flag === "-h" ? "help" : flag.replace(/^--/, "");
  if (!isVerb(verb)) throw new Refusal(`/plan has no flag ${flag}. /plan help lists the commands.`);
  if (argument && !("takes" in VERBS[verb])) throw new Refusal(`/plan ${flag} takes no argument.`);
  return { kind: "verb", verb, isFlag: true, argument };
}

/** A task may begin with a verb too, so the rest has to look like that verb's argument. */
function verbWithWords(text: string, situation: Situation): ParsedCommand | undefined {
  const [, verb, rest = ""] = /^(\S+)\s+(.*)$/s.exec(text) ?? [];
  const meant = (verb: Verb, argument: string): ParsedCommand => ({ kind: "verb", verb, isFlag: false, argument });
  const hasPlan = situation !== "idle" && situation !== "exploring";
  switch (verb) {
    case "diff":
      return /^\d+(\s+\d+)?$/.test(rest) ? meant(verb, rest) : undefined;
    case "implement":
    case "execute-fresh": {
      const step = /^(?:(?:through|up to) +)?(?:step +)?(\d+)$/i.exec(rest)?.[1];
      if (step !== undefined) return meant(verb, step);
      if (!hasPlan || situation === "closed") return undefined;
      if (/^(it|all|everything|the (rest|plan))$/i.test(rest)) return meant(verb, "");
      const part = /^(?:(?:through|up to) +)?((?:phase|task|stage|part|milestone) +\w{1,3})$/i.exec(rest)?.[1];
      return part === undefined ? undefined : meant(verb, part);
    }
    case "amend":
      return situation === "building" ? meant(verb, rest) : undefined;
    case "continue":
      return situation === "reviewing" || situation === "pending" ? meant(verb, rest) : undefined;
    case "save":
    case "open": {
      const argument = verb === "save" ? rest.replace(/^(it |the plan )?(to|as|in) +/, "") : rest;
      if (PLAN_PATH.test(argument)) return meant(verb, argument);
      const mayBePath = !/\s/.test(argument) || /^.*\.md$/i.test(argument);
      return mayBePath && (hasPlan || verb === "open") ? { kind: "unclear", verb, argument, text } : undefined;
    }
  }
  return undefined;
}
