import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay, setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { mountReview } from "../../components/mount.js";
import { createReview } from "../../src/review/controller.js";
import { ansiPalette, tintsFor } from "../../src/text/palette.js";
import { workIn } from "../support/changes.js";
import { HOST, sessionWith } from "../support/review.js";
import { shell } from "../support/workspace.js";
import { cpuTime, inTurns, inTurnsBy, planOf, type Row } from "./support.js";

const KEYS = 300;
const PALETTE = { ...ansiPalette, tints: tintsFor("dark", true) };

/** 25 functions, of which two lines each are rewritten: 100 changed lines. */
function sourceOf(file: number, word: string) {
  const part = (index: number) => `/** Sends batch ${index} of file ${file}. */
export async function send${index}(client: Client, items: Item[]): Promise<number> {
  const batch${index} = items.filter((item) => item.${word} > ${index});
  await client.post("/v1/${word}/${file}/${index}", batch${index});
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

async function sceneOf(scratch: string, count: number, contents: (file: number, word: string) => string) {
  const cwd = mkdtempSync(join(scratch, "project-"));
  const files = (word: string) =>
    Array.from({ length: count }, (_, file) => [`src/file-${file}.ts`, contents(file, word)]);
  mkdirSync(join(cwd, "src"));
  for (const [path, text] of files("size")) writeFileSync(join(cwd, path), text);
  shell(cwd, "git init; git add .; git commit -m first");
  const scene = await workIn(cwd, join(scratch, "home"), "# Plan\n\n1. Rename it.\n   Files: `src/`");
  await scene.write(Object.fromEntries(files("weight")));
  return scene;
}

function mounted(options) {
  let time = 0;
  const controller = createReview({
    host: HOST,
    size: { columns: 120, rows: 40 },
    palette: PALETTE,
    now: () => time,
    ...options,
  });
  const onError = (error: unknown) => {
    throw error;
  };
  const review = mountReview(controller, { caretMarker: "", onFrame() {}, onError });
  review.frame();
  time += 1000;
  return {
    ...review,
    async sees(isThere: (text: string) => boolean) {
      while (!isThere(review.frame().join("\n"))) await delay(1);
    },
    async scrollKey() {
      review.write("j".repeat(40));
      review.frame();
      const cost = await cpuTime(async () => {
        for (let key = 0; key < KEYS; key++) {
          review.write("j");
          review.frame();
          await setImmediate();
        }
      });
      return cost / KEYS;
    },
    close() {
      controller.dispatch({ type: "close" });
      review.unmount();
    },
  };
}

function heapMegabytes() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

/** Opens the diff from the check, with nothing read yet. */
async function openDiff(scene: Awaited<ReturnType<typeof sceneOf>>) {
  const { session, work } = await scene.restarted();
  const review = mounted({ session, opening: { screen: "check", work } });
  const heapBefore = heapMegabytes();
  const start = performance.now();
  review.write("d");
  await review.sees((text) => text.includes("since approval"));
  const firstFrame = performance.now() - start;
  review.write("/nowhere\r");
  await review.sees((text) => text.includes("no match") && !text.includes("so far"));
  const searched = performance.now() - start;
  review.write("q");
  const heap = heapMegabytes() - heapBefore;
  const scroll = await review.scrollKey();
  review.close();
  return { firstFrame, searched, heap, scroll };
}

export async function changes(): Promise<Row[]> {
  const scratch = mkdtempSync(join(tmpdir(), "changes-"));
  try {
    const scenes = [];
    for (const count of [2, 200, 2000]) scenes.push(await sceneOf(scratch, count, sourceOf));
    const half = "a();".repeat(2 ** 18 - 4);
    scenes.push(await sceneOf(scratch, 1, (_, word) => `${half}${word}();${half}`));
    const [two, large, huge, minified] = await inTurnsBy(
      5,
      scenes.map((scene) => () => openDiff(scene)),
    );
    const inPlan = async () => {
      const review = mounted({ session: sessionWith(planOf(60)) });
      const cost = await review.scrollKey();
      review.close();
      return cost;
    };
    const [plan, diff] = await inTurns(7, [inPlan, async () => (await openDiff(scenes[1])).scroll]);
    const row = (measure: string, ours: number, baseline: number, ratio: number, unit = "ms") => ({
      measure,
      ours,
      baseline,
      unit,
      ratio,
    });
    return [
      row(
        "First frame of the diff, 200 files and 20,000 changed lines, against 2 files",
        large.firstFrame,
        two.firstFrame,
        1.5,
      ),
      row("Scroll key in that diff, against one in a 60 KiB plan", diff, plan, 1.2),
      row("First frame of the diff, 2,000 files against 200", huge.firstFrame, large.firstFrame, 10),
      row("Scroll key, 2,000 files against 200", huge.scroll, large.scroll, 2),
      row("Reading and searching the whole diff, 2,000 files against 200", huge.searched, large.searched, 10),
      row("Heap with the whole diff read, 2,000 files against 200", huge.heap, large.heap, 10, "MiB"),
      { measure: "First frame of the diff of one 2 MiB line", ours: minified.firstFrame, baseline: 250, unit: "ms" },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
