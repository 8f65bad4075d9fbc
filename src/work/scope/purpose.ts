import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { judgeCommand } from "../../gate/judge/judge.js";
import { quote } from "../../gate/sandbox/quote.js";
import * as known from "./programs.js";

const WORST_FIRST = ["manual", "own", "checks", "looks", "prepares", "idles"] as const;
/**
 * `checks` is a known way to test, lint or build. `looks` only reads, as `grep` does, and `prepares` sets a check up.
 * `own` is the project's own code, under a name that says nothing. `idles` only prints, waits or exits.
 * All else is `manual`, and we never run it.
 */
export type Purpose = (typeof WORST_FIRST)[number];

const LONGEST = 2000;
const HARMLESS_TARGET = /^(?:\d|\/dev\/null|\/tmp\/[\w.-]+)$/;
/** A file in the project that is named as a run's output. */
const OUTPUT_TARGET = /^(?:\w[\w-]*\/)*(?:[\w.-]+\.(?:log|out|tmp)|(?:out|output|actual|result)\.\w+)$/;
const INLINE_CODE = /^(?:-[ecpr]|--eval)$/;
const ONLY_IMPORTS = /^(?:from \S+ )?import [\w., ]+(?:; ?print\([^()]*\))?$/;
const ASSERTS = /\b(?:assert|exit|throw)\b/;
const TEST_FILE = /^test_.*\.py$|[._](?:test|spec)\.(?!sh)\w+$/;

const worstOf = (purposes: readonly Purpose[]): Purpose =>
  WORST_FIRST.find((purpose) => purposes.includes(purpose)) ?? "manual";
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1).replace(/@[\w.]+$/, "");
const partsOf = (name: string): string[] => name.split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean);
const isTool = (name: string): boolean =>
  [known.CHECKER, known.TAKES_TASKS, known.TAKES_VERB, known.SETS_UP].some((tools) => tools.test(name));

/** A command is as bad as its worst part, so one link or one task that these rules do not know makes it `manual`. */
export function purposeOf(command: string): Purpose {
  if (command.length > LONGEST || known.ACTING_VARIABLE.test(command)) return "manual";
  const script = parse(command);
  if (script.errors?.length) return "manual";
  const purposes: Purpose[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command") purposes.push(purposeOfCommand(node, command.slice(node.pos, node.end)));
    if (node.type === "TestCommand") purposes.push("looks");
    if (node.type === "Redirect") purposes.push(purposeOfRedirect(node.operator, node.target?.value ?? ""));
    if (keepsRunning(node)) purposes.push("manual");
    forEachChild(node, visit);
  };
  visit(script);
  return worstOf(purposes);
}

function purposeOfRedirect(operator: string, target: string): Purpose {
  if (operator === "<" || HARMLESS_TARGET.test(target)) return "idles";
  return OUTPUT_TARGET.test(target) ? "own" : "manual";
}

function keepsRunning(node: SyntaxNode): boolean {
  if (node.type === "Statement") return node.background === true;
  return node.type === "While" || node.type === "Function" || node.type === "Coproc";
}

