import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { judgeCommand } from "../../gate/judge/judge.js";
import { anyOf } from "./vocabulary.js";

/**
 * `checks` is a known way to test, lint or build. `looks` only reads, as `grep` does. `prepares` sets a check up, and
 * `runs` is any other program. `never` serves, watches, publishes, commits, deletes, or cannot run as it is written.
 */
export type Purpose = "never" | "checks" | "runs" | "looks" | "prepares";

const STRONGEST_FIRST: readonly Purpose[] = ["never", "checks", "runs", "looks", "prepares"];
const oneOf = (list: string): RegExp => new RegExp(`^${anyOf(list)}$`, "i");

const CHECKS = oneOf(
  `tests? specs? checks? lint verify validate typecheck types tsc build compile vet clippy analy[sz]e e2e ci coverage smoke assemble\\w*
  pytest unittest tox nox mypy pyright ruff flake8 pylint vitest jest mocha eslint biome oxlint stylelint shellcheck rspec rubocop
  phpunit phpstan pest ctest nextest golangci staticcheck swiftlint xcodebuild bats actionlint hadolint markdownlint yamllint`,
);
const ACTS = oneOf(
  `deploy publish release ship push commit upload migrate seed reset drop(?:db)? upgrade downgrade destroy delete rm rmdir prune purge clean apply rollback kill pkill
  watch\\w* nodemon sudo ssh scp rsync open xdg login restart
  psql mysql mongosh redis kubectl aws gcloud az gh heroku fly vercel netlify wrangler systemctl`,
);
const SERVES = oneOf("dev serve server runserver start preview storybook up uvicorn gunicorn http studio");
const PREPARES = oneOf("cd export source \\. echo sleep install sync fmt format fix generate codegen gen tidy restore");
/** These run what follows them, or only say where it runs. */
const RUNNERS = oneOf(
  `npx bunx uvx npm pnpm yarn bun deno uv poetry pipenv pdm hatch bundle composer cargo go dotnet swift flutter dart mix zig nx turbo
  make just task rake mvnw? gradlew? sbt bazel cmake docker compose python[\\d.]* node tsx ruby php bash sh env time timeout run exec`,
);
/** Each operand of these is a target of its own. */
const TAKES_TARGETS = oneOf("make just rake mvnw? gradlew?");
const TAKES_VALUE = /^(?:--(?:filter|prefix|workspace|cwd|dir|project|package|with|profile)|-[CFfpw]|-pl|workspace)$/;
const NEVER_ENDS = /^--(?:watch(?:All)?(?:=true)?|ui|follow|serve|interactive|reload|looponfail|push)$/;
const STARTS_APP =
  /(?:\b(?:cargo|go|dotnet|flutter|swift|make|just) run(?: \.)?|\b(?:vite|rails s|(?:node|python3?|tsx) \S*(?:app|main|index)\.(?:py|[jt]s)))$|\b(?:flask|streamlit) run\b|^docker run .*-[pd] /;
const PLACEHOLDER =
  /<[\p{L}][^<>]*>|(?:^|[\s=])(?:\.\.\.|…)(?:\s|$)|path\/to\/|\byour[-_]|\bYOUR_|(?<![$%])\{\{?[a-z_-]+\}|\s\[[a-z -]+\](?:\s|$)|\b[xX]{3,}\b/u;

export function purposeOf(command: string): Purpose {
  if (command.length > 2000 || PLACEHOLDER.test(command.replace(/'[^']*'|"[^"<]*<[^>]*"/g, ""))) return "never";
  const script = parse(command);
  if (script.errors?.length) return "never";
  const purposes: Purpose[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Statement" && node.background) purposes.push("never");
    if (node.type === "Command") purposes.push(purposeOfOne(node, command.slice(node.pos, node.end)));
    forEachChild(node, visit);
  };
  visit(script);
  return STRONGEST_FIRST.find((purpose) => purposes.includes(purpose)) ?? "never";
}

/** Whether the first word is surely a program, and not the name of a function or a word of prose. */
export function startsWithProgram(command: string): boolean {
  const [first = ""] = command.replace(/^(?:! |\w+=\S* )+/, "").split(" ");
  if (/^\.{1,2}\/|^(?:bin|scripts)\/\S+(?:\.sh|(?<!\.\w+))$/.test(first)) return true;
  if (!command.includes(" "))
    return /^(?:make|pytest|tox|tsc|mypy|jest|vitest|rspec|phpunit|ctest|rubocop|pyright)$/.test(first);
  return RUNNERS.test(first) || /^[a-z][\w./-]*$/.test(first);
}

function purposeOfOne({ name, args }: Command, text: string): Purpose {
  if (!name) return "prepares";
  const words = [name, ...args].map((word) => (word.type === "Word" ? word.value : word.text));
  if (words.some((word) => NEVER_ENDS.test(word)) || /^(?:tail .*-[fF]|(?:npx )?tsc .*-w)\b/.test(text)) return "never";
  if (STARTS_APP.test(text)) return "never";
  if (/^(?:docker (?:compose )?build|(?:ba)?sh -n)\b/.test(text)) return "checks";
  if (name.value === "pre-commit") return words[1] === "run" ? "checks" : "never";
  const { kind } = judgeCommand(text);
  if (kind === "read-only") return PREPARES.test(name.value) ? "prepares" : "looks";

  const operands = words.filter(
    (word, at) => !/^-|=|^\d+s?$/.test(word) && !TAKES_VALUE.test(word) && !TAKES_VALUE.test(words[at - 1] ?? ""),
  );
  const named = operands.map((word) => word.slice(word.lastIndexOf("/") + 1)).filter((word) => !RUNNERS.test(word));
  const hasTargets = TAKES_TARGETS.test(name.value.replace(/^.*\//, ""));
  const said = (
    hasTargets ? named.filter((word) => word !== "clean" || named.length === 1) : named.slice(0, 3)
  ).flatMap((word) => purposeOfWord(word) ?? []);
  const purpose = hasTargets ? STRONGEST_FIRST.find((each) => said.includes(each)) : said[0];
  if (kind === "writes")
    return purpose === "prepares" || (purpose === "checks" && !/^(?:git|gh|mv|cp)$/.test(name.value))
      ? "prepares"
      : "never";
  if (purpose === "never") return purpose;
  if (words.some((word) => /^--?(?:check|test|noEmit|dry-run|verify-no-changes)$/.test(word))) return "checks";
  return purpose ?? (hasTargets && named.length === 0 ? "checks" : "runs");
}

/** A script is named by several words: `test:watch` never ends, `test:server` does, and `lint:fix` is no check. */
function purposeOfWord(word: string): Purpose | undefined {
  const parts = word.split(/[:_.-]|(?<=[a-z])(?=[A-Z])/).filter(Boolean);
  const has = (form: RegExp): boolean => parts.some((part) => form.test(part));
  const isTestFile = /\.\w+$/.test(word) && parts.some((part) => /^(?:tests?|spec|check|verify)$/.test(part));
  if (has(ACTS) && !isTestFile) return "never";
  if (has(PREPARES) && !parts.includes("check") && !isTestFile) return "prepares";
  if (has(CHECKS)) return "checks";
  return has(SERVES) ? "never" : undefined;
}
