import { isDiscardOrOutput } from "../redirects.js";
import { hasOption, optionWords, type ParsedCall, READS, type Rule, type Rules, WRITES } from "../rule.js";
import { READ_ONLY, unknown, writes } from "../verdict.js";
import { type Arg, literal, TMPDIR } from "../words.js";

const CREATES: Rule = { base: "writes", reason: "creates files" };
const CHANGES: Rule = { base: "writes", reason: "changes files" };
const everyOperand = ({ operands }: ParsedCall): readonly Arg[] => operands;
const INTO = "-t --target-directory";

export const FILES: Rules = {
  "ls dir vdir eza exa lsd stat du df readlink realpath basename dirname namei lsattr getfacl": READS,
  "cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum": READS,
  "readelf size otool tokei": READS,
  "nm objdump": { runs: "--plugin" },
  file: { writes: "-C --compile", values: "-m -f -F -e" },
  // No values are listed: in a bundle, tree takes each from a later word, so `-Lo` holds two options.
  tree: { writes: "-o -R" },
  cloc: {
    flags: "--by-file --by-file-by-lang --json --yaml --csv --md --quiet --git --vcs --hide-rate",
    values: "--exclude-dir --exclude-ext --exclude-lang --include-ext --include-lang",
    check: ({ options, text }) =>
      options.some(({ name, value }) => name === "--vcs" && value?.value !== "git")
        ? unknown(text, "runs another program")
        : READ_ONLY,
  },
  tee: {
    check: ({ operands, text, scratch }) => {
      const files = operands.filter(({ value }) => !isDiscardOrOutput(value));
      return files.length === 0 ? READ_ONLY : (scratch.judgeWrite(files, text) ?? writes(text, "writes to a file"));
    },
  },
  dd: {
    custom: ({ args, text }) =>
      args.some(({ prefix }) => prefix.startsWith("of="))
        ? writes(text, "writes to a file")
        : args.every(({ prefix }) => /^(if|bs|count|skip|status)=/.test(prefix))
          ? READ_ONLY
          : unknown(text, "is not known to be read-only"),
  },
  "rm rmdir unlink shred trash": { base: "writes", reason: "deletes files", targets: everyOperand },
  "mkdir touch mkfifo": { ...CREATES, values: "-m -d -r -t", targets: everyOperand },
  mktemp: { ...CREATES, values: "-p", targets: mktempFolder },
  "cp ln": { ...CREATES, values: INTO, targets: (call) => optionWords(call, INTO) ?? call.operands.slice(1).slice(-1) },
  "mknod link install split csplit": CREATES,
  mv: { ...CHANGES, values: INTO, targets: (call) => [...call.operands, ...(optionWords(call, INTO) ?? [])] },
  truncate: { ...CHANGES, values: "-s -r", targets: everyOperand },
  "rename fallocate sponge dos2unix unix2dos strip": CHANGES,
  chmod: { base: "writes", reason: "changes permissions", targets: ({ operands }) => operands.slice(1) },
  "chown chgrp chattr setfacl": { base: "writes", reason: "changes permissions" },
  "vi vim nvim nano emacs ed ex": { base: "writes", reason: "is an editor" },
  patch: CHANGES,
  rsync: { ...CHANGES, dry: "-n" },
  "scp sftp": WRITES,
};

/** A template is a path of its own, unless an option says which folder it is in. */
function mktempFolder(call: ParsedCall): readonly (Arg | undefined)[] {
  const folders = optionWords(call, "-p --tmpdir") ?? (hasOption(call, "-t") ? [] : call.operands);
  return [folders.at(-1) ?? literal(TMPDIR)];
}