function purposeOfCommand({ name, args }: Command, text: string): Purpose {
  const words = (name ? [name, ...args] : []).map((word) => (word.type === "Word" ? word.value : word.text));
  // What a search looks for, or a program in quotes, may have any sign in it.
  const quotesAnything = known.READER.test(words[0] ?? "") || words.some((word) => INLINE_CODE.test(word));
  if (known.PLACEHOLDER.test(quotesAnything ? text.replace(/'[^']*'|"[^"]*"/g, "''") : text)) return "manual";
  return name ? purposeOfWords(words) : "prepares";
}

function purposeOfWords(words: readonly string[]): Purpose {
  const [path = "", ...args] = words;
  const has = (option: RegExp): boolean => args.some((word) => option.test(word));
  const line = [nameOf(path), ...args].join(" ");
  if (known.ACTING_FORM.test(line)) return "manual";
  if (known.READER.test(path))
    return judgeCommand(words.map(quote).join(" ")).kind === "read-only" ? "looks" : "manual";
  if (has(known.ACTING_OPTION)) return "manual";
  if (known.CHECKING_FORM.test(line)) return "checks";
  if (known.PREPARING_FORM.test(line)) return "prepares";
  if (/^\S+ --(?:help|version)$/.test(line) && !path.endsWith(".sh")) return "looks";

  const purpose = purposeOfProgram(words);
  if (purpose === "prepares" && has(known.ONLY_CHECKS)) return "checks";
  return purpose === "checks" && has(known.REWRITES) ? "prepares" : purpose;
}

function purposeOfProgram(words: readonly string[]): Purpose {
  const [path = ""] = words;
  const name = nameOf(path);
  const places = placesOfOperands(words);
  const operands = places.map((place) => words[place] ?? "");
  const from = (operand: number): string[] => words.slice(places[operand] ?? words.length);
  const opening = (count: number): string => [name, ...operands.slice(0, count)].join(" ");

  const wrapping = [0, 1, 2, 3].find((count) => known.WRAPPER.test(opening(count)));
  if (wrapping !== undefined) {
    const [wrapped = "", ...rest] = from(wrapping);
    // These run the project's own tasks as well as programs.
    const isTask = /^(?:pixi|pdm|hatch|rye)$/.test(name) && rest.length === 0 && purposeOfTask(wrapped) === "checks";
    return isTask ? "checks" : purposeOfWords([wrapped, ...rest]);
  }
  if (known.INTERPRETER.test(name)) return purposeOfInterpreted(words, from(0));
  // `cargo run -- sum 1 2` has a job that ends, and a bare `cargo run` may be a server.
  if (known.RUNS_PROJECT.test(opening(1))) {
    const start = name === "go" ? 2 : words.indexOf("--");
    return start > 0 && words.length > start + 1 ? purposeOfScript(["project", ...words.slice(start + 1)]) : "manual";
  }

  const first = known.NAMES_TASK.test(opening(1)) ? 1 : 0;
  const tasks = operands.slice(first);
  // The project itself defines these tasks, so one that says nothing is like a script that says nothing.
  const isOwnTask = tasks.length === 1 && (first === 1 || name === "make" || name === "just");
  if (isOwnTask && isNeutral(tasks[0] ?? "")) return "own";
  if (known.TAKES_TASKS.test(name)) {
    // Before a build, `clean` removes only what the build makes again.
    return tasks.length === 0 ? "checks" : worstOf(tasks.slice(tasks[0] === "clean" ? 1 : 0).map(purposeOfTask));
  }
  if (known.TAKES_VERB.test(name)) {
    const [verb = ""] = tasks;
    if (isTool(verb)) return purposeOfWords(from(first));
    return /\.[jt]s$/.test(verb) ? purposeOfScript(from(first)) : purposeOfTask(verb);
  }
  if (known.SETS_UP.test(name)) return "prepares";
  if (known.IDLES.test(name)) return "idles";
  if (path.includes("/") && !/(?:\.bin|(?:vendor|venv)\/bin)\//.test(path)) return purposeOfScript(words);
  return known.CHECKER.test(name) && !partsOf(name).some((part) => known.ACTS.test(part)) ? "checks" : "manual";
}

/** An option's value that is taken for an operand is no known task, so that mistake is a safe one. */
function placesOfOperands(words: readonly string[]): number[] {
  const takesValue = (word = ""): boolean => known.TAKES_VALUE.test(word) || (word === "-w" && words[0] === "npm");
  return [...words.keys()].slice(1).filter((place) => {
    const word = words[place] ?? "";
    return !/^[-+]|^\w+=|^\d+[sm]?$/.test(word) && !takesValue(word) && !takesValue(words[place - 1]);
  });
}

function purposeOfInterpreted(words: readonly string[], script: readonly string[]): Purpose {
  const options = words.slice(1, words.length - script.length + 1);
  if (words[0]?.endsWith("sh") && options.some((word) => /^-\w*c$/.test(word))) return purposeOf(script[0] ?? "");
  const inline = words[0]?.endsWith("sh") ? -1 : options.findIndex((word) => INLINE_CODE.test(word));
  if (inline >= 0) {
    const code = words.slice(inline + 2).join(" ");
    if (known.ACTING_CODE.test(code)) return "manual";
    if (ASSERTS.test(code)) return "checks";
    return ONLY_IMPORTS.test(code) ? "looks" : "own";
  }
  if (script.length === 0) return "manual";
  return isTool(nameOf(script[0] ?? "")) ? purposeOfWords(script) : purposeOfScript(script);
}

/** Only the words of its name and its arguments say what a project's script does. */
function purposeOfScript([path = "", ...args]: readonly string[]): Purpose {
  const name = nameOf(path);
  if (TEST_FILE.test(name)) return "checks";
  const verbs = args.filter((word) => /^[\w:-]+$/.test(word)).flatMap(partsOf);
  if (testsFeature([...partsOf(path), ...verbs])) return "own";
  if ([...partsOf(name), ...verbs].some((word) => known.ACTS.test(word))) return "manual";
  const stem = name.replace(/\.(?:sh|py|rb|[cm]?[jt]s)$/, "");
  if (purposeOfTask(stem) === "checks" || /^(?:test|check|lint|verify|validate)$/.test(args[0] ?? "")) return "checks";
  const words = [...partsOf(path), ...verbs];
  if (words.some((word) => known.SERVES.test(word) || known.ACTS.test(word)) || verbs[0] === "run") return "manual";
  if (/(?:^|\/)tests?\//.test(path)) return "checks";
  return args.length === 0 && known.APPLICATION.test(stem) ? "manual" : "own";
}

/** A task says what it does in its first word or its last, as in `test:api` and `spotlessCheck`. */
function purposeOfTask(task: string): Purpose {
  // To a build, these are only variants.
  const parts = partsOf(task.replace(/(?<=[a-z])(?:Release|Debug)/, ""));
  const has = (words: RegExp): boolean => parts.some((part) => words.test(part));
  if (has(known.ACTS)) return testsFeature(parts) ? "own" : "manual";
  if (has(known.PREPARES) && !has(/^check$/i)) return "prepares";
  if (known.SERVES.test(parts[0] ?? "") && !task.startsWith(":")) return "manual";
  if (/(?<!^build)[:-](?:dev|preview|ui)$|-(?:db|env)$/.test(task)) return "manual";
  const ends = task.split(":").flatMap((each) => [partsOf(each)[0], partsOf(each).at(-1)]);
  return ends.some((word) => known.CHECKS.test(word ?? "")) ? "checks" : "manual";
}

/** Whether the only words that would act stand after one that says "test", as in `test/upload.js`. */
function testsFeature(words: readonly string[]): boolean {
  const start = words.findIndex((word) => /^(?:tests?|check|verify)$/.test(word));
  const acts = words.filter((word) => known.ACTS.test(word));
  return start >= 0 && acts.length > 0 && acts.every((act) => known.FEATURES.test(act) && words.indexOf(act) > start);
}

function isNeutral(task: string): boolean {
  const telling = [known.ACTS, known.SERVES, known.APPLICATION, known.PREPARES, known.CHECKS];
  return (
    /^[\w:-]+$/.test(task) && !isTool(task) && !partsOf(task).some((part) => telling.some((words) => words.test(part)))
  );
}

const programOf = (command: string): string => command.replace(/^(?:\(|! |\w+=\S* )+/, "").split(" ", 1)[0] ?? "";

/** Whether the first word is surely a program, and not the name of a function or a file. */
export function startsWithProgram(command: string): boolean {
  const first = programOf(command);
  if (/^(?:\.{1,2}|(?:\S+\/)?(?:bin|scripts))\/\S+(?:\.sh|(?<!\.\w+))$/.test(first)) return true;
  if (command.includes(" ")) return /^(?:[a-z.][\w./-]*|R|Rscript|\[\[?)$/.test(first);
  return (
    /^(?:make|[tn]ox|ninja)$/.test(first) ||
    (known.CHECKER.test(first) && /^(?!(?:type-?)?check$|lint$)[a-z-]+$/.test(first))
  );
}

/** Whether it would exit 0 although a part of it failed, as `npm test | tail` and `make || echo failed` do. */
export function hidesFailure(command: string): boolean {
  const bare = command.replace(/'[^']*'|"[^"]*"/g, "''").replace(/^(?:(?:cd|export) [^;]*; ?)+/, "");
  if (/\bexit [1-9$]|\bfalse\b|(?:\btest|\[) +(?:\$\?|'')|pipefail/.test(bare)) return false;
  return /\|\||;(?!$)|\| *(?:head|tail|tee|cat|wc|sort|uniq)\b(?!.*\|)|^gofmt /.test(bare);
}
