import { alignmentOf } from "../../src/text/plan/alignment.js";
import { median, type Row } from "./support.js";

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
  return () => {
    const start = process.cpuUsage();
    // A new title each time, so that nothing comes from a cache.
    for (let repeat = 0; repeat < repeats; repeat++) alignmentOf(`# ${++run}\n${before}`, `# ${run}\n${after}`);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / repeats;
  };
}

export async function alignment(): Promise<Row[]> {
  const samplers = [sampler(10_000), sampler(1_000)];
  const samples = Array.from({ length: 11 }, () => samplers.map((sample) => sample()));
  const [ours, baseline] = samplers.map((_, size) => median(samples.map((sample) => sample[size])));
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
