import {
  type Call,
  hasOption,
  optionValues,
  optionWords,
  type ParsedCall,
  READS,
  type Rules,
  WRITES,
} from "../rule.js";
import { READ_ONLY, type ShellVerdict, unknown, writes } from "../verdict.js";
import { literal } from "../words.js";

export const ARCHIVES: Rules = {
  "zcat gzcat bzcat xzcat zgrep zipinfo": READS,
  "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd": {
    reads: "-c -l -t --stdout --to-stdout --list --test",
    flags: "-d -k -q -v -f -n -1 -6 -9 --decompress --keep --best --fast",
    maxOperands: 0,
    reason: "replaces files",
  },
  unzip: {
    base: "writes",
    reason: "extracts files",
    reads: "-l -p -t -v -Z",
    flags: "-q -1",
    optionsFirst: true,
    check: judgeUnzip,
  },
  "tar gtar bsdtar": {
    flags: "-t -x -O -v -z -j -J -a --list --extract --to-stdout --verbose --gzip --bzip2 --xz --zstd --wildcards",
    values: "-f -C --file --exclude --strip-components",
    writes: "-c -r -u -A --create --append --update --delete",
    check: judgeTar,
  },
  "7z 7za 7zz": { flags: "", subcommands: { "l t": READS, "a d e u x": WRITES } },
  jar: { custom: judgeJar },
  zip: WRITES,
};

/** A later option such as `-T` or `-d` is still honoured after the archive's name. */
function judgeUnzip({ operands, text }: ParsedCall): ShellVerdict {
  const plain = operands.every(({ shape }) => shape !== "any");
  return plain ? READ_ONLY : unknown(text, "has options after the archive");
}

function judgeTar(call: ParsedCall): ShellVerdict {
  const [first, ...rest] = call.args;
  if (first && !first.prefix.startsWith("-")) {
    // In the old style, `tar tzf x`, each letter takes its value from a later word.
    if (!/^[a-zA-Z]+$/.test(first.value ?? "")) return unknown(call.text, "is not known to be read-only");
    const letters = [...first.prefix].sort((a, b) => Number(a === "f") - Number(b === "f")).join("");
    return call.run([literal("tar"), literal(`-${letters.replaceAll("C", "?")}`), ...rest]);
  }
  if (hasOption(call, "-x --extract") && !hasOption(call, "-O --to-stdout")) {
    const folders = optionWords(call, "-C") ?? [literal(".")];
    return call.scratch.judgeWrite(folders, call.text) ?? writes(call.text, "extracts files");
  }
  const remote = optionValues(call, "-f --file").some((name) => name?.includes(":"));
  return remote ? unknown(call.text, "reaches an archive on another machine") : READ_ONLY;
}

function judgeJar({ args, text }: Call): ShellVerdict {
  const lists = args.length === 2 && /^-?tv?f$/.test(args[0]?.value ?? "") && args[1]?.shape !== "any";
  return lists ? READ_ONLY : unknown(text, "is not known to be read-only");
}
