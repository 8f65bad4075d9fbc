import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay, setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { workIn } from "../support/changes.js";
import { drive } from "../support/review.js";
import { shell } from "../support/workspace.js";
import { calls } from "../support/world.js";
import {
  costPerKey,
  cpuTime,
  inTurnsBy,
  inWorld,
  median,
  planOf,
  quiet,
  type Row,
  WIDE,
  withProbe,
} from "./support.js";

const PLAN = "1. Rename it.\n   Files: `src/`";
const RENAME = "sed -i.old s/size/weight/ src/*.ts && rm src/*.old";
const DOWN = Array(50).fill("j");

/** 25 functions, of which two lines each are rewritten: 100 changed lines. */
function sourceOf(file: number) {
  const part = (index: number) => `/** Sends batch ${index} of file ${file}. */
export async function send${index}(client: Client, items: Item[]): Promise<number> {
  const batch${index} = items.filter((item) => item.size > ${index});
  await client.post("/v1/size/${file}/${index}", batch${index});
  for (const item of items) {
    item.isSent = true;
  }
  log("sent");
  count += 1;
  return items.length;
}
`;
  return Array.from({ length: 25 }, (_, index) => part(index)).join("\n");
}

function commitFiles(folder: string, count: number, contents: (file: number) => string) {
  mkdirSync(join(folder, "src"));
  for (let file = 0; file < count; file++) writeFileSync(join(folder, `src/file-${file}.ts`), contents(file));
  shell(folder, "git init; git add .; git commit -m first");
}

/** The first frame of the diff in a new Pi, and the cost of a scroll key there and in the plan. */
function inPi(count: number, contents: (file: number) => string, { scrolls = false } = {}) {
  return inWorld(async (world) => {
    commitFiles(world.project, count, contents);
    const probe = withProbe(world);
    const pi = await world.reviewing(`# Rename\n\n## Steps\n\n${PLAN}\n\n${planOf(60)}`, [], WIDE);
    const scrollKey = async () => {
      if (!scrolls) return Number.NaN;
      await pi.press("j".repeat(40));
      await quiet(pi);
      const batches = [];
      for (let batch = 0; batch < 7; batch++) batches.push(await costPerKey(pi, probe, DOWN));
      return median(batches.slice(2));
    };
    const inPlan = await scrollKey();
    world.reply(calls("bash", { command: RENAME }), { text: "Renamed." });
    await pi.approve();
    await pi.see("Renamed.");
    await quiet(pi);
    await pi.submit("/plan check");
    await pi.seeReady("d diff");
    await quiet(pi);
    const start = performance.now();
    const firstFrame = await new Promise<number>((resolve) => {
      pi.pty.onData((data) => data.includes("since approval") && resolve(performance.now() - start));
      pi.pty.write("d");
    });
    await delay(scrolls ? 3000 : 0);
    return { firstFrame, inPlan, inDiff: await scrollKey() };
  });
}

function heapMegabytes() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

/** Returns a function that opens the diff in the controller alone, and searches all of it. */
async function readerOf(scratch: string, count: number) {
  const cwd = mkdtempSync(join(scratch, "project-"));
  commitFiles(cwd, count, sourceOf);
  const scene = await workIn(cwd, join(scratch, "home"), PLAN);
  shell(cwd, RENAME);
  return async () => {
    const { session, work } = await scene.restarted();
    const review = drive(session, { opening: { screen: "check", work }, size: { columns: 120, rows: 40 } });
    const heapBefore = heapMegabytes();
    const opening = await cpuTime(async () => {
      await review.press("d");
      while (review.content.kind !== "diff") await setImmediate();
    });
    const searching = await cpuTime(async () => {
      await review.press("/", "nowhere", "\r");
      while (review.pane.status.endsWith("so far")) await delay(20);
    });
    const heap = heapMegabytes() - heapBefore;
    const scroll = await cpuTime(() => DOWN.map(() => [review.send("j"), review.panes]));
    review.controller.dispatch({ type: "close" });
    return { all: opening + searching, heap, scroll: scroll / DOWN.length };
  };
}

export async function changes(): Promise<Row[]> {
  const half = "a();".repeat(2 ** 18 - 4);
  const [two, many, minified] = await inTurnsBy(3, [
    () => inPi(2, sourceOf),
    () => inPi(200, sourceOf, { scrolls: true }),
    () => inPi(1, () => `${half}size();${half}`),
  ]);
  return [
    row(
      "First frame of the diff, 200 files and 20,000 changed lines, against 2 files",
      many.firstFrame,
      two.firstFrame,
      1.5,
    ),
    row("Scroll key in that diff, against one in a 60 KiB plan", many.inDiff, many.inPlan, 1.2),
    row("First frame of the diff of one 2 MiB line, against 2 files", minified.firstFrame, two.firstFrame, 3),
  ];
}

export async function manyChanges(): Promise<Row[]> {
  const scratch = mkdtempSync(join(tmpdir(), "changes-"));
  try {
    const [large, huge] = await inTurnsBy(3, [await readerOf(scratch, 200), await readerOf(scratch, 2000)]);
    return [
      row("Opening and searching the whole diff, 2,000 files against 200", huge.all, large.all, 10),
      row("Heap with the whole diff read, 2,000 files against 200", huge.heap, large.heap, 10, "MiB"),
      row("Scroll key in the controller, 2,000 files against 200", huge.scroll, large.scroll, 2),
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function row(measure: string, ours: number, baseline: number, ratio: number, unit = "ms"): Row {
  return { measure, ours, baseline, unit, ratio };
}
