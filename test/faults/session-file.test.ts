import { appendFileSync, linkSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SessionManager } from "@mariozechner/pi-coding-agent";
import { expect, test } from "vitest";
import type { PiHost } from "../../src/pi/host/pi-host.js";
import { recordsIn, SessionStore } from "../../src/pi/session/store.js";
import { onHosts } from "../support/on-hosts.js";
import type { RpcPi } from "../support/rpc.js";
import { PLAN, proposes, REVISED, type World, writes } from "../support/world.js";
import { expectGateShut, expectImplements, FS, flag, makeUnwritable, resume } from "./helpers.js";

const TORN = '{"type":"message","id":"0a1b2c3d","mess';

/** Reads a session from disk again, which is much quicker than another process. */
async function load(pi: RpcPi, sessionPath = "") {
  await pi.call("switch_session", { sessionPath });
}

async function transcript(pi: RpcPi) {
  return JSON.stringify((await pi.call("get_messages")).messages);
}

/** While the flag is up, the file cannot be written at the moment that a plan is captured. */
function briefOutage(world: World) {
  const outage = flag(world, "outage");
  const hook = (action: string) => `${FS}
    pi.on("message_end", ({ message }, ctx) => {
      const file = ctx.sessionManager.getSessionFile();
      if (message.role === "assistant" && fs.existsSync(${outage.literal})) { ${action} }
    });`;
  world.extension(hook('fs.renameSync(file, file + ".aside"); fs.mkdirSync(file);'), { first: true });
  world.extension(hook('fs.rmdirSync(file); fs.renameSync(file + ".aside", file);'));
  return outage;
}

test("a record that Pi 0.73 keeps in memory after a failed write is void", () => {
  const sessionManager = SessionManager.inMemory();
  const appendEntry = (type: string, data: unknown) => {
    sessionManager.appendCustomEntry(type, data);
    throw new Error("ENOSPC");
  };
  const store = new SessionStore({ ctx: { sessionManager }, pi: { appendEntry } } as unknown as PiHost);
  expect(() => store.append({ v: 3, type: "exited" })).toThrow("ENOSPC");
  expect(recordsIn(store.branch())).toEqual([{ v: 3, type: "void" }]);
});

