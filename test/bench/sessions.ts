import { appendFileSync, statSync } from "node:fs";
import { ROOT } from "../support/hosts.js";
import { proposes, type World } from "../support/world.js";
import { inWorld, median, planOf, type Row } from "./support.js";

/** Adds questions and answers to the session, each with the two records that they leave while planning. */
function lengthen(world: World, count: number) {
  const entries = world.entries();
  const message = (role: string) => ({
    ...entries.find((entry) => entry.message?.role === role).message,
    content: [{ type: "text", text: "Why?" }],
  });
  const record = (type: string) => ({ type: "custom", customType: "pi-plan-review/record", data: { v: 1, type } });
  const cycle = [
    { type: "message", message: message("user") },
    record("messaged"),
    { type: "message", message: message("assistant") },
    record("readied"),
  ];
  const lines = Array.from({ length: count }, (_, index) => {
    const parentId = index === 0 ? entries.at(-1).id : `long${index - 1}`;
    return `${JSON.stringify({ ...cycle[index % 4], id: `long${index}`, parentId, timestamp: entries[0].timestamp })}\n`;
  });
  appendFileSync(world.sessionFiles[0], lines.join(""));
}

function hookTimes(count: number) {
  return inWorld(async (world) => {
    world.extensions[0] = `${ROOT}/test/bench/timed-extension.ts`;
    await (await world.ready()).kill();
    lengthen(world, count);
    const pi = await world.rpc("-c");
    const restore = Number(await pi.command("/hook-time"));
    const turns = [];
    for (let turn = 0; turn < 31; turn++) {
      await pi.turn("And why?");
      turns.push(Number(await pi.command("/hook-time")));
    }
    return { restore, turn: median(turns) };
  });
}

export async function hooks(): Promise<Row[]> {
  const [short, long] = [await hookTimes(1000), await hookTimes(10_000)];
  return [
    {
      measure: "Our hooks per turn, 10,000 entries against 1,000",
      ours: long.turn,
      baseline: short.turn,
      unit: "ms",
      ratio: 1.5,
    },
    {
      measure: "Restore, 10,000 entries against 1,000",
      ours: long.restore,
      baseline: short.restore,
      unit: "ms",
      ratio: 10,
    },
  ];
}

/** A table of what ten revisions of an 8 KiB plan cost on disk and on the wire. */
export async function bytes() {
  const lines = [
    "| `context` | Session file | Our records in it | Next request | All 11 requests |",
    "|---|---|---|---|---|",
  ];
  for (const context of ["cache", "lean"]) {
    await inWorld(async (world) => {
      world.settings({ context });
      const pi = await world.rpc("--plan");
      for (let revision = 1; revision <= 10; revision++) {
        world.reply(proposes(`${planOf(8)}\n\nRevision ${revision}.`));
        await pi.turn("Revise it.");
      }
      await pi.turn("Thanks.");
      const size = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
      const figures = [
        statSync(world.sessionFiles[0]).size,
        size(world.records()),
        size(world.requests.at(-1)),
        size(world.requests),
      ];
      lines.push(`| \`${context}\` | ${figures.map((figure) => `${Math.round(figure / 1024)} KiB`).join(" | ")} |`);
    });
  }
  return lines.join("\n");
}
