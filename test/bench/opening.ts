import { setTimeout as delay } from "node:timers/promises";
import { ROOT } from "../support/hosts.js";
import { KEY } from "../support/terminal.js";
import { proposes } from "../support/world.js";
import { inTurns, inWorld, median, planOf, type Row, WIDE, withProbe } from "./support.js";

/** Long enough for Pi to draw the streamed text, as it would have with a real model. */
const MODEL_TIME_MS = 2000;

export async function firstFrame(): Promise<Row[]> {
  const samples: Record<string, number>[] = [];
  for (let run = 0; run < 7; run++) {
    await inWorld(async (world) => {
      const probe = withProbe(world);
      const pi = await world.tui([], WIDE);
      world.reply({ ...proposes(planOf(64)), until: delay(MODEL_TIME_MS) });
      await pi.submit("/plan sync");
      await pi.seeReady("a approve");
      await pi.press("q", "plan: ready");
      await pi.submit("/time-markdown", "timed");
      samples.push(await probe(pi));
    });
  }
  const [ours, baseline] = ["firstFrameMs", "markdownMs"].map((name) => median(samples.map((sample) => sample[name])));
  return [
    { measure: "Settled run to first frame, 64 KiB, against Pi's Markdown", ours, baseline, unit: "ms", ratio: 2 },
  ];
}

export function startUp(): Promise<Row[]> {
  return inWorld(async (world) => {
    const contenders = [ROOT, world.extension("")];
    // Pi stores compiled code when it exits, which a Pi that is killed never does.
    for (const extension of contenders) {
      world.extensions = [extension];
      await world.headless("--mode", "rpc");
    }
    const starter = (extension: string) => async () => {
      world.extensions = [extension];
      const start = performance.now();
      const pi = await world.rpc();
      await pi.kill();
      return pi.answeredAt - start;
    };
    const [ours, baseline] = await inTurns(41, contenders.map(starter));
    return [
      { measure: "Pi's start-up, against an empty extension", ours, baseline, unit: "ms", ratio: 1.05, aim: 1.02 },
    ];
  });
}

export function reopening(): Promise<Row[]> {
  return inWorld(async (world) => {
    const probe = withProbe(world);
    world.env.NODE_OPTIONS = "--expose-gc";
    const pi = await world.reviewing(planOf(60), [], WIDE);
    await pi.press("q", "plan: ready");
    const first = await probe(pi);
    for (let time = 0; time < 200; time++) {
      await pi.press(KEY.shortcut);
      await pi.seeReady("a approve");
      await pi.press("q", "plan: ready");
    }
    const last = await probe(pi);
    return [
      { measure: "Heap growth over 200 more reviews", ours: (last.heap - first.heap) / 1e6, baseline: 5, unit: "MB" },
      { measure: "Listeners left by them", ours: last.listeners - first.listeners, baseline: 0, unit: "listeners" },
    ];
  });
}
