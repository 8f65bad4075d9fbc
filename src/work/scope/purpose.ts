import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { judgeCommand } from "../../gate/judge/judge.js";
import { anyOf } from "./vocabulary.js";

/**
 * `checks` is a known way to test, lint or build. `looks` only reads, as `grep` does, and `prepares` sets a check up.
 * `never` serves, watches, publishes, commits, deletes, or cannot run as it is written. No list of those is complete,
 * so an `unknown` command is offered only where the plan vouches for it.
 */
export type Purpose = "never" | "unknown" | "checks" | "looks" | "prepares";

const WORST_FIRST: readonly Purpose[] = ["never", "unknown", "checks", "looks", "prepares"];
const oneOf = (list: string): RegExp => new RegExp(`^${anyOf(list)}$`, "i");

const TOOLS = `pytest unittest tox nox mypy pyright ruff flake8 pylint tsc vitest jest mocha eslint biome oxlint stylelint
  shellcheck rspec rubocop phpunit phpstan pest ctest nextest golangci staticcheck swiftlint xcodebuild ninja bats
  actionlint hadolint markdownlint yamllint credo dialyzer detekt ktlint typos govulncheck bandit knip tflint luacheck eunit`;
const CHECKS = oneOf(
  `${TOOLS} (?:run)?tests? specs? checks? lint verify validate typecheck types build compile(?:all)? assemble vet clippy
  analy[sz]e audit e2e unit integration ci coverage smoke bench docs?`,
);
const ACTS = oneOf(
  String.raw`deploy (?:un)?publish release ship push commit upload submit migrate seed backfill update upgrade downgrade apply rollback
  reset drop(?:db)? destroy delete remove rm rmdir rmtree rimraf prune purge wipe nuke flush (?:dist)?clean(?:up)? uninstall
  p?kill restart sudo ssh scp rsync open login watch\w* nodemon entr ptw bacon`,
);
const SERVES = oneOf(
  "dev serve server runserver start run preview storybook studio up http uvicorn gunicorn puma worker sidekiq",
);
/** Whatever these are told to do reaches a database, a cloud or the history. */
const REACHES_OUT = oneOf(
  "psql mysql sqlite3 mongosh redis-cli kubectl aws gcloud gsutil az gh glab hg svn jj heroku fly vercel netlify wrangler eas fastlane goreleaser ansible-playbook systemctl",
);
const PREPARES = oneOf("cd export source \\. echo sleep install sync fmt format fix generate codegen gen tidy restore");
/** Each operand of these is a target of its own. */
const BUILDERS = "make just task rake mvnw? gradlew? sbt turbo nx";
const TAKES_TARGETS = oneOf(String.raw`${BUILDERS} xtask \S+\.sh`);
/** These run what follows them, or only say where it runs. */
const RUNNERS = oneOf(
  String.raw`${BUILDERS} npx bunx uvx npm pnpm yarn bun deno uv poetry pipenv pdm hatch bundle composer cargo go dotnet swift
  flutter dart mix zig bazel cmake docker compose python[\d.]* node tsx ruby php bash sh env time timeout run exec`,
);
const TAKES_VALUE =
  /^(?:--(?:filter|prefix|workspace|cwd|dir|project|package|with|profile|features)|-[CFfp]|-pl|workspace)$/;
const ONLY_CHECKS = /^--?(?:check(?:-\w+)?|test|noEmit|dry-run|verify-no-changes|set-exit-if-changed|build)$/;
const NEVER_WITH =
  /^--(?:watch(?:All)?(?:=true)?|continuous|looponfail|hot|reload|ui|follow|serve|port|interactive|inspect(?:-brk)?|push|update-?[sS]napshots?)$/;
