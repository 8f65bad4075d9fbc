import { diffLines } from "diff";
import { computeDiff } from "../../src/text/diff/lines.js";
import { median, type Row } from "./support.js";

const LINES = Array.from(
  { length: 10_000 },
  (_, index) => `- step ${index}: move \`src/module-${index}.ts\` behind the flag`,
);
const BEFORE = LINES.join("\n");

export function timed(action: () => unknown, runs = 21) {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    action();
    return performance.now() - start;
  });
  return median(times);
}

export async function diffs(): Promise<Row[]> {
  const rows = [1, 10, 100].map((percent): Row => {
    const after = LINES.map((line, index) => (index % (100 / percent) === 0 ? `${line} today` : line)).join("\n");
    const { added, simplified } = computeDiff(BEFORE, after);
    if (simplified || added !== percent * 100) throw new Error(`The diff at ${percent}% is not exact.`);
    const [baseline, ours] = [timed(() => diffLines(BEFORE, after)), timed(() => computeDiff(BEFORE, after))];
    return {
      measure: `Diff of 10,000 lines, ${percent}% changed, against \`diffLines\``,
      ours,
      baseline,
      unit: "ms",
      ratio: 2,
    };
  });
  const reversed = LINES.toReversed().join("\n");
  return [
    ...rows,
    {
      measure: "Diff of 10,000 lines reversed (`simplified`)",
      ours: timed(() => computeDiff(BEFORE, reversed), 3),
      baseline: 250,
      unit: "ms",
    },
  ];
}
