// @module-tag slow
import { join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { AGENT_NAMES } from "../../src/cli/agents/index.js";
import { runHook } from "../../src/cli/hook/hook.js";
import { recallAll } from "../../src/cli/hook/memory.js";
import { RequestFolder, requestsFolder } from "../../src/cli/hook/requests.js";
import { stampOf } from "../../src/io/presence.js";
import { seeded } from "../faults/seed.js";
import type { Json } from "../support/rpc.js";
import { put, recorded } from "./hook-world.js";

// The hook's pauses take no real time here, so that hundreds of events fit into a second.
vi.mock("node:timers/promises", async () => {
  const { setImmediate } = await vi.importActual<typeof import("node:timers/promises")>("node:timers/promises");
  return { setTimeout: (ms: number) => setImmediate(vi.setSystemTime(Date.now() + ms)) };
});

afterAll(() => vi.doUnmock("node:timers/promises"));

const RUNS = seeded(300);
const APPROVAL = /"(permissionDecision|behavior|decision)":"(allow|approve)"|"systemMessage":"You approved|"prompt":/;
const WORDS = [
  "allow",
  "",
  "..",
  "../../../project/README.md",
  "a\0b",
  "\x1b[2J",
  "x".repeat(5000),
  "Implement the plan.",
];
const FIELDS = ["decision", "permissionDecision", "tool_input", "tool_response", "plan", "verdict", "__proto__"];

/** The paths of all values in an event. */
const pathsIn = (value: Json): string[][] =>
  typeof value === "object" && value
    ? Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])])
    : [];

const withValue = (event: Json, [key, ...rest]: string[], value: unknown): Json => ({
  ...event,
  [key]: rest.length > 0 ? withValue(event?.[key], rest, value) : value,
});

/** Recorded events with some values changed, the same cut short, and noise. */
function inputsLike(events: Json[], folder: string) {
  const names = events.map((event) => event.hook_event_name);
  const value = fc.oneof(fc.constantFrom(undefined, folder, ...WORDS, ...names), fc.jsonValue({ maxDepth: 2 }));
  const changed = fc.constantFrom(...events).chain((event) => {
    const change = fc.tuple(fc.constantFrom(...pathsIn(event), ...FIELDS.map((field) => [field])), value);
    return fc
      .array(change, { minLength: 1, maxLength: 3 })
      .map((changes) => Buffer.from(JSON.stringify(changes.reduce((sum, each) => withValue(sum, ...each), event))));
  });
  const cut = fc.tuple(changed, fc.nat(400)).map(([bytes, end]) => bytes.subarray(0, end));
  return fc.oneof({ weight: 8, arbitrary: changed }, cut, fc.uint8Array().map(Buffer.from));
}

test.each(AGENT_NAMES)("%s: no event is answered with an approval", async (agent) => {
  const { world, events, plans } = await recorded(agent);
  world.write("README.md", "# Not a plan");
  const env = { ...world.env, GEMINI_PLANS_DIR: plans };
  for (const name of Object.keys({ ...process.env, ...env })) vi.stubEnv(name, env[name]);
  // This stands for a person who closes every review.
  put(join(requestsFolder(), `waiter.${stampOf(process.ppid)}.lock`), "");
  let reviews = 0;
  const person = setInterval(() => {
    for (const request of RequestFolder.all().filter((each) => each.take())) {
      request.answer({ kind: "undecided", reason: "The review was closed." });
      reviews++;
    }
  });
  onTestFinished(() => {
    clearInterval(person);
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });

  await fc.assert(
    fc.asyncProperty(inputsLike(Object.values(events), world.project), async (input) => {
      const { output, exitCode } = await runHook(agent, Readable.from([input]));
      expect([exitCode, JSON.parse(output.trim().split("\n").at(-1))]).toEqual([0, expect.any(Object)]);
      expect(output).not.toMatch(APPROVAL);
      expect(output).not.toContain("\\u001b");
      expect(output).not.toContain("This is a bug");
      expect(recallAll().filter(({ memory }) => memory.decision?.approval || memory.following)).toEqual([]);
    }),
    RUNS,
  );
  expect(reviews).toBeGreaterThan(10);
  expect(world.read("README.md")).toBe("# Not a plan");
});
