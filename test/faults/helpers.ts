import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { RpcPi } from "../support/rpc.js";
import { until } from "../support/until.js";
import { type World, writes } from "../support/world.js";

/** Has the model try a write. It is a message, so it also takes a pending handoff back to planning. */
export async function expectGateShut(world: World, pi: RpcPi) {
  world.reply(writes("early.txt"));
  await pi.turn("just write it");
  expect(world.results.at(-1)).toMatch(/^Plan mode:/);
  expect(world.read("early.txt")).toBeUndefined();
}

/** The plan in each handoff message of the model's last request. */
export function plansHandedOver(world: World) {
  return world
    .sent()
    .flatMap((text) => /^Implement the plan.*?<approved_plan .*?>\n(.*)\n<\/approved_plan>/s.exec(text)?.[1] ?? []);
}

/** Approves, and checks that the model gets exactly this plan and may write. */
export async function expectImplements(world: World, pi: RpcPi, plan: string, verb?: string) {
  world.reply(writes());
  await pi.implement(verb);
  expect(plansHandedOver(world).at(-1)).toBe(plan);
  expect(world.read("hello.txt")).toBe("hello\n");
}

/** Starts Pi on a stored session, and checks that this alone sends nothing to the model. */
export async function resume(world: World, file = world.sessionFiles.at(-1) ?? "") {
  const requests = world.requests.length;
  const pi = await world.rpc("--session", file);
  await pi.command("/test-idle");
  expect(await pi.call("get_state")).toMatchObject({ isStreaming: false, pendingMessageCount: 0 });
  expect(world.requests).toHaveLength(requests);
  return pi;
}

/** Sends a message, and waits until the reply has begun to stream. */
export async function startStreaming(pi: RpcPi, message: string) {
  const from = pi.events.length;
  pi.post("prompt", { message });
  await until(() => pi.events.slice(from).some((event) => event.assistantMessageEvent?.type === "text_delta"));
}

/** A file by which a test and an extension inside Pi signal each other. `literal` is its path as source text. */
export function flag(world: World, name: string) {
  const path = join(world.folder, name);
  return {
    literal: JSON.stringify(path),
    raise(text = "") {
      writeFileSync(`${path}.new`, text);
      renameSync(`${path}.new`, path);
    },
    lower: () => rmSync(path, { force: true }),
    raised: () => until(() => existsSync(path)),
  };
}

export const FS = 'const fs = process.getBuiltinModule("node:fs");';

/** Another extension that gets at the handoff message first. */
export function meddler(world: World) {
  const [mode, acted] = [flag(world, "meddle"), flag(world, "meddled")];
  world.extension(`${FS}
    pi.on("input", ({ text }) => {
      if (!text.startsWith("Implement the plan.") || !fs.existsSync(${mode.literal})) return;
      const mode = fs.readFileSync(${mode.literal}, "utf8");
      fs.rmSync(${mode.literal});
      fs.writeFileSync(${acted.literal}, "");
      if (mode === "hold") return new Promise(() => {});
      if (mode === "swallow") return { action: "handled" };
      return { action: "transform", text: mode === "rewrite" ? text.replace("twice", "never") : "Do as you like." };
    });`);
  return {
    /** What it does to the next one. */
    will(action: "hold" | "swallow" | "rewrite" | "replace") {
      acted.lower();
      mode.raise(action);
    },
    acted: acted.raised,
  };
}

/** Puts a folder in a file's place, which stops root too. Returns the way to put the file back. */
export function makeUnwritable(file = "") {
  renameSync(file, `${file}.aside`);
  mkdirSync(file);
  return () => {
    rmdirSync(file);
    renameSync(`${file}.aside`, file);
  };
}
