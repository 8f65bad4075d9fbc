// What is known of programs and of the names of tasks. A name that is missing here only makes a check a manual one.
import { anyOf } from "./vocabulary.js";

const oneOf = (list: string): RegExp => new RegExp(`^${anyOf(list)}$`, "i");

/** Each of these words leads up to another command. `\S+` is the name of a container. */
export const WRAPPER = oneOf(
  String.raw`env time timeout nice xvfb-run cross-env dotenv c8 nyc npx bunx uvx (?:npm|pnpm|yarn|bundle|mise)_(?:exec|dlx)
  (?:uv|poetry|pipenv|pdm|hatch|pixi|rye|conda|coverage)_run (?:docker|podman)(?:[-_]compose)?_(?:exec|run)_\S+`,
);
export const INTERPRETER = oneOf(String.raw`(?:ba|z)?sh python[\d.]* node tsx ts-node ruby php perl lua Rscript`);

/** They test, lint or compile whatever they are given. */
export const CHECKER = oneOf(
  String.raw`pytest unittest compileall py.compile mypy (?:based)?pyright flake8 bandit (?:vue-)?tsc tsgo vitest jest mocha
  ava knip rspec rubocop standardrb brakeman phpunit phpstan phpcs psalm pest ctest bats busted typos codespell sphinx-build
  gofmt gcc g\+\+ cc clang(?:\+\+|-tidy)? rustc javac [\w-]*(?:lint|check)(?:-cli2?)?`,
);
/** They only read, unless the gate's rules find an option that writes. */
export const READER = oneOf(
  String.raw`[ef]?grep rg ag test \[ diff cmp ls cat head tail wc find stat file jq yq sort uniq cut tr awk sed xargs git
  which command sha256sum du`,
);
export const SETS_UP = oneOf("cd export mkdir tee cmake black isort prettier rustfmt taplo shfmt stylua");
export const IDLES = oneOf("echo printf seq true false exit sleep touch");

/** Each operand is a task of its own, as in `make lint test`. */
export const TAKES_TASKS = oneOf(
  "make just task rake mage ninja ant tox nox sbt lein mvnw? gradlew? turbo xcodebuild zig xtask run-many affected",
);
/** The first operand is a task, and the others say what it works on, as in `cargo test delete`. */
export const TAKES_VERB = oneOf(
  String.raw`npm pnpm yarn bun deno composer cargo go dotnet swift flutter dart mix rebar3 bazel(?:isk)? stack cabal dune meson nix
  uv poetry pip3? hatch bundle ruff ty biome manage\.py artisan rails ng nx next nuxi astro vite playwright prisma mkdocs mdbook
  gleam nimble lake forge buf nextest deny miri mise`,
);
export const NAMES_TASK = oneOf("(?:npm|pnpm|yarn|bun|deno|composer|nx|turbo|mise)_run deno_task");
export const RUNS_PROJECT = oneOf("(?:cargo|go|dotnet|swift)_run");
/** Checks that the rules for their program's other uses would miss. */
export const CHECKING_FORM = new RegExp(
  `^${anyOf(
    String.raw`docker(?:[-_]compose(?:_-f_\S+)?)?_(?:build|config) p?npm_t(?!_) (?:ba|z)?sh_-n node_(?:\S+_)*--(?:test|check) (?:php_-l|ruby_-c)
    (?:pre-commit|cypress|nextest)_run cmake_--build make_(?:all|docs|html)$ prettier_-c R_CMD_check hugo(?:_--(?:minify|gc))*$ nix_flake_check cargo_doc
    helm_(?:lint|template) (?:terraform|tofu)_(?:-\S+_)?(?:validate|fmt_.*-check)
    mvnw?(?:_-\S+|_clean)*_(?:install|package)(?:_-\S+)*$`,
  )}(?: |$)`,
);
export const PREPARING_FORM = new RegExp(
  `^${anyOf(
    String.raw`(?:npm|pnpm|yarn|bun|pip3?|poetry|bundle|composer)_(?:install|i|ci) uv_sync dotnet_restore go_mod_tidy gofmt_(?:\S+_)*-\w*w (?:flutter|dart)_pub_get
    (?:source|\.)_\S*(?:activate|env|nvm\.sh)`,
  )}(?: |$)`,
);

