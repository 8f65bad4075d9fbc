import { type Scope, type ScopeCommand, shellLineOf } from "../../core/scope.js";
import { plainText } from "../../text/markdown/inline.js";
import { parsePlan } from "../../text/markdown/parse.js";
import { type Node, proseOf } from "../../text/plan/structure.js";
import { type Candidate, candidatesAt, PASSES, SPAN } from "./candidates.js";
import type { Passage } from "./passages.js";
import { hidesFailure, purposeOf } from "./purpose.js";
import { anyOf, BY_HAND, CHANGE, CHECKING_STEP, pattern, wordOf } from "./vocabulary.js";

const RUN = wordOf(
  "run re-?run execute make_sure build_and_test verify confirm check ensure validate test_with ausführen lancer ejecutar запуст\\p{L}+",
  "运行 执行 验证 実行 실행",
);
const SAYS_RUN = pattern(String.raw`(?:^\P{L}*|[.,;:—–] |[。，]|\b(?:and|then) )${RUN}[^.]*$|^\P{L}*$`);
const OPENS_CLAUSE = /(?:[;:.,·]|\b(?:and|then)) $/;
const KEEPS_RUNNING = pattern(
  wordOf("starts? launch serves? leave terminal background ctrl\\S*", "启动 終端 终端 起動"),
);
/** The command is what the work writes down somewhere, or belongs to what comes after the work. */
const IS_SUBJECT = pattern(
  String.raw`${CHANGE}(?! sure)(?!.*${RUN})|\b(?:contents?|example|usage|readme|deploy(?:ment)?)\b|\bin (?:the )?(?:\w+file|ci|hook|workflow)\b|^[\w./-]+[./]\S+$`,
);
/** Failing is what the run does, and not what a test is about, as in "failed uploads are retried". */
const FAILS = pattern(
  anyOf(
    String.raw`\b(?:fail(?:s|ed|ing|ures?)?|red)(?:\W*$|[,.:;)]|_[(—–-]|_(?:with|because|since|first|on|before|as|until|for|at|and|now|here)\b)
    ^\W*(?:expected\W+)?fail\b ^\W*expected\W+(?:\w+_)?\w*error\b not_pass fehlschl échou fall(?:ar|e)\b falh[ae] упа[дс]
    (?:预期|期望|应|确认|会).{0,6}(?:失败|不通过) ^\P{L}*失败 失敗 실패`,
  ),
);
const FAILURE_IS_BAD =
  /\b(?:no|zero|without|0|if|any|whatever|and fix|never)\b[^,;.]*\b(?:fail|error)|(?:not|n't) fail|\b(?:now|then) pass|\bpass(?:es)? (?:now|after)|[无没不].{0,3}失败/i;
const EXITS_OTHERWISE = /\b(?:exits?|returns?)(?: with)?(?: code| status)?:? [1-9]\d*\b(?! \p{L})|\bnon-?zero\b/iu;
const FINDS_NOTHING = pattern(wordOf("no nothing none zero empty 0", "无 没有 为空 なし"));
const PRINTS = /^\W*(?:expected|(?:should |must |now )?(?:print|show|output|return|list|give)s?\b)|^(?:→|[-=]>)/i;
const DO_NOT = /(?:\b(?:not?|never|instead of|avoid|skip|mentions?|suggests?|says)|n['’]t)(?: \w+)? $/i;
const NOT_NEEDED = /^(?:is |are )?not (?:needed|required|run)/i;
const HIDDEN_FAILURE = "good output, since the exit code hides a failure";
const SET_UP = new Set(["prepares", "idles"]);
const MOST_MANUAL_CHECKS = 50;

/** The commands that the plan offers as evidence, and the checks that it leaves to a person. */
export function checksOf(plan: string, passages: readonly Passage[]): Pick<Scope, "commands" | "manualChecks"> {
  const commands = new Map<string, ScopeCommand>();
  const manualChecks: Scope["manualChecks"] = [];
  const plain = (source: string): string => plainText(parsePlan(plan), source).trim();
  const closing = closingChecks(passages);
  for (const [index, passage] of passages.entries()) {
    if (passage.part === "background" || passage.part === "aside" || passage.part === "ruledOut") continue;
    const steps = closing.has(passage) ? [] : passage.steps.slice(-1);
    const wanted = candidatesAt(passages, index).filter((each) => !isUnwanted(each, passage));
    const offered = new Set(wanted.filter((each) => isOffered(each, passage)));
    for (const candidate of offered) {
      const { command, folder } = candidate;
      // A command that names the folder, or goes to one, finds its own way.
      const needsFolder = folder && !command.startsWith("cd ") && !command.split(/[ =]/).some(isIn(folder));
      const entry: ScopeCommand = { command, ...(needsFolder && { folder }), steps: [] };
      const known = commands.get(shellLineOf(entry)) ?? entry;
      if (known.steps.at(-1) !== steps[0]) known.steps.push(...steps);
      Object.assign(known, expectationOf({ command, outcome: plain(candidate.outcome) }));
      commands.set(shellLineOf(known), known);
    }

    if (!listsChecks(passages, index)) continue;
    const left = wanted.filter((each) => !offered.has(each) && !SET_UP.has(purposeOf(each.command)));
    if (offered.size > 0 || !/\p{L}/u.test(passage.text.replace(SPAN, ""))) {
      for (const { command } of left) manualChecks.push({ text: `Run ${command}`, steps });
    } else if (left.length > 0 || isCheck(passage, passages[index + 1])) {
      manualChecks.push({ text: plain(passage.text), steps });
    }
  }
  return { commands: [...commands.values()], manualChecks: manualChecks.slice(0, MOST_MANUAL_CHECKS) };
}

/** A `Verify:` line at the margin is under the last heading, but is the whole plan's unless earlier headings have one too. */
function closingChecks(passages: readonly Passage[]): Set<Passage> {
  const isInList = (node?: Node): boolean => node !== undefined && (node.entry !== undefined || isInList(node.parent));
  const last = passages.findLast(({ steps }) => steps.length > 0)?.steps.at(-1);
  const atMargin = passages.filter(
    ({ checks, steps, node }) => checks === "given" && steps.length > 0 && !isInList(node),
  );
  if (atMargin.length === 0 || atMargin.some(({ steps }) => steps.at(-1) !== last)) return new Set();
  return new Set(passages.slice(passages.indexOf(atMargin[0] as Passage)).filter(({ checks }) => checks === "given"));
}

const isIn = (folder: string) => (word: string) => `${word.replace(/^\.\//, "")}/`.startsWith(`${folder}/`);

const saysFail = (words: string): boolean => FAILS.test(words) && !FAILURE_IS_BAD.test(words);

/** The plan says not to run it, or that it is meant to fail. */
function isUnwanted({ lead, outcome }: Candidate, { label, node }: Passage): boolean {
  if (DO_NOT.test(lead) || NOT_NEEDED.test(outcome) || saysFail(outcome)) return true;
  // "Run:" may stand under a title such as "See the test fail".
  const title = label === "Run" && node.parent ? (proseOf(node.parent) ?? "") : "";
  return !PASSES.test(outcome.slice(0, 30)) && (saysFail(lead) || saysFail(title));
}

/** The less that a command's own words say of it, the more the plan must. */
function isOffered({ command, lead, outcome }: Candidate, { checks, code, part, text, node }: Passage): boolean {
  if (checks === "manual" || BY_HAND.test(lead)) return false;
  const purpose = purposeOf(command);
  if (purpose === "manual" || purpose === "prepares") return false;
  // Among other words, `exit 1` is what the plan expects, and not what it runs.
  if (purpose === "idles") return checks === "given" && text.replace(/\.$/, "") === `\`${command}\``;
  if (purpose === "own" && KEEPS_RUNNING.test(`${lead} ${outcome}`)) return false;
  const isToRun = SAYS_RUN.test(lead) || OPENS_CLAUSE.test(lead);
  if (checks === "given" && (code || isToRun)) return true;

  const passes = PASSES.test(outcome) || (PASSES.test(lead) && !IS_SUBJECT.test(lead));
  if (checks === "given" || checks === "section") {
    if (purpose === "own") return passes;
    return purpose === "checks" || code !== undefined || isToRun || passes || FINDS_NOTHING.test(outcome);
  }
  if (purpose !== "checks") return false;
  if (passes && !code) return true;
  // A bare entry goes by the line that leads its list.
  const above = (node.parent && proseOf(node.parent)) ?? "";
  if (IS_SUBJECT.test(lead === "" && above.endsWith(":") && !code ? above : lead)) return false;
  return code !== undefined || checks === "tests" || (SAYS_RUN.test(lead) && (part === "work" || lead.trim() !== ""));
}

/** What the person must judge, if exit code 0 would not show that the command did what the plan wants. */
function expectationOf({ command, outcome }: Pick<Candidate, "command" | "outcome">): Partial<ScopeCommand> {
  const expects = outcome.replace(/^(?:[\s:,.—–→-]|Expected:)+|[,;]?(?: and| then)?$/g, "");
  const last = command.replace(/'[^']*'|"[^"]*"/g, "").replace(/^.*(?:&&|\|) /, "");
  const isSearch = /^(?:git )?(?:[ef]?grep|rg|ag) /.test(last) && !command.startsWith("!");
  if (EXITS_OTHERWISE.test(outcome) || (isSearch && FINDS_NOTHING.test(outcome))) return { expects };
  if (hidesFailure(command)) return { expects: expects || HIDDEN_FAILURE, expectsOutput: true };
  if (isSearch || !PRINTS.test(outcome) || PASSES.test(outcome) || purposeOf(command) === "checks") return {};
  return /error|usage/i.test(outcome) ? { expects } : { expects, expectsOutput: true };
}

/** A `Run:` line may give any part of the work, and a section on tests may list those to write. */
function listsChecks(passages: readonly Passage[], index: number): boolean {
  const { checks, code, text } = passages[index] as Passage;
  const { label = "" } = passages[code ? index - 1 : index] ?? {};
  return checks !== undefined && (checks !== "tests" || BY_HAND.test(text)) && !/^(?:expect|run$)/i.test(label);
}

/** Whether words among the checks are one, and not a title or a remark. */
function isCheck({ node, text }: Passage, next: Passage | undefined): boolean {
  if (node.content.kind === "heading" || next?.code !== undefined) return false;
  if (/[:：*]$/.test(text) && node.children.length > 0) return false;
  return (
    !/^\W*(?:do not |don.t |never |(?:none|n\/a)\W*$)/i.test(text) && !CHECKING_STEP.test(text.replace(/[*:.]/g, ""))
  );
}
