import { alignmentOf } from "../../src/text/plan/alignment.js";
import { timed } from "./diffs.js";
import type { Row } from "./support.js";

const line = (index: number) =>
  index % 10 === 0
    ? `\n## Area ${index}\n`
    : `- move \`src/module-${index}.ts\` behind the flag, and test it with care there`;

/** One item in 50 moves half-way through the plan, and one in 20 is reworded. */
function timeFor(items: number) {
  const edited = (index: number) =>
    line(index % 50 === 7 ? (index + items / 2) % items : index) + (index % 20 === 3 ? " today" : "");
  const [before, after] = [line, edited].map((write) =>
    Array.from({ length: items }, (_, index) => write(index)).join("\n"),
  );
  const { moved, changed } = alignmentOf(before, after).counts;
  if (moved !== items / 50 || changed !== items / 20) throw new Error(`The marks of ${items} items are wrong.`);
  // A new title each time, so that nothing comes from a cache.
  let run = 0;
  return timed(() => alignmentOf(`# ${++run}\n${before}`, `# ${run}\n${after}`));
}

export async function alignment(): Promise<Row[]> {
  const [ours, baseline] = [timeFor(10_000), timeFor(1_000)];
  return [
    {
      measure: "Parsing and aligning two plans of 640 KiB with moves, against 64 KiB",
      ours,
      baseline,
      unit: "ms",
      ratio: 10,
    },
  ];
}
