import { setTimeout as delay } from "node:timers/promises";
import { git } from "../support/workspace.js";
import { proposes } from "../support/world.js";
import { costPerKey, inTurnsBy, inWorld, median, planOf, type Row, WIDE, withProbe } from "./support.js";

const KEYS = Array(50).fill("j");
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
    for (let batch = 0; batch < 3; batch++) batches.push(await costPerKey(pi, probe, KEYS));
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
    const [ours, baseline] = await inTurnsBy(
      9,
      repositories.map((repository) => () => costsIn(repository)),
    );
    const measures = { firstFrame: "First frame", scroll: "Scroll key", firstKeys: "Scroll key during the check" };
    return Object.entries(measures).map(([name, words]) => ({
      measure: `${words}, 100,000 files against 100`,
      ours: ours[name],
      baseline: baseline[name],
      unit: "ms",
      ratio: 1.2,
    }));
  });
}
