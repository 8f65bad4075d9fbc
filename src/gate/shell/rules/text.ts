import { awkEffect } from "../awk-program.js";
import { hasOption, optionValues, type ParsedCall, READS, type Rules } from "../rule.js";
import { type ScriptEffect, sedEffect } from "../sed-script.js";
import { READ_ONLY, type ShellVerdict, unknown, writes } from "../verdict.js";

export const TEXT: Rules = {
  "cat tac head tail wc nl cut paste join comm tr rev fold fmt pr expand unexpand column colrm tsort look": READS,
  "grep egrep fgrep cmp diff od hexdump strings seq expr factor numfmt yes bc cal jq": READS,
  rg: {
    runs: "--pre --hostname-bin",
    values:
      "-A -B -C -d -E -e -f -g -j -M -m -r -T -t --after-context --before-context --color --colors --context --context-separator --dfa-size-limit --encoding --engine --field-context-separator --field-match-separator --file --generate --glob --hyperlink-format --iglob --ignore-file --max-columns --max-count --max-depth --max-filesize --path-separator --pre-glob --regex-size-limit --regexp --replace --sort --sortr --threads --type --type-add --type-clear --type-not",
  },
  "ag ack": { runs: "--pager --ackrc --output" },
  "bat batcat": {
    flags: "-p -n -A -P --plain --number --show-all --no-pager --paging --style --color",
    values: "-r -l -H --line-range --language --highlight-line",
    check: ({ operands, text }) => (operands[0]?.value === "cache" ? writes(text, "changes bat's cache") : READ_ONLY),
  },
  "less more": {
    flags: "-N -R -S -F -X -r -i",
    check: ({ operands, text }) =>
      operands.some(({ prefix }) => prefix.startsWith("+")) ? unknown(text, "gives the pager a command") : READ_ONLY,
  },
  sort: {
    writes: "-o --output",
    runs: "--compress-program",
    values: "-k -t -S -T --key --field-separator --buffer-size --temporary-directory",
  },
  uniq: { maxOperands: 1, flags: "-c -d -D -u -i -z --count --repeated --unique --ignore-case", values: "-f -s -w" },
  xxd: { maxOperands: 1, flags: "-a -b -C -d -e -E -i -p -r -u", values: "-c -g -l -o -s" },
  "shuf base64 base32": { writes: "-o --output" },
  iconv: { writes: "-o --output", values: "-f -t" },
  xmllint: { flags: "--format --noout --html --noblanks --nonet", values: "--xpath", writes: "-o --output" },
  yq: {
    writes: "-i --inplace --in-place -s --split-exp --split-exp-file",
    runs: "--security-enable-system-operator",
    values: "-o -p -I --output-format --input-format",
  },
  "sed gsed": {
    flags: "-n -E -r -s -u -z --quiet --silent --regexp-extended --separate --unbuffered --null-data --posix --sandbox",
    values: "-e --expression",
    writes: "-i -I --in-place",
    targets: (call) => call.operands.slice(hasOption(call, "-e --expression") ? 0 : 1),
    check: judgeSed,
  },
  "awk gawk mawk nawk": {
    flags: "--posix --csv",
    values: "-F -v -i -f --field-separator --assign",
    runs: "-i -f",
    optionsFirst: true,
    check: judgeAwk,
  },
};

function judgeSed(call: ParsedCall): ShellVerdict {
  const expressions = optionValues(call, "-e --expression");
  // With a script file, which is already unknown, the first operand is not a script.
  if (call.options.some(({ name }) => name === "-f" || name === "--file")) return READ_ONLY;
  // BSD sed stops reading options at the first operand, which is then the script even if -e follows.
  const [first] = call.operands;
  const firstIsScript =
    first && !call.args.slice(0, call.args.indexOf(first)).some(({ prefix }) => /^-\w*e|^--exp/.test(prefix));
  const scripts = firstIsScript ? [first.value, ...expressions] : expressions;
  return judgeScript(call.text, scripts.includes(undefined) ? undefined : sedEffect(scripts.join("\n")));
}

function judgeAwk(call: ParsedCall): ShellVerdict {
  if (optionValues(call, "-i").includes("inplace")) return writes(call.text, "edits files in place");
  const program = call.operands[0]?.value;
  return judgeScript(call.text, program === undefined ? undefined : awkEffect(program));
}

function judgeScript(part: string, effect: ScriptEffect | undefined): ShellVerdict {
  if (effect === undefined) return unknown(part, "has a script that is not known until it runs");
  if (effect === "writes") return writes(part, "has a script that writes to a file");
  return effect === "reads" ? READ_ONLY : unknown(part, "has a script that may run a command");
}
