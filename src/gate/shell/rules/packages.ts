import { READS, type Rule, type Rules, UNKNOWN, WRITES } from "../rule.js";
import { FORMATTER } from "./toolchains.js";
import { wrapper } from "./wrappers.js";

const INSTALLS: Rule = { base: "writes", reason: "changes installed packages or the project" };
const NODE_INSTALLS =
  "install i ci add remove rm uninstall un update up upgrade link unlink init create publish dedupe prune rebuild";

/** Runs a tool from a package: never read-only, but the tool may be a known writer. */
const RUNNER: Rule = wrapper({ base: "unknown", reason: "runs a package's program", flags: "-y --yes --no-install" });

/** Any of npm's settings can be an option, and some of them name a program to run or a folder to write in. */
const NODE_QUERY: Rule = {
  flags:
    "-g -a -l -p -r -s -D -P --global --all --long --json --parseable --recursive --silent --prod --production --dev --workspaces --link --package-lock-only",
  values: "-w --workspace --filter --pattern --depth --omit --include --audit-level --location",
};
const NODE_SETTINGS: Rule = { flags: "", subcommands: { "get list ls": NODE_QUERY, "set delete rm edit fix": WRITES } };
const NODE_AUDIT: Rule = { ...NODE_QUERY, writes: "--fix", subcommands: { signatures: NODE_QUERY, fix: INSTALLS } };

const PIP_QUERY: Rule = { writes: "--log --log-file --local-log", runs: "--python" };
const PIP: Rule = {
  flags: "-q --disable-pip-version-check",
  queries: "-V",
  subcommands: {
    "list show freeze check inspect tree help": PIP_QUERY,
    index: { flags: "", subcommands: { versions: PIP_QUERY } },
    "config cache": { flags: "", subcommands: { "list get dir info": PIP_QUERY, "set unset purge remove": WRITES } },
    "install uninstall download wheel sync": INSTALLS,
  },
};

/** Without one of `options`, the command brings the lock file up to date first. */
function unlessLocked(options: string, runs: string): Rule {
  return {
    base: "unknown",
    reason: `may rewrite the lock file without ${options.split(" ")[0]}`,
    reads: options,
    runs,
  };
}

/** A program whose listed subcommands read or install, whatever their arguments. */
function manager(reads: string, installs: string, query: Rule = READS): Rule {
  return { flags: "", queries: "-v -V", subcommands: { [reads]: query, [installs]: INSTALLS } };
}

const GO_QUERY: Rule = { singleDash: true, runs: "-toolexec -exec -mod -modfile -export -http", writes: "-w" };

export const PACKAGES: Rules = {
  npm: {
    flags: "-g -s --silent",
    values: "-w --workspace --prefix",
    queries: "-v",
    subcommands: {
      "ls list ll la view v info show explain why outdated search root prefix query whoami fund": NODE_QUERY,
      "config pkg": NODE_SETTINGS,
      audit: NODE_AUDIT,
      "run run-script": { flags: "--json", subcommands: { "*": UNKNOWN } },
      version: { flags: "--json", subcommands: { "*": WRITES } },
      "dist-tag": { flags: "", subcommands: { ls: NODE_QUERY, "add rm": WRITES } },
      exec: RUNNER,
      [NODE_INSTALLS]: INSTALLS,
    },
  },
  pnpm: {
    flags: "-r -w -s --recursive --silent",
    values: "-C -F --dir --filter",
    queries: "-v",
    subcommands: {
      "ls list ll view info why outdated root bin licenses": NODE_QUERY,
      config: NODE_SETTINGS,
      audit: NODE_AUDIT,
      "exec dlx": RUNNER,
      [NODE_INSTALLS]: INSTALLS,
    },
  },
  yarn: {
    flags: "-s --silent",
    values: "--cwd",
    queries: "-v",
    bare: "writes",
    subcommands: {
      "list info why outdated audit bin": NODE_QUERY,
      config: NODE_SETTINGS,
      workspaces: { flags: "", subcommands: { "list info": NODE_QUERY } },
      "exec dlx": RUNNER,
      [NODE_INSTALLS]: INSTALLS,
    },
  },
  bun: {
    flags: "",
    queries: "-v",
    subcommands: {
      pm: { flags: "", subcommands: { "ls bin": NODE_QUERY } },
      outdated: NODE_QUERY,
      [NODE_INSTALLS]: INSTALLS,
    },
  },
  "npx bunx uvx": RUNNER,
  pip: PIP,
  uv: {
    flags: "",
    queries: "-V",
    subcommands: {
      pip: PIP,
      tree: unlessLocked("--frozen --locked", "-p --python"),
      "python tool": manager("list dir find", "install uninstall upgrade pin"),
      run: RUNNER,
      "add remove sync lock init venv": INSTALLS,
    },
  },
  poetry: {
    flags: "",
    subcommands: {
      "show check": READS,
      env: manager("info list", "use remove"),
      run: RUNNER,
      "add remove install update lock init new": INSTALLS,
    },
  },
  cargo: {
    flags: "",
    queries: "-V --list",
    subcommands: {
      "version search locate-project read-manifest verify-project": { runs: "--config -Z" },
      tree: unlessLocked("--locked --frozen", "--config -Z"),
      metadata: unlessLocked("--locked --frozen --no-deps", "--config -Z"),
      fmt: FORMATTER,
      clippy: { base: "unknown", writes: "--fix" },
      "add remove install uninstall update new init fix publish clean": INSTALLS,
    },
  },
  go: {
    flags: "",
    subcommands: {
      "version list doc help": GO_QUERY,
      env: { singleDash: true, writes: "-w -u" },
      mod: { flags: "", subcommands: { "graph why verify": GO_QUERY, "tidy init vendor download": INSTALLS } },
      "get install generate fmt fix clean": INSTALLS,
    },
  },
  rustup: {
    flags: "",
    subcommands: {
      "show which": READS,
      "toolchain target component": manager("list", "add install remove"),
      "update install": INSTALLS,
    },
  },
  brew: {
    ...manager(
      "list ls info search deps uses outdated leaves config desc",
      "install uninstall reinstall upgrade update link unlink cleanup",
    ),
    queries: "-v --prefix --cellar --repository",
  },
  "apt apt-get": {
    ...manager("list show search policy depends rdepends", "install remove purge update upgrade autoremove", {
      runs: "-o -c --option --config-file",
    }),
    flags: "-y -q",
  },
  "apt-cache": manager("show search policy depends rdepends madison showpkg", "gencaches", {
    flags: "-n --names-only --installed",
  }),
  "dpkg-query": READS,
  dpkg: {
    base: "unknown",
    reads: "-l -L -s -S --list --listfiles --status --search --print-architecture --get-selections",
    flags: "",
    writes: "-i -r -P --install --remove --purge",
  },
  "dnf yum apk": manager("list info search", "install add remove del update upgrade", { flags: "--installed" }),
  "conda mamba micromamba": {
    flags: "",
    subcommands: {
      "list info search": READS,
      env: manager("list", "create remove update"),
      "install create remove update": INSTALLS,
    },
  },
  "gem pipx": manager("list info which contents", "install uninstall update upgrade"),
  // Even their queries run the project's Gemfile or plugins.
  "bundle composer": { flags: "", queries: "-v -V", subcommands: { "install update add require remove": INSTALLS } },
};
