import { KEY } from "../support/terminal.js";
import { proposes } from "../support/world.js";
import { costPerKey, inTurnsBy, inWorld, planOf, quiet, type Row, WIDE, withProbe } from "./support.js";

const PHRASE = "把上传重试移到队列里🚀并且👩‍💻检查结果👍🏽。";
const LONG_LINE = PHRASE.repeat((2 ** 20 - 8192) / Buffer.byteLength(PHRASE));
const KEYS = Array(10).fill(["界", "x", KEY.left, KEY.backspace]).flat();

/** The line comes after the first screen, so `G` has to lay it out. */
function costsWith(plan: string) {
  return inWorld(async (world) => {
    const probe = withProbe(world);
    const pi = await world.tui([], WIDE);
    world.reply(proposes(`${plan} FINIS`));
    await pi.submit("/plan sync");
    await pi.seeReady("a approve");
    await quiet(pi);
    const before = await probe(pi);
    await pi.press("G", "FINIS");
    const bottom = (await probe(pi)).cpuMs - before.cpuMs;
    await pi.press("e", "Edit the plan");
    await pi.press(KEY.end);
    await quiet(pi);
    const typing = await costPerKey(pi, probe, KEYS);
    await pi.see("xxxx");
    return { bottom, typing };
  });
}

export async function longLine(): Promise<Row[]> {
  const plans = [`${planOf(6)}\n\n${LONG_LINE}`, `${planOf(100)}\n\n${PHRASE}`];
  const [ours, baseline] = await inTurnsBy(
    3,
    plans.map((plan) => () => costsWith(plan)),
  );
  return Object.entries({ typing: "Editor key", bottom: "`G`" }).map(([name, words]) => ({
    measure: `${words}, one 1 MiB line of CJK and emoji against a 100 KiB plan`,
    ours: ours[name],
    baseline: baseline[name],
    unit: "ms",
    ratio: 3,
    aim: 1.5,
  }));
}
