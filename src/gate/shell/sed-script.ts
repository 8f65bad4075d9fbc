export type ScriptEffect = "reads" | "writes" | "unknown";

// `\]` in brackets is left unmatched: implementations disagree on whether it closes them.
const BRACKETS = String.raw`\[(?:\^\]|\^(?!\])|\]|(?![\]^]))(?:\[:\w+:\]|\\[^\]\n]|\[(?![:.=])|[^\][\\\n])*\]`;
const REGEX = (end: string): string => String.raw`(?:(?!${end})(?:\\[^]|${BRACKETS}|[^[\\\n]))*${end}`;
const TEXT = (end: string): string => String.raw`(?:(?!${end})(?:\\[^]|[^\\\n]))*${end}`;

const ADDRESS = new RegExp(String.raw`[\s;,!{}$~+\d]+|(?:/${REGEX("/")}|\\([^\\\n])${REGEX("\\1")})[IM]*`, "y");
const SUBSTITUTE = new RegExp(String.raw`s([^\\\n])${REGEX("\\1")}${TEXT("\\1")}[gpiImM\d \t]*`, "y");
const TRANSLITERATE = new RegExp(String.raw`y([^\\\n])${TEXT("\\1")}${TEXT("\\1")}`, "y");
// Text, file names and comments are taken to end at the first line break; what follows is judged as commands.
const HARMLESS = /[=dDFgGhHlnNpPqQxz]|[:btT][ \t]*[\w.-]*(?=[\s;}]|$)|[aicrR#].*/y;

/** Finds sed's `w` and `e` commands and flags. Anything that is not understood is unknown. */
export function sedEffect(script: string): ScriptEffect {
  let at = 0;
  const take = (pattern: RegExp): boolean => {
    pattern.lastIndex = at;
    if (!pattern.test(script)) return false;
    at = pattern.lastIndex;
    return true;
  };
  while (at < script.length) {
    if (take(SUBSTITUTE)) {
      if (!/^[\n;}#w]?$/.test(script.charAt(at))) return "unknown";
    } else if (!take(ADDRESS) && !take(TRANSLITERATE) && !take(HARMLESS) && !take(/w \/dev\/std(out|err)(?=\n|$)/y)) {
      return /[wW]/.test(script.charAt(at)) ? "writes" : "unknown";
    }
  }
  return "reads";
}