/** A short option means that only to some programs. */
const NEVER_AS = [
  /^(?:tail|journalctl|pytest|.*\blogs)\b.* -[fF]/,
  /(?:\b(?:tsc|mocha|rollup|sass|webpack|vitest)| --) (?:.* )?-[wu]\b/,
  /gradlew? (?:.* )?-t\b|^sbt ["']?~|playwright .*--debug/,
  /^docker run .*-(?:[pd]|it) |^php -S|^helm (?!lint|template)|^(?:ba)?sh$|\b(?:vite|rails s|jekyll s)$/,
];
/** The project's own program, with no arguments that would give it a job that ends. */
const STARTS_APP =
  /\b(?:cargo|dotnet|flutter|swift|make|just|flask|streamlit) run\b(?!.* -- )|\bgo run \S+$|\b(?:app|main|index)(?:\.(?:py|[jt]s))?$/;
const PLACEHOLDER =
  /<\p{L}[^<>]*>|(?<!\/)\.\.\.(?:\s|$)|\/\.\.\.\/|…|path\/to\/|\b(?:your[-_]|YOUR_|Your[A-Z])|\b[xX]{3,}\b|Xxx|(?<![$%])\{\{?[\w-]+\}|\s\[[\w -]+\](?:\s|$)/u;
/** A variable has a `$` before it or an `=` after it. */
const PLACEHOLDER_IN_CAPITALS = /(?<![$\w{])(?:REPLACE_\w+|(?:[A-Z]+_)?(?:NAME|FILE|PATH|ID))(?![\w=.])/;

export function purposeOf(command: string): Purpose {
  if (command.length > 2000) return "never";
  const script = parse(command);
  if (script.errors?.length) return "never";
  const purposes: Purpose[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "While" || (node.type === "Statement" && node.background)) purposes.push("never");
    if (node.type === "Command") purposes.push(purposeOfOne(node, command.slice(node.pos, node.end)));
    forEachChild(node, visit);
  };
  visit(script);
  // What a search looks for, or a program in quotes, may have any sign in it.
  const purpose = worstOf(purposes) ?? "never";
  const unquoted = command.replace(purpose === "looks" ? /'[^']*'|"[^"]*"/g : /'[^'<]*'|"[^"<]*"/g, "");
  return PLACEHOLDER.test(unquoted) || (purpose !== "looks" && PLACEHOLDER_IN_CAPITALS.test(unquoted))
    ? "never"
    : purpose;
}

const worstOf = (purposes: readonly (Purpose | undefined)[]): Purpose | undefined =>
  WORST_FIRST.find((purpose) => purposes.includes(purpose));

const programOf = (command: string): string => command.replace(/^(?:\(|! |\w+=\S* )+/, "").split(" ", 1)[0] ?? "";
const IS_TOOL = oneOf(`make ${TOOLS}`);

/** Whether the first word is surely a program, and not the name of a function or a word of prose. */
export function startsWithProgram(command: string): boolean {
  const first = programOf(command);
  if (/^\.{1,2}\/|(?:^|\/)(?:bin|scripts)\/\S+(?:\.sh|(?<!\.\w+))$/.test(first)) return true;
  return command.includes(" ") ? /^(?:[a-z][\w./-]*|R|Rscript)$/.test(first) : IS_TOOL.test(first);
}

/** Whether it is a developer's tool or a script, and not the program that the plan builds or a line of prose. */
export function startsWithTool(command: string): boolean {
  const first = programOf(command);
  return first === "cd" || first.includes("/") || RUNNERS.test(first) || IS_TOOL.test(first.replace(/-lint$/, ""));
}

function purposeOfOne({ name, args }: Command, text: string): Purpose {
  if (!name) return "prepares";
  const words = [name, ...args].map((word) => (word.type === "Word" ? word.value : word.text));
  if (words.some((word) => NEVER_WITH.test(word)) || NEVER_AS.some((form) => form.test(text))) return "never";
  if (
    /^(?:docker(?:[ -]compose(?: -f \S+)?)? (?:build|config)|(?:ba)?sh -n|node --check|gofmt -[ld]|pre-commit run)\b/.test(
      text,
    )
  )
    return "checks";
  const { kind } = judgeCommand(text);
  if (kind === "read-only") return PREPARES.test(name.value) ? "prepares" : "looks";

  const operands = words
    .filter(
      (word, at) =>
        !/^-|^\w+=|^\d+s?$/.test(word) && ![word, words[at - 1]].some((each) => TAKES_VALUE.test(each ?? "")),
    )
    .map((word) => word.slice(word.lastIndexOf("/") + 1));
  const named = operands.filter((word) => !RUNNERS.test(word));
  if (REACHES_OUT.test(named[0] ?? "") || named.includes("watch")) return "never";
  // What follows a test runner, as in `cargo test delete`, only selects tests.
  const hasTargets = operands.slice(0, 2).some((word) => TAKES_TARGETS.test(word));
  const said = named.filter((word) => !hasTargets || word !== "clean" || named.length === 1).map(purposeOfWord);
  const purpose = hasTargets ? worstOf(said) : said.slice(0, 3).find(Boolean);
  if (purpose === "never") return purpose;
  if (
    (words.some((word) => ONLY_CHECKS.test(word)) || / --(?:help|version)$/.test(text)) &&
    !/^(?:git|mv|cp)$/.test(name.value)
  )
    return "checks";
  // To another program, "sync" or "restore" may mean anything.
  const mayPrepare = startsWithTool(text) || /^(?:pip3?|export|source|\.) /.test(text);
  if (kind === "writes" || purpose === "prepares") return purpose && mayPrepare ? "prepares" : "never";
  // In `del /q build`, the word is only an argument of a program that these rules do not know.
  if (purpose) return startsWithTool(text) || said[0] || said[1] ? purpose : "unknown";
  if (STARTS_APP.test(text)) return "never";
  return (hasTargets && named.length === 0) || /^(?:\w*sh |\.\/)tests?\//.test(text) ? "checks" : "unknown";
}

/** A script is named by several words: `docs:serve` never ends, `test:server` does, and `lint:fix` is no check. */
function purposeOfWord(word: string): Purpose | undefined {
  // To a build, "release" is only a variant.
  const parts = word.replace(/(?<=[a-z])Release/, "").split(/[^a-zA-Z\d]|(?<=[a-z])(?=[A-Z])/);
  const has = (form: RegExp): boolean => parts.some((part) => form.test(part));
  if (/^test_.*\.py$|[._](?:test|spec)\.(?!sh)\w+$/.test(word)) return "checks";
  if (has(ACTS) || (/[:-](?:dev|serve|start|preview|ui|up)$/.test(word) && !/^build/.test(word))) return "never";
  if (has(PREPARES) && !has(/^check$/i)) return "prepares";
  if (has(CHECKS)) return "checks";
  // `run-all` and `run.sh` may do anything, unlike `bootRun` and `spring-boot:run`.
  return has(SERVES) && !/^run\b(?!:)/.test(word) ? "never" : undefined;
}
