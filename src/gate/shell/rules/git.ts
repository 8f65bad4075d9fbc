import { hasOption, isListed, optionValues, type ParsedCall, READS, type Rule, type Rules } from "../rule.js";
import { READ_ONLY, type ShellVerdict, unknown, writes } from "../verdict.js";

const CHANGES: Rule = { base: "writes", reason: "changes the repository" };

/** The options left out can name a program to run. */
const FETCH: Rule = {
  base: "fetches",
  flags: "-a -f -n -p -q -t -v --all --force --prune --quiet --verbose --tags --no-tags --unshallow --dry-run",
  values: "--depth --deepen --shallow-since --filter",
};

/** Commands that take git's revision and diff options. */
const HISTORY: Rule = {
  writes: "--output",
  runs: "--ext-diff",
  values: "-S -G -L --grep --author --committer --since --until --after --before --max-count --skip --date",
};

const LIST_FILTERS = "--contains --no-contains --merged --no-merged --points-at";
const LIST_STYLE = "-i --ignore-case --color --no-color --column --no-column --omit-empty";

const SUBCOMMANDS: Rules = {
  "log show diff whatchanged rev-list diff-tree diff-files diff-index range-diff": HISTORY,
  // Here -n takes no value, and -S and -L mean other things.
  "shortlog blame annotate": { writes: "--output", runs: "--ext-diff" },
  "status ls-files ls-tree rev-parse merge-base describe name-rev show-ref show-branch for-each-ref cherry": READS,
  "cat-file count-objects check-ignore check-attr check-ref-format check-mailmap var version patch-id": READS,
  grep: { runs: "-O --open-files-in-pager", values: "-e -f -A -B -C -m" },
  help: { runs: "-w -i --web --info" },
  fsck: { writes: "--lost-found" },
  "hash-object": { writes: "-w" },
  "ls-remote": { flags: "-h -t -q --heads --branches --tags --refs --symref --get-url --exit-code", values: "--sort" },
  "symbolic-ref": { flags: "-q --quiet --short", writes: "-d --delete", maxOperands: 1, reason: "moves a reference" },
  branch: {
    reads: `-l --list ${LIST_FILTERS}`,
    flags: `-a -r -v --all --remotes --verbose --show-current --abbrev --no-abbrev ${LIST_STYLE}`,
    values: "--sort --format",
    writes:
      "-d -D -m -M -c -C -f -u -t --delete --move --copy --force --set-upstream-to --unset-upstream --edit-description",
    maxOperands: 0,
    reason: "creates a branch",
  },
  tag: {
    reads: `-l -n --list ${LIST_FILTERS}`,
    flags: `-0 -1 -2 -3 -4 -5 -6 -7 -8 -9 ${LIST_STYLE}`,
    values: "--sort --format",
    writes: "-a -s -d -f -m -F -u --annotate --sign --delete --force --message",
    maxOperands: 0,
    reason: "creates a tag",
  },
  config: {
    flags:
      "-l -z --list --get --get-all --get-regexp --get-urlmatch --global --local --system --worktree --all --show-origin --show-scope --name-only --null --bool --int --path --includes",
    values: "-f --file --type --default",
    writes: "-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section",
    optionsFirst: true,
    check: judgeConfig,
  },
  remote: {
    flags: "-v --verbose",
    subcommands: {
      "show get-url": READS,
      "add remove rm rename set-url set-head set-branches prune": CHANGES,
      update: FETCH,
    },
  },
  stash: {
    bare: "writes",
    writes: "-u -m -p -k -a --include-untracked",
    flags: "",
    subcommands: { "list show": HISTORY, "*": CHANGES },
  },
  reflog: { ...HISTORY, check: judgeReflog },
  worktree: { flags: "", subcommands: { list: READS, "*": CHANGES } },
  submodule: { flags: "-q --quiet", subcommands: { "status summary": READS, "add init update deinit sync": CHANGES } },
  notes: { flags: "", subcommands: { "list show": READS, "*": CHANGES } },
  bisect: { flags: "", subcommands: { log: READS, "*": CHANGES } },
  "sparse-checkout": { flags: "", subcommands: { list: READS, "*": CHANGES } },
  lfs: { flags: "", subcommands: { "ls-files status env version": READS } },
  apply: {
    ...CHANGES,
    reads: "--check --stat --numstat --summary",
    flags: "-v -R --verbose --reverse",
    values: "-p",
    writes: "--apply",
  },
  clean: { ...CHANGES, reads: "-n --dry-run", flags: "-d -x -X -f", values: "-e --exclude" },
  archive: { flags: "-l --list", values: "--format --prefix", writes: "-o --output" },
  "format-patch": {
    ...HISTORY,
    ...CHANGES,
    reason: "writes patch files",
    reads: "--stdout",
    writes: "-o --output-directory",
    flags: "-1 -2 -3",
  },
  fetch: FETCH,
  "add mv prune push rm": { ...CHANGES, dry: "-n" },
  "am checkout cherry-pick clone commit filter-branch gc init maintenance merge pull": CHANGES,
  "read-tree rebase repack replace reset restore revert switch update-index update-ref checkout-index": CHANGES,
};

export const GIT: Rules = {
  git: {
    flags: "-P --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects",
    values: "-C -c --git-dir --work-tree",
    queries: "-v -h --exec-path",
    subcommands: SUBCOMMANDS,
    check: judgeSettings,
  },
};

/** Many settings name a program to run; these only shape output. */
const HARMLESS_SETTING =
  /^((color\.[\w.]+|core\.(quotepath|abbrev)|diff\.(renames|renamelimit|noprefix|algorithm|context)|log\.(date|decorate))=.*|(core\.pager|pager\.\w+)=(cat|false)?)$/i;

function judgeSettings(call: ParsedCall): ShellVerdict {
  const harmless = optionValues(call, "-c").every((setting) => HARMLESS_SETTING.test(setting ?? ""));
  return harmless ? READ_ONLY : unknown(call.text, "overrides a setting that could run a program");
}

function judgeConfig(call: ParsedCall): ShellVerdict {
  const [first, ...rest] = call.operands;
  if (!first || hasOption(call, "-l --list --get --get-all --get-regexp --get-urlmatch")) return READ_ONLY;
  if (isListed("get list", first.value)) return READ_ONLY;
  if (rest.length > 0 || first.value === "edit") return writes(call.text, "changes git's settings");
  return first.prefix.includes(".") && !first.splits ? READ_ONLY : unknown(call.text, "may change git's settings");
}

function judgeReflog({ operands, text }: ParsedCall): ShellVerdict {
  if (operands.some(({ value }) => isListed("expire delete drop write", value)))
    return writes(text, "changes the reflog");
  return operands.every(({ value }) => value !== undefined) ? READ_ONLY : unknown(text, "may change the reflog");
}
