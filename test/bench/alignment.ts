import { alignmentOf } from "../../src/text/plan/alignment.js";
import { cpuTime, inTurns, type Row } from "./support.js";

const line = (index: number) =>
  index % 10 === 0
    ? `\n## Area ${index}\n`
    : `- move \`src/module-${index}.ts\` behind the flag, and test it with care there`;
let run = 0;

/** Returns a function that takes one sample. One item in 50 moves half-way through the plan, and one in 20 is reworded. */
function sampler(items: number) {
  const edited = (index: number) =>
    line(index % 50 === 7 ? (index + items / 2) % items : index) + (index % 20 === 3 ? " today" : "");
  const [before, after] = [line, edited].map((write) =>
    Array.from({ length: items }, (_, index) => write(index)).join("\n"),
  );
  const { moved, changed } = alignmentOf(before, after).counts;
  if (moved !== items / 50 || changed !== items / 20) throw new Error(`The marks of ${items} items are wrong.`);

  // Every sample covers as many items, so that a small plan pays its share of garbage collection.
  const repeats = 10_000 / items;
  return async () => {
    const time = await cpuTime(() => {
      // A new title each time, so that nothing comes from a cache.
      for (let repeat = 0; repeat < repeats; repeat++) alignmentOf(`# ${++run}\n${before}`, `# ${run}\n${after}`);
    });
    return time / repeats;
  };
}

export async function alignment(): Promise<Row[]> {
  const [ours, baseline] = await inTurns(11, [sampler(10_000), sampler(1_000)]);
  return [
    {
      measure: "Marks for a 640 KiB revision with moves, against 64 KiB",
      ours,
      baseline,
      unit: "ms",
      ratio: 12,
      aim: 10,
    },
  ];
}