/** The words of a task's or a script's name. */
export const CHECKS = oneOf(
  `(?:run|unit|py|doc)?tests? specs? [a-z]*checks? [a-z]*lint verify validate types tsc mypy ruff build compile assemble vet
  clippy credo dialyzer detekt analy[sz]e audit e2e unit eunit integration ci cov(?:erage)? bench smoke py\\d*`,
);
export const PREPARES = oneOf("fmt format fix generate codegen gen makemigrations");
/** These spoil a name that would pass otherwise, as in `test:watch` and `build-and-ship.sh`. */
export const ACTS = oneOf(
  String.raw`deploy (?:un)?publish (?:pre)?release ship push commit tag bump upload submit send notify sync migrate seed backfill import
  update upgrade downgrade apply rollback revert restore reset init setup provision bootstrap (?:un)?install teardown down
  drop(?:db)? destroy delete del remove rm\w* unlink truncate prune purge wipe nuke flush clear erase \w*clean(?:up)? flash kill stop restart
  watch\w* serve runserver start launch up listen daemon open debug announce live and then`,
);
/** After a word such as `test`, these are more likely the feature that is tested, as in `test:upload`. */
export const FEATURES = oneOf("upload sync import submit send notify tag");
/** These say that a program keeps running, unless a word before them says that it is tested, as in `test:server`. */
export const SERVES = oneOf("dev server preview storybook studio worker bot ui repl console shell \\w+corn");
/** With no arguments, such a script or task starts the whole program. */
export const APPLICATION = oneOf("app api main index run web ios android demo docs develop prod(?:uction)? staging");

/** The word after such an option is neither a task nor a program. */
export const TAKES_VALUE = new RegExp(
  `^${anyOf(
    `--(?:filter|prefix|workspace|cwd|dir|directory|project|package|with|extra|group|python|profile|tests|env|env-file|import|require)
  -[CFfp] -[eux]+o -pl -(?:scheme|destination|project|workspace|configuration|sdk) workspace`,
  )}$`,
);
export const ONLY_CHECKS = /^--?(?:check(?:-only|-formatted)?|verify-no-changes|set-exit-if-changed)$/;
export const REWRITES = /^--(?:fix|write|apply|auto-?correct)$/;
export const ACTING_VARIABLE = /\b\w*(?:UPDATE|WATCH|BLESS)\w*=/;
export const ACTING_OPTION =
  /^--?(?:watch(?:All|-\w+)?|continuous|looponfail|hot|reload|ui|open|follow|serve|port|listen[\w-]*|interactive|inspect(?:-brk)?|pdb|push|publish|deploy|delete|prune|init|clean|accept|bless|(?:\w+-)?update(?:-?snapshots?)?)(?:=(?!false|0).*)?$/i;
/** Options and words that make only some programs wait, or rewrite what they compare with. */
export const ACTING_FORM = new RegExp(
  anyOf(
    String.raw`^(?:tail|pytest)_(?:.*_)?-n?\d*[fF]\b (?:^(?:(?:vue-)?tsc|mocha|vitest|ava)|_--)_(?:.*_)?-w\b (?:^(?:vi|je)\w*st|test|_--)_(?:.*_)?-u\b
    ^vitest_(?:watch|dev|init) ^gradlew?_(?:.*_)?-t\b ^sbt(?:$|_.*~) ^cmake_(?:--install|-E|--build_.*_(?:-t|--target)_(?!\S*test)) \baudit_fix ^playwright_.*--debug ^ng_test(?!.*--(?:no-watch|watch=false))
    ^docker_.*_-(?:d|it)_ ^php_-S _-p_\d{4}\b _/t: ^tee_(?:-a_)?(?!/tmp/|-a_)`,
  ),
);
/** Code in a command that deletes something, starts something, reaches out or is cut short. */
export const ACTING_CODE = new RegExp(
  anyOf(
    String.raw`\b(?:rm|unlink|remove|rename|delete|drop|truncate|commit|publish|listen|serve|createServer|setInterval)
    \b(?:exec(?:Sync|File)|child.process|spawn|system|subprocess|fetch|requests|urlopen) \.(?:run|start)\(\) \.\.\.\s*(?:$|[);]) …`,
  ),
  "i",
);
/** A variable has a `$` before it or an `=` after it, and `./...` is Go's. */
export const PLACEHOLDER =
  /<\p{L}[^<>]*>|(?<!\/)\.\.\.(?:["'\s]|$)|\/\.\.\.\/|…|path\/to\/|\b(?:your[-_]|YOUR_|Your[A-Z])|\b[xXN]{3,}\b|Xxx|(?<![$%])\{\{?[\w-]+\}|[\s=]\[[\w -]+\](?:\s|$)|(?<![$\w{])(?:REPLACE_\w+|(?:[A-Z]+_)?(?:NAME|FILE|PATH|ID|PACKAGE|MODULE))(?![\w=.])/u;
