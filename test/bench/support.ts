import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { EARLY_PI, LATEST_PI, ROOT } from "../support/hosts.js";
import { V1 } from "../support/plans.js";
import type { TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";
import { World } from "../support/world.js";

export const HOST = LATEST_PI.missing ? EARLY_PI : LATEST_PI;
const KEY_REPEAT_MS = 30;
export const WIDE = { cols: 120, rows: 40 };

export interface Row {
  measure: string;
  ours: number;
  baseline: number;
  unit: string;
  /** The largest ratio that meets the target. Without one, the baseline is itself the limit. */
  ratio?: number;
  /** The ratio that we would like, where it is below the limit. */
  aim?: number;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

type Figures = Record<string, number>;

/** The median of each figure of each contender. They take turns, so that a busy moment hits them alike. */
export async function inTurnsBy(runs: number, contenders: (() => Promise<Figures>)[]): Promise<Figures[]> {
  const samples = contenders.map((): Figures[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, sample] of contenders.entries()) samples[index].push(await sample());
  }
  return samples.map((each) =>
    Object.fromEntries(Object.keys(each[0]).map((name) => [name, median(each.map((sample) => sample[name]))])),
  );
}

/** The same for contenders that give one figure. */
export async function inTurns(runs: number, contenders: (() => number | Promise<number>)[]): Promise<number[]> {
  const medians = await inTurnsBy(
    runs,
    contenders.map((sample) => async () => ({ figure: await sample() })),
  );
  return medians.map(({ figure }) => figure);
}

export async function cpuTime(action: () => unknown) {
  const start = process.cpuUsage();
  await action();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** A styled plan of this size, with no line repeated from section to section. */
export function planOf(kibibytes: number) {
  const section = (copy: number) => V1.replaceAll("webhooks", `hooks${copy}`).replaceAll("Unit test", `Test ${copy}`);
  const text = Array.from({ length: Math.ceil(kibibytes / 7) }, (_, copy) => section(copy)).join("\n");
  return text.slice(0, text.lastIndexOf("\n\n", kibibytes * 1024));
}

export async function inWorld<Result>(use: (world: World) => Promise<Result>, host = HOST, tuiMode?: string) {
  const world = await World.create(host);
  world.settings({ maxPlanBytes: 2 ** 20 });
  world.piSettings({ compaction: { enabled: false }, tuiMode });
  try {
    return await use(world);
  } finally {
    await world.dispose();
  }
}

/** Adds the probe to a world, and returns the way to read it. */
export function withProbe(world: World) {
  const file = join(world.folder, "probe.json");
  world.env.PROBE_FILE = file;
  world.extensions.unshift(`${ROOT}/test/bench/probe-extension.ts`);
  return async (pi: TerminalProgram): Promise<Record<string, number>> => {
    rmSync(file, { force: true });
    process.kill(pi.pty.pid, "SIGUSR2");
    await until(() => existsSync(file));
    return JSON.parse(readFileSync(file, "utf8"));
  };
}

/** The CPU time of all of Pi for each of some keys, sent at the pace of a key that is held down. */
export async function costPerKey(pi: TerminalProgram, probe: ReturnType<typeof withProbe>, keys: string[]) {
  const before = await probe(pi);
  for (const key of keys) {
    await pi.press(key);
    await delay(KEY_REPEAT_MS);
  }
  return ((await probe(pi)).cpuMs - before.cpuMs) / keys.length;
}

/** Waits until a program has stopped drawing. */
export async function quiet(pi: TerminalProgram) {
  for (let seen = -1; seen !== pi.raw.length; await delay(250)) seen = pi.raw.length;
}
