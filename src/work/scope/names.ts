import { mentionsIn } from "../../text/references/mentions.js";
import type { Certainty } from "../../text/references/paths.js";

/** Something in a passage that may name a file, a folder, a set of files or a symbol. */
export interface Name {
  readonly path: string;
  /** What to look up in the workspace. For a pattern, that is its first folder. */
  readonly name: string;
  readonly certainty: Certainty | "pattern";
  /** Where it starts and ends in the text, with its markup. */
  readonly from: number;
  readonly to: number;
}

const SPAN = /(?<!`)(`{1,3})([^`]{1,500})\1/g;
const GLOB_IN_PROSE = /(?<![\w*/.{-])[\w.-]+\/[\w./-]*(?:\*|\{[\w.,-]+\})[\w./*{},-]*(?<![.,])/g;
/**
 * Such as `VERSION`, `Pipfile`, `go.work` and `SearchPanel`, which count only if the workspace or the work has them.
 * Any other word in capitals is emphasis, as in "NEVER edit".
 */
const WORD_IN_PROSE =
  /(?<![\w./-])(?:README|CHANGELOG|VERSION|NOTICE|AUTHORS|OWNERS|MANIFEST|WORKSPACE|CONTRIBUTING|[A-Z][a-z]+file|[A-Za-z][a-z]+(?:[A-Z][a-z\d]+)+|\.?[\w-]+\.[a-z]{2,})(?![\w/-]|\.\w)/g;
/** As in `src/main/.../Order.java`. */
const ELIDED = /(?<=^|\/)(?:\.{3}|…)(?=\/)/;
const WINDOWS_PATH = /(?<=`|\]\()(?:[A-Za-z]:(?:[\\/][\w.*-]+)+|[\w.-]+(?:\\[\w.*-]+)+(?<=\.\w+))(?=[`)])/g;
const WEB_LINK = /(?:\[[^[\]]{0,200}\]\()?\b[a-z]{2,12}:\/\/\S+/g;
const MOST_ALTERNATIVES = 64;

/** The names in inline Markdown, in order. The arguments of a command are none. */
export function namesIn(source: string): Name[] {
  // The length stays, and with it every position.
  const text = source.replace(WINDOWS_PATH, (path) => path.replace(/^(\w):/, "/$1").replaceAll("\\", "/"));
  const names: Name[] = [];
  const isTaken = new Uint8Array(text.length);
  const take = (from: number, to: number, found: readonly Omit<Name, "from" | "to">[]): void => {
    if (isTaken[from] || isTaken[to - 1]) return;
    isTaken.fill(1, from, to);
    names.push(...found.map(({ path, name, certainty }) => ({ path, name, certainty, from, to })));
  };
  for (const { 0: glob, index } of text.matchAll(GLOB_IN_PROSE)) {
    const bare = glob.replace(/(?<=\w)\*\*$/, "");
    if (/[*{]/.test(bare) && text[index - 1] !== "`" && text[index + glob.length] !== "`")
      take(index, index + bare.length, spelledOut(bare));
  }
  for (const mention of mentionsIn(text)) {
    const written = text.slice(mention.from, mention.to).replace(/^`+ ?(?:\.\/)?/, "");
    const isArgument = text[mention.from] === "`" && !written.startsWith(mention.path) && !written.startsWith("[");
    if (!isArgument) take(mention.from, mention.to, ELIDED.test(mention.path) ? spelledOut(mention.path) : [mention]);
  }
  for (const { 0: span, 2: code = "", index } of text.matchAll(SPAN))
    take(index, index + span.length, spelledOut(code.trim()));
  for (const { 0: url, index } of text.matchAll(WEB_LINK)) take(index, index + url.length, []);
  for (const { 0: word, index } of text.matchAll(WORD_IN_PROSE)) take(index, index + word.length, spelledOut(word));
  return names.sort((a, b) => a.from - b.from);
}

/** A name as it stands in a tree or a list, with its braces spelled out. A call or a tag gives its symbol. */
export function spelledOut(written: string): Omit<Name, "from" | "to">[] {
  let all = [written.replace(/\(.*\)$/, "").replace(/^<([A-Z]\w*)(?: [^<>]*)?\/?>$/, "$1")];
  const BRACES = /\{([^{}]*,[^{}]*)\}/;
  while (all.length <= MOST_ALTERNATIVES && BRACES.test(all[0] ?? "") && /[/.]/.test(written)) {
    all = all.flatMap(
      (each) =>
        BRACES.exec(each)?.[1]
          ?.split(",")
          .map((choice) => each.replace(BRACES, () => choice.trim())) ?? each,
    );
  }
  return all.flatMap((each): Omit<Name, "from" | "to">[] => {
    // A migration's number or a timestamp is not known until the file is made.
    const path = each
      .replace(/^\.\//, "")
      .replace(ELIDED, "**")
      .replace(/<[\w -]+>|\{\w+\}|\bX{3,}|\d*x{3,}|N{3,}|YYYY[A-Z_]*(?=_)/g, "*");
    if (/[\s"`=;$|<>]|^-|^$/.test(path)) return [];
    if (!path.includes("*"))
      return [{ path, name: path, certainty: mentionsIn(`\`${path}\``)[0]?.certainty ?? "guess" }];
    const isGlob = /\w\/|\*.*\.\w+$/.test(path) && path.split(/\*+/).length <= 5 && !/^[/@]/.test(path);
    return isGlob ? [{ path, name: path.replace(/\/.*/, "/"), certainty: "pattern" }] : [];
  });
}
