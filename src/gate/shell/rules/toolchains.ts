import { type Call, type Rule, type Rules, UNKNOWN } from "../rule.js";
import { READ_ONLY, type ShellVerdict, unknown, worst, writes } from "../verdict.js";

/** These load the project's own configuration or plugins, so even their checking forms are unknown. */
const CHECKER: Rule = { base: "unknown", writes: "--fix --write --init", queries: "-v -V" };
export const FORMATTER: Rule = { custom: judgeFormatter };

// Each program here answers `--version` and `--help`; that alone is a reason to list one.
export const TOOLCHAINS: Rules = {
  node: { base: "unknown", reason: "runs code", queries: "-v" },
  "deno php lua tsx ts-node": { base: "unknown", reason: "runs code", queries: "-v -V" },
  "perl ruby": {
    base: "unknown",
    reason: "runs code",
    queries: "-v",
    writes: "-i",
    values: "-e -E -M -m -I -r -F",
    optionsFirst: true,
  },
  python: { queries: "-V", custom: judgePython },
  "java javac kotlin scala ffmpeg ffprobe": { base: "unknown", queries: "-version" },
  "gcc g++ cc c++ clang clang++ ld rustc swift": { base: "unknown", queries: "-v -V -vV -dumpversion -dumpmachine" },
  "zig terraform helm openssl": { base: "unknown", queries: "version" },
  dotnet: { base: "unknown", queries: "--info --list-sdks --list-runtimes" },
  "make cmake ninja mvn gradle bazel just corepack nvm pyenv psql mysql sqlite3 redis-cli protoc shellcheck": UNKNOWN,
  "pytest mypy pyright flake8 pylint vite esbuild webpack turbo playwright mocha pi bwrap aws": UNKNOWN,
  "vitest jest": { base: "unknown", writes: "-u --updateSnapshot" },
  "tsc eslint stylelint biome oxlint golangci-lint": CHECKER,
  prettier: { ...CHECKER, writes: "-w --write" },
  ruff: { flags: "", subcommands: { check: CHECKER, format: FORMATTER, "version rule": {} } },
  "black isort rustfmt": FORMATTER,
  gofmt: { singleDash: true, flags: "-l -d -s -e", writes: "-w" },
  "clang-format": { base: "unknown", writes: "-i", singleDash: true },
  "pkg-config": { flags: "--modversion --cflags --libs --exists --list-all --variable" },
};

function judgeFormatter({ args, text }: Call): ShellVerdict {
  const checks = args.some(({ prefix }) => /^--(check|check-only|diff)$/.test(prefix));
  return checks ? unknown(text, "runs a formatter") : writes(text, "reformats files");
}

function judgePython({ args: [option, ...command], text, run }: Call): ShellVerdict {
  const runsCode = unknown(text, "runs code");
  if (option?.value !== "-m") return runsCode;
  const [module, ...rest] = command;
  if (module?.value === "pip") return run(command);
  if (module?.value === "venv") return writes(text, "creates files");
  if (module?.value !== "json.tool") return worst([runsCode, run(command)]);
  // A second operand is a file to write.
  return rest.length <= 1 && !rest[0]?.splits ? READ_ONLY : runsCode;
}
