import { setTimeout as delay } from "node:timers/promises";
import { git } from "../support/workspace.js";
import { proposes } from "../support/world.js";
import { inWorld, median, planOf, type Row, WIDE, withProbe } from "./support.js";

const KEYS_PER_BATCH = 50;
const KEY_REPEAT_MS = 30;
const MODEL_TIME_MS = 1500;
/** A bare name and a missing path are only settled by going through the whole list of files. */
const PLAN = `${planOf(60)}\n\nSee \`file-7.ts:1\` and \`gone/away.ts\`.`;

/** The keys start with the first frame, so the first batch runs while the plan is being checked. */
function costsIn(repository: string) {
  return inWorld(async (world) => {
    const probe = withProbe(world);
    world.project = repository;
    const pi = await world.tui([], WIDE);
    world.reply({ ...proposes(PLAN), until: delay(MODEL_TIME_MS) });
    await pi.submit("/plan sync");
    await pi.seeReady("a approve");
    await pi.press("j".repeat(36));
    const batches = [];
    for (let batch = 0; batch < 5; batch++) {
      const before = await probe(pi);
      for (let key = 0; key < KEYS_PER_BATCH; key++) {
        await pi.press("j");
        await delay(KEY_REPEAT_MS);
      }
      batches.push(((await probe(pi)).cpuMs - before.cpuMs) / KEYS_PER_BATCH);
    }
    await pi.see("missing reference");
    return { firstFrame: (await probe(pi)).firstFrameMs, firstKeys: batches[0], scroll: median(batches) };
  });
}

export function workspace(): Promise<Row[]> {
  return inWorld(async (world) => {
    const repositories = [100_000, 100].map((count) => {
      for (let file = 0; file < count; file++)
        world.write(`${count}/src/part-${Math.floor(file / 100)}/file-${file}.ts`, "");
      const folder = `${world.project}/${count}`;
      git(folder, "init");
      git(folder, "add", ".");
      return folder;
    });
    const samples: Awaited<ReturnType<typeof costsIn>>[][] = [[], []];
    for (let run = 0; run < 5; run++) {
      for (const [index, repository] of repositories.entries()) samples[index].push(await costsIn(repository));
    }
    const measures = { firstFrame: "First frame", scroll: "Scroll key", firstKeys: "Scroll key during the check" };
    return Object.entries(measures).map(([name, words]) => {
      const [ours, baseline] = samples.map((each) => median(each.map((sample) => sample[name])));
      return { measure: `${words}, 100,000 files against 100`, ours, baseline, unit: "ms", ratio: 1.2 };
    });
  });
}
