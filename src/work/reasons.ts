import { posix } from "node:path";
import type { EventOf } from "../core/events.js";

const LONGEST_REASON = 400;

/**
 * The model's reasons for departures, out of its own words: for each file, the first line that names it.
 * Words that name none answer for a file that it was just `asked` about, if it is the only one or they hint at it.
 */
export function reasonsIn(
  words: string,
  departures: readonly string[],
  asked: readonly string[] = [],
): EventOf<"explained">[] {
  const lines = words.split("\n");
  const reason = (path: string, line: string): EventOf<"explained"> => {
    const letters = [...line.replace(/^\s*[-*+] /, "").trim()];
    const text = letters.slice(0, LONGEST_REASON).join("") + (letters.length > LONGEST_REASON ? "…" : "");
    return { type: "explained", path, text };
  };
  const named = departures.flatMap((path) => {
    const line = lines.find((each) => names(each, path));
    return line === undefined ? [] : reason(path, line);
  });
  if (named.length > 0 || words.trim() === "") return named;
  const open = departures.filter((path) => asked.includes(path));
  return open.filter((path) => open.length === 1 || hintsAt(words, path)).map((path) => reason(path, words));
}

/** As "the invoice" does at `src/invoice.ts`. */
function hintsAt(words: string, path: string): boolean {
  const [stem = ""] = posix.basename(path).toLowerCase().match(/[^.]+/) ?? [];
  return stem.length > 2 && words.toLowerCase().includes(stem);
}

/** Whether the line has the path, or an end of it that is not the end of some other path. */
function names(line: string, path: string): boolean {
  if (!line.includes(posix.basename(path))) return false;
  if (/\s/.test(posix.basename(path))) return true;
  const words = line.match(/[\w./@+~-]+/g) ?? [];
  return (
    line.includes(`/${path}`) ||
    words.some((word) => `/${path}`.endsWith(`/${word.replace(/\.+$/, "")}`)) ||
    (/[^\w./@+~-]/.test(path) && line.includes(path))
  );
}
