import { isDiscardOrOutput } from "../redirects.js";
import { READS, type Rules, WRITES } from "../rule.js";
import { READ_ONLY, unknown, writes } from "../verdict.js";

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
    check: ({ operands, text }) =>
      operands.every(({ value }) => isDiscardOrOutput(value)) ? READ_ONLY : writes(text, "writes to a file"),
  },
  dd: {
    custom: ({ args, text }) =>
      args.some(({ prefix }) => prefix.startsWith("of="))
        ? writes(text, "writes to a file")
        : args.every(({ prefix }) => /^(if|bs|count|skip|status)=/.test(prefix))
          ? READ_ONLY
          : unknown(text, "is not known to be read-only"),
  },
  "rm rmdir unlink shred trash": { base: "writes", reason: "deletes files" },
  "mkdir touch mktemp mkfifo mknod ln link cp install split csplit": { base: "writes", reason: "creates files" },
  "mv rename truncate fallocate sponge dos2unix unix2dos strip": { base: "writes", reason: "changes files" },
  "chmod chown chgrp chattr setfacl": { base: "writes", reason: "changes permissions" },
  "vi vim nvim nano emacs ed ex": { base: "writes", reason: "is an editor" },
  "patch rsync": { base: "writes", reason: "changes files" },
  "scp sftp": WRITES,
};
