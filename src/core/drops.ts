import { latestOf, previousOf, type Round } from "./state.js";

/** List markers and step numbers, which change when a plan is renumbered. */
const NUMBERING = /^[\s>#*_+|-]*(?:\p{L}+ ?)?\d+(?:\.\d+)*(?=[.):：|*]| [|—–-]|\s*$)|^[\s>#*_+-]*\d+(?:\.\d+)+/u;

/**
 * What the person dropped in revisions later than `after`, and the latest revision still lacks.
 * It is read from the texts, so a passage counts as restored however it came back.
 */
export function droppedPassages(round: Round, after = 0): string[] {
  const drops = round.revisions.filter(({ number, dropped }) => dropped && number > after);
  if (drops.length === 0) return [];
  const now = wordingOf(latestOf(round)?.text ?? "");
  const linesNow = tally(now);
  const passages = drops.flatMap((revision) => {
    const before = wordingOf(previousOf(round, revision)?.text ?? "");
    const linesBefore = tally(before);
    // Lines are counted, so that an identical line elsewhere in the plan is not taken for the restored one.
    const isLineBack = (line: string): boolean =>
      wordingOf(line).some((words) => (linesNow.get(words) ?? 0) >= (linesBefore.get(words) ?? 1));
    return (revision.dropped ?? []).flatMap((passage) => {
      const wanted = wordingOf(passage).join("");
      if (occurrences(now, wanted) >= Math.max(1, occurrences(before, wanted))) return [];
      const missing = passage.split("\n").filter((line) => !isLineBack(line));
      return wordingOf(missing.join("\n")).length > 0 ? missing.join("\n").trimEnd() : [];
    });
  });
  return [...new Set(passages)];
}

/** The letters and digits of each line that has any, without its numbering. */
function wordingOf(text: string): string[] {
  const lines = text.split("\n").map((line) => line.replace(NUMBERING, "").replace(/[^\p{L}\p{N}]/gu, ""));
  return lines.filter(Boolean);
}

function tally(lines: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** Counts how often consecutive whole lines join up to the wanted text, however it is wrapped. */
function occurrences(lines: readonly string[], wanted: string): number {
  return lines.filter((_, first) => {
    let matched = 0;
    for (let index = first; matched < wanted.length; index++) {
      const line = lines[index];
      if (line === undefined || !wanted.startsWith(line, matched)) return false;
      matched += line.length;
    }
    return matched > 0;
  }).length;
}
