import { EARLY_PI } from "../support/hosts.js";
import { KEY, pasted, type TerminalProgram } from "../support/terminal.js";
import { proposes, type World } from "../support/world.js";
import { costPerKey, HOST, inTurnsBy, inWorld, median, planOf, quiet, type Row, WIDE, withProbe } from "./support.js";

const KEYS_PER_BATCH = 50;
const LETTERS = [..."retry the upload ".repeat(3)].slice(0, KEYS_PER_BATCH);
const DOWN = Array(KEYS_PER_BATCH).fill("j");

const framesIn = (output: string) => output.split("\x1b[?2026h").length - 1;

/** CPU per key in Pi's composer, on an empty transcript, and then in the viewer and the editor of the same process. */
function keyCosts(kibibytes: number, { withComposer = false, host = HOST, tuiMode = "fullscreen" } = {}) {
  const measure = async (world: World) => {
    const probe = withProbe(world);
    const pi = await world.tui([], WIDE);
    const costOf = async (keys: string[], resetFor: (batch: number) => string) => {
      const batches = [];
      for (let batch = 0; batch < 7; batch++) {
        await pi.press(resetFor(batch));
        if (resetFor(batch)) await quiet(pi);
        batches.push(await costPerKey(pi, probe, keys));
      }
      return median(batches.slice(2));
    };

    const composer = withComposer ? await costOf(LETTERS, () => "\x15") : Number.NaN;
    await pi.press("\x15");
    world.reply(proposes(planOf(kibibytes)));
    await pi.submit("/plan sync");
    await pi.seeReady("a approve");
    // Each batch starts with the cursor at the bottom, so that every key scrolls. The small plan has room for one.
    const scroll = await costOf(DOWN, (batch) => (batch === 0 || kibibytes < 10 ? `g${"j".repeat(36)}` : ""));
    await pi.press("e", "Edit the plan");
    return { composer, scroll, typing: await costOf(LETTERS, () => KEY.enter) };
  };
  return inWorld(measure, host, tuiMode);
}

export async function keys(): Promise<Row[]> {
  const sizes = [6, 60, 640].map((kibibytes) => () => keyCosts(kibibytes, { withComposer: kibibytes === 60 }));
  const [small, medium, large] = await inTurnsBy(3, sizes);
  return [
    {
      measure: "Scroll key with the side pane, 60 KiB, against a composer key",
      ours: medium.scroll,
      baseline: medium.composer,
      unit: "ms",
      ratio: 2.5,
      aim: 1.5,
    },
    {
      measure: "Editor key, 60 KiB, against a composer key",
      ours: medium.typing,
      baseline: medium.composer,
      unit: "ms",
      ratio: 4,
    },
    {
      measure: "Scroll key, 640 KiB against 6 KiB",
      ours: large.scroll,
      baseline: small.scroll,
      unit: "ms",
      ratio: 1.5,
    },
    {
      measure: "Editor key, 640 KiB against 6 KiB",
      ours: large.typing,
      baseline: small.typing,
      unit: "ms",
      ratio: 1.5,
    },
  ];
}

export async function regularScreen(): Promise<Row[]> {
  const hosts = [...new Set([HOST, EARLY_PI])];
  const costs = await inTurnsBy(
    3,
    hosts.map((host) => () => keyCosts(60, { withComposer: true, host, tuiMode: "regular" })),
  );
  return costs.map(({ scroll, composer }, index) => ({
    measure: `Scroll key on the regular screen of ${hosts[index].name}, against a composer key`,
    ours: scroll,
    baseline: composer,
    unit: "ms",
    ratio: 2.5,
    aim: 1.5,
  }));
}

async function framesFor(pi: TerminalProgram, input: string, proof: string) {
  await quiet(pi);
  const from = pi.raw.length;
  await pi.press(input, proof);
  await quiet(pi);
  return framesIn(pi.raw.slice(from));
}

export function bursts(): Promise<Row[]> {
  return inWorld(async (world) => {
    const plan = planOf(60);
    const pi = await world.reviewing(plan, [], WIDE);
    await pi.press("S");
    const burst = await framesFor(pi, `${"j".repeat(101)}${"k".repeat(99)}`, "line 3/");
    await pi.press("ge", "Edit the plan");
    const paste = await framesFor(pi, pasted(plan), `line ${plan.split("\n").length}/`);
    return [
      { measure: "200 keys in one burst, none lost", ours: burst, baseline: 3, unit: "frames" },
      { measure: "A 60 KiB paste, nothing lost", ours: paste, baseline: 3, unit: "frames" },
    ];
  });
}
