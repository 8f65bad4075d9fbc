import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { calls, PLAN, type World, writes } from "../support/world.js";

const RIVAL = `
  let session;
  pi.on("session_start", (_, ctx) => { if (process.env.RIVAL_HOLDS) session = ctx.sessionManager; });
  pi.events.on("workflow:mutex:v1", (attempt) => { if (session && attempt.session === session) attempt.busy = true; });
  pi.registerCommand("rival", { handler: async (input, ctx) => {
    session = undefined;
    if (input === "stop") return;
    const attempt = { session: ctx.sessionManager, group: "agent-workflow", busy: false };
    pi.events.emit("workflow:mutex:v1", attempt);
    if (!attempt.busy) session = ctx.sessionManager;
    ctx.ui.notify(attempt.busy ? "busy" : "acquired");
  } });`;

const digest = createHash("sha256").update(PLAN).digest("hex");
const custom = (customType: string, data: object) => ({ type: "custom", customType, data });
const PEERS: Record<string, [string, ...object[]]> = {
  "pi-plan-mode/v1": [
    "ready",
    custom("pi-plan-mode/v1", { phase: "ready", revision: 4, markdown: PLAN, beforeTools: ["read", "write"] }),
  ],
  "pi-plan-mode/state/v2": [
    "ready",
    custom("pi-plan-mode/artifact/v2", { id: digest, sha256: digest, bytes: PLAN.length, markdown: PLAN }),
    custom("pi-plan-mode/state/v2", { phase: "handoff_pending", revision: 2, artifactId: digest }),
  ],
  "plan-mode-state": [
    "ready",
    { type: "custom_message", customType: "plan-mode-context", content: "OLD CONTRACT", display: false },
    custom("plan-mode-state", { enabled: true, awaitingAction: true, latestPlan: PLAN }),
  ],
  "plan-theme-state": [
    "planning",
    {
      type: "message",
      message: {
        role: "toolResult",
        toolCallId: "c",
        toolName: "update_plan_draft",
        content: [],
        details: { revision: 3, digest, content: PLAN },
      },
    },
    custom("plan-theme-state", {
      version: 1,
      active: true,
      planId: "p",
      checkpointRevision: 3,
      checkpointDigest: digest,
    }),
  ],
};

/** A session of one ordinary turn, followed by these entries. */
async function sessionWith(world: World, entries: object[]) {
  await world.headless("-p", "hello");
  const [file] = world.sessionFiles;
  let parentId = world.entries().at(-1).id;
  const lines = entries.map((entry, index) => {
    const line = JSON.stringify({ ...entry, id: `peer${index}`, parentId, timestamp: new Date().toISOString() });
    parentId = `peer${index}`;
    return `${line}\n`;
  });
  writeFileSync(file, lines.join(""), { flag: "a" });
  return file;
}

onHosts((createWorld) => {
  test("the workflow lock is held while planning, and a start that finds it taken changes nothing", async () => {
    const world = await createWorld();
    world.extension(RIVAL);
    const pi = await world.ready();
    expect(await pi.command("/rival")).toBe("busy");
    await pi.implement();
    expect(await pi.command("/rival")).toBe("acquired");
    const records = world.records();
    expect(await pi.command("/plan more")).toContain("Another workflow is active");
    expect(world.records()).toEqual(records);
  });

  test("a restore that finds the lock taken stays off, and comes back once it is free", async () => {
    const world = await createWorld();
    world.extension(RIVAL, { first: true });
    await (await world.ready()).kill();
    const records = world.records();
    world.env.RIVAL_HOLDS = "1";
    const pi = await world.rpc("-c");
    await pi.notice("Another workflow is active");
    await pi.turn("hello");
    expect([pi.footer, world.records()]).toEqual([undefined, records]);
    await pi.command("/rival stop");
    expect(await pi.command("/plan show")).toBe(PLAN);
    expect(pi.footer).toBe("plan: ready · revision 1");
  });

  test.each(Object.keys(PEERS))("a plan in %s is carried over by appending, and not as approved", async (format) => {
    const world = await createWorld();
    const [phase, ...entries] = PEERS[format];
    const file = await sessionWith(world, entries);
    const before = readFileSync(file, "utf8");
    const pi = await world.rpc("-c");
    expect(pi.footer).toBe(`plan: ${phase} · revision 1`);
    expect(await pi.command("/plan show")).toBe(PLAN);

    world.reply(writes());
    await pi.turn("go ahead");
    expect(world.read("hello.txt")).toBeUndefined();
    expect(world.sent().filter((text) => text.includes(PLAN))).toHaveLength(1);
    expect(world.sent()).not.toContain("OLD CONTRACT");
    expect(readFileSync(file, "utf8").startsWith(before)).toBe(true);
  });

  test("a broken settings file is named with its key, and never loosens the gate", async () => {
    const world = await createWorld();
    const file = join(world.agentDir, "plan-review.json");
    world.write(".pi/plan-review.json", '{"policy": "open"}');
    const pi = await world.rpc();
    for (const [content, named] of [
      ['{"policy": "opne", "planDir": "docs"}', `${file}: "policy" is wrong`],
      ['{"policy": "open",', `${file} cannot be used`],
    ]) {
      world.settings(content);
      world.reply(calls("bash", { command: "ls" }));
      await pi.turn("/plan look");
      await pi.notice(named);
      expect(world.results.at(-1)).toContain("strict policy");
      await pi.command("/plan --exit");
    }
    world.settings({ keys: { aprove: "y" } });
    expect(await pi.command("/plan")).toContain(`${file}: "keys.aprove" is not a command`);
    expect(await pi.command("/plan settings")).toContain('policy: "guarded"');
  });
});