onHosts((createWorld) => {
  test("an unwritable file stops approval and exit; once it is back, approval works and a resume has all", async () => {
    const world = await createWorld();
    const first = await world.ready();
    world.reply(proposes(REVISED));
    await first.turn("in French");
    first.post("prompt", { message: "/plan implement" });
    await first.choose("Continue");
    const secondStep = await first.dialog();

    const putBack = makeUnwritable(world.sessionFiles[0]);
    first.reply(secondStep, "Approve");
    await first.notice(/cannot be written \(EISDIR.*Writes stay blocked.*try again/);
    expect(await first.command("/plan --exit")).toContain("cannot be written");
    await first.command("/plan continue");
    expect(await first.command("/plan implement")).toContain("cannot be written");
    expect(first.footer).toMatch(/^plan: planning · revision 2/);
    expect(world.requests).toHaveLength(2);

    putBack();
    await expectImplements(world, first, REVISED);
    await first.kill();
    const second = await resume(world);
    expect(second.footer).toBe("plan: 0/2 steps reported · /plan to review it");
    expect(await second.command("/plan diff")).toContain("+1. Write `hello.txt` in French.");
    expect(await transcript(second)).toContain("add a greeting");
    expect(world.records().filter(({ type }) => type === "approved")).toHaveLength(1);
  });

  test("a revision that could not be written is stored without another request, as soon as it can be", async () => {
    const world = await createWorld();
    const outage = briefOutage(world);
    const pi = await world.ready();
    outage.raise();
    world.reply(proposes(REVISED));
    await pi.turn("in French");
    await pi.notice("cannot be written");
    expect(pi.footer).toBe("plan: ready · revision 2");
    await load(pi, world.sessionFiles[0]);
    expect(await pi.command("/plan show")).toBe(REVISED);

    const putBack = makeUnwritable(world.sessionFiles[0]);
    await pi.command("/plan continue");
    putBack();
    await pi.command("/test-reload");
    expect(pi.footer).toBe("plan: planning · revision 2");
  });

  test("neither an entry that Pi failed to write nor a deleted file cuts the plan off", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    const [file] = world.sessionFiles;
    const loseAnEntry = async () => {
      const putBack = makeUnwritable(file);
      await expect(pi.call("set_session_name", { name: "lost" })).rejects.toThrow("EISDIR");
      putBack();
    };

    await loseAnEntry();
    world.reply(proposes(REVISED));
    await pi.turn("in French");
    await loseAnEntry();
    await pi.call("set_session_name", { name: "stored" });
    await pi.call("new_session");
    await load(pi, file);
    expect(pi.footer).toBe("plan: ready · revision 2");
    expect(await pi.command("/plan --diff 1 2")).toContain("-1. Write `hello.txt`.");

    rmSync(file ?? "");
    await pi.command("/plan continue");
    await pi.call("new_session");
    await load(pi, file);
    expect(pi.footer).toBe("plan: planning · revision 2");
  });

  test("a file that Pi began anew is replaced in one step, and a whole one is only added to", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    const [file = ""] = world.sessionFiles;
    /** What a reader that had opened the file before would find, since a second name shares its bytes. */
    const keep = (name: string) => {
      linkSync(file, join(world.folder, name));
      return () => readFileSync(join(world.folder, name), "utf8");
    };
    const whole = keep("whole");
    const before = whole();
    const putBack = makeUnwritable(file);
    await expect(pi.call("set_session_name", { name: "lost" })).rejects.toThrow("EISDIR");
    putBack();
    await pi.command("/plan continue");
    // Only the early host keeps an entry that it failed to write.
    const added = whole().replace(before, "").trim().split("\n");
    expect(added.map((line) => JSON.parse(line).type)).toEqual(
      world.host.isLatest ? ["custom"] : ["session_info", "custom"],
    );

    rmSync(file);
    await pi.call("set_session_name", { name: "first in a new file" });
    const headless = keep("headless");
    const begun = headless();
    await pi.command("/plan --exit");
    expect([headless(), world.entries()[0].type]).toEqual([begun, "session"]);
  });

  test("a torn last line costs nothing at the next resume or the one after", async () => {
    const world = await createWorld();
    const first = await world.rpc();
    await first.turn("hello before any plan");
    await first.kill();
    const [file = ""] = world.sessionFiles;
    appendFileSync(file, TORN);

    const second = await resume(world);
    await second.turn("one more thing");
    world.reply(proposes(PLAN));
    await second.turn("/plan add a greeting");
    await second.kill();
    appendFileSync(file, TORN);

    const third = await resume(world);
    expect(third.footer).toBe("plan: ready · revision 1");
    world.reply(proposes(REVISED));
    await third.turn("in French");
    await third.kill();

    const fourth = await resume(world);
    expect(fourth.footer).toBe("plan: ready · revision 2");
    expect(await transcript(fourth)).toMatch(/hello before any plan.*one more thing.*in French/);
    await expectImplements(world, fourth, REVISED);
  });

  test("a corrupt, newer or unreadable record shuts the gate and names the cause and the way out", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    const lines = readFileSync(world.sessionFiles[0] ?? "", "utf8").split("\n");
    const faults = [
      ["revised", (line) => line.replace("twice", "never"), /digest does not match/],
      ["revised", (line) => line.replace('"author":"model"', '"author":7'), /"author" is corrupt/],
      ["started", (line) => line.replace(/"v":\d+/, '"v":99'), /newer version.*format 99/],
      ["revised", (line) => line.slice(0, 60), /lost an entry/],
    ] satisfies [string, (line: string) => string, RegExp][];

    for (const [index, [type, damage, cause]] of faults.entries()) {
      const file = join(world.folder, `damaged-${index}.jsonl`);
      writeFileSync(file, lines.map((line) => (line.includes(`"type":"${type}"`) ? damage(line) : line)).join("\n"));
      await load(pi, file);
      expect(await pi.notice(cause)).toContain("/plan --exit");
      await pi.command("/plan implement");
      await expectGateShut(world, pi);

      expect(await pi.command("/plan --exit")).toContain("Plan Mode is off");
      await load(pi, file);
      world.reply(writes(`after-${index}.txt`));
      await pi.turn("now write");
      expect(world.read(`after-${index}.txt`)).toBe("hello\n");
    }
    expect(pi.events.filter(({ method }) => method === "select")).toEqual([]);
  });

  test("--no-session offers save and exit in place of a handoff, and leaves no session file", async () => {
    const world = await createWorld();
    const pi = await world.ready("--no-session");
    expect(await pi.command("/plan status")).toContain("memory only");
    pi.post("prompt", { message: "/plan execute-fresh" });
    expect(await pi.choose("Continue planning")).toMatchObject({ options: ["Continue planning", "Save and exit"] });
    await expectGateShut(world, pi);

    pi.post("prompt", { message: "/plan implement" });
    await pi.choose("Save and exit");
    await pi.choose("Save and exit");
    await pi.notice("nothing was implemented");
    const files = readdirSync(world.folder, { recursive: true, encoding: "utf8" });
    expect(files.filter((name) => name.endsWith(".jsonl"))).toEqual([]);
    const saved = files.filter((name) => name.endsWith("add-a-greeting.md"));
    expect(saved.map((name) => readFileSync(join(world.folder, name), "utf8").trimEnd())).toEqual([PLAN]);
    expect(world.requests).toHaveLength(3);
  });
});
