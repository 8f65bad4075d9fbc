import { type Assignment, type Command, type CommandArgument, forEachChild, parse, type SyntaxNode } from "unbash";
import { judgeExpansion } from "../shell/expansions.js";
import type { ScratchArea } from "../shell/paths.js";
import { judgeRedirect } from "../shell/redirects.js";
import { Scratch } from "../shell/scratch.js";
import { isHarmlessEnvironment, Variables } from "../shell/variables.js";
import { READ_ONLY, type ShellVerdict, unknown, worst } from "../shell/verdict.js";
import { type Arg, literal, toArg, unknowable } from "../shell/words.js";
import { judgeProgram } from "./program.js";

const MAX_LENGTH = 32_768;
const MAX_DEPTH = 80;
const MAX_PASSES = 5;
const USUAL_AREA: ScratchArea = { tempFolders: ["/tmp", "/var/tmp"], workspace: [] };
/** A `cd` in one of these ends with it. */
const OWN_SHELL: readonly string[] = ["Script", "Subshell", "Pipeline"];

interface Scope {
  /** The text that positions refer to. */
  readonly source: string;
  readonly depth: number;
  readonly variables: Variables;
  readonly scratch: Scratch;
  readonly allowed: readonly (readonly string[])[];
}

/**
 * Judges a Bash command without running any of it. Never throws.
 * A simple command that begins with the words of an entry of `allowCommands` counts as read-only; its redirects,
 * substitutions and environment are still judged.
 */
export function judgeCommand(
  command: string,
  allowCommands: readonly string[] = [],
  area: ScratchArea = USUAL_AREA,
): ShellVerdict {
  if (command.length > MAX_LENGTH) return unknown(excerpt(command), "is too long to judge");
  if (command.includes("\0")) return unknown(excerpt(command), "holds a NUL character");
  const allowed = allowCommands.filter((entry) => entry.trim() !== "").map((entry) => entry.trim().split(/\s+/));
  const variables = new Variables();
  try {
    // In a loop, a variable is used before the text that sets it, so walk again until no shape widens.
    for (let pass = 0; pass < MAX_PASSES; pass += 1) {
      const { revision } = variables;
      const verdict = judgeScript({ source: command, depth: 0, variables, scratch: new Scratch(area), allowed });
      if (verdict.kind === "writes" || variables.revision === revision) return verdict;
    }
  } catch {
    // The parser can run out of stack.
  }
  return unknown(excerpt(command), "is too intricate to judge");
}

function excerpt(text: string): string {
  return text.slice(0, 80);
}

function judgeScript(scope: Scope): ShellVerdict {
  return judgeNode(parse(scope.source), scope);
}

function judgeNode(node: SyntaxNode, outer: Scope): ShellVerdict {
  if (outer.depth > MAX_DEPTH) return unknown(excerpt(outer.source), "is nested too deeply to judge");
  const scope = { ...outer, depth: outer.depth + 1, source: (node.type === "Script" && node.source) || outer.source };
  const { scratch } = scope;
  const { folder } = scratch;
  const verdicts = [judgeOwnEffect(node, scope)];
  forEachChild(node, (child) => verdicts.push(judgeNode(child, scope)));
  if (OWN_SHELL.includes(node.type)) scratch.folder = folder;
  if (node.type === "Statement" && node.background) scratch.hasJobs = true;
  return worst(verdicts);
}

function judgeOwnEffect(node: SyntaxNode, scope: Scope): ShellVerdict {
  const { variables } = scope;
  const part = scope.source.slice(node.pos, node.end);
  switch (node.type) {
    case "Script":
      return node.errors?.length ? unknown(excerpt(part || scope.source), "is not valid Bash") : READ_ONLY;
    case "Command":
      return judgeSimpleCommand(node, part, scope);
    case "Redirect":
      return judgeRedirect(node, node.target ? toArg(node.target, variables) : unknowable(""), part, scope.scratch);
    case "HereDoc":
    case "HereString":
      return node.descriptor?.type === "FileDescriptorVariable"
        ? unknown(part, "opens a descriptor by name")
        : READ_ONLY;
    case "For": {
      const items = node.wordlist?.map((word) => toArg(word, variables)) ?? [unknowable("")];
      return worst(items.map(({ shape }) => variables.assign(node.name.value, shape, `for ${node.name.text}`)));
    }
    case "Function":
      return unknown(excerpt(part), "defines a function, which can stand in for any program");
    case "Coproc":
    case "Select":
      return unknown(excerpt(part), "is not known to be read-only");
    default:
      return judgeExpansion(node, part, variables);
  }
}

function judgeSimpleCommand(node: Command, text: string, scope: Scope): ShellVerdict {
  const { variables } = scope;
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  if (!node.name) return worst(assignments.map((assignment) => assign(assignment, variables)));

  const environment = assignments.map(({ name, value, text: part, append }) => {
    const harmless = value.type === "Word" && !append && isHarmlessEnvironment(name, toArg(value, variables).value);
    const splitsInput = name === "IFS" && node.name?.text === "read";
    return harmless || splitsInput ? READ_ONLY : unknown(part, `sets ${name}, which can change what runs`);
  });
  const words = [node.name, ...node.args].map((word) => toArgument(word, variables));
  return worst([...environment, judgeWords(words, text, scope)]);
}

function assign({ name, value, text }: Assignment, variables: Variables): ShellVerdict {
  const words = value.type === "Word" ? [value] : value.elements;
  const args = [literal(""), ...words.map((word) => toArg(word, variables))];
  return worst(args.map((arg) => variables.assign(name, arg.shape, text, arg.value ?? arg.sketch)));
}

function toArgument(word: CommandArgument, variables: Variables): Arg {
  if (word.type === "Word") return toArg(word, variables);
  const prefix = `${word.name}${word.append ? "+" : ""}=`;
  const value = word.value.type === "Word" ? toArg(word.value, variables).value : undefined;
  if (value !== undefined) return literal(prefix + value, word.text);
  return { text: word.text, value, prefix, shape: "operand", splits: false };
}

function judgeWords(words: readonly Arg[], text: string, outer: Scope): ShellVerdict {
  const [program, ...args] = words;
  if (!program || outer.allowed.some((entry) => entry.every((word, at) => words[at]?.value === word))) return READ_ONLY;
  if (outer.depth > MAX_DEPTH) return unknown(excerpt(text), "is nested too deeply to judge");
  const scope = { ...outer, depth: outer.depth + 4 };
  return judgeProgram(program, {
    text,
    args,
    variables: scope.variables,
    scratch: scope.scratch,
    run: (inner) => judgeWords(inner, text, scope),
    runScript: (source) => judgeScript({ ...scope, source }),
  });
}
