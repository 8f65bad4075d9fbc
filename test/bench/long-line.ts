import { setTimeout as delay } from "node:timers/promises";
import { KEY } from "../support/terminal.js";
import { proposes } from "../support/world.js";
import { inTurnsBy, inWorld, KEY_REPEAT_MS, planOf, quiet, type Row, WIDE, withProbe } from "./support.js";

const PHRASE = "把上传重试移到队列里🚀并且👩‍💻检查结果👍🏽。";
const LONG_LINE = PHRASE.repeat((2 ** 20 - 8192) / Buffer.byteLength(PHRASE));
const KEYS = 40;

/** The line comes after the first screen, so `G` has to lay it out. */
function costsWith(plan: string) {
  return inWorld(async (world) => {
    const probe = withProbe(world);
    const pi = await world.tui([], WIDE);
    const costOf = async (action: () => Promise<void>) => {
      await quiet(pi);
      const before = await probe(pi);
      await action();
      return (await probe(pi)).cpuMs - before.cpuMs;
    };
    world.reply(proposes(`${plan} THE END`));
    await pi.submit("/plan sync");
    await pi.seeReady("a approve");
    const bottom = await costOf(() => pi.press("G", /E\s*N\s*D/));
    await pi.press("e", "Edit the plan");
    await pi.press(KEY.end);
    const typing = await costOf(async () => {
      for (let key = 0; key < KEYS; key++) {
        await pi.press(["界", "x", KEY.left, KEY.backspace][key % 4]);
        await delay(KEY_REPEAT_MS);
      }
    });
    await pi.see("xxxx");
    return { bottom, typing: typing / KEYS };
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
  }));
}
