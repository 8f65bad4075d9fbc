import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSettings } from "../../src/io/settings.js";
import { keyProblems } from "../../src/review/kit/keymap.js";
import { ROOT } from "../support/hosts.js";
import { onHosts, worldFor } from "../support/on-hosts.js";
import { sessionWith } from "../support/review.js";

const sample = (name: string) => readFileSync(`${ROOT}/test/fixtures/formats/${name}`, "utf8");

onHosts((createWorld) => {
  test("a session with version 1 records opens whole: revisions, comments, drafts and publication", async () => {
    const world = await createWorld();
    const file = join(world.folder, "session.jsonl");
    writeFileSync(file, sample("session-v1.jsonl").replace("PROJECT", world.project));
    world.write("PLAN.md", "# Plan: add a greeting\n\n1. Write `hello.txt` in French.\n2. Check it twice.\n3. Rest.");
    const pi = await world.tui(["--session", file]);
    await pi.submit("/plan status", /ready · revision 3 .* up to date in PLAN\.md/);
    await pi.submit("/plan review");
    await pi.seeReady(/In French sent · passage changed .* 3\. Rest\. ┃ #2 Not too long not sent/);
    await pi.press("h", /revision 3 you .* revision 2 model .* revision 1 model/);
    await pi.press("qf", "Half a typed thought");
  });
});

test("a session with version 2 records opens whole: threads, the note, a drop and a comment on a file", () => {
  const entries = sample("session-v2.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const session = sessionWith();
  session.restore(entries.flatMap(({ customType, data }) => (customType === "pi-plan-review/record" ? data : [])));
  expect([session.problem, session.phase, session.latest?.number]).toEqual([undefined, "ready", 4]);
  expect(session.round?.drafts.plan?.text).toBe("# Plan: send a greeting\n\n1. Write `hello.txt` in Welsh.\n2. Rest.");
  expect(session.note()).toMatchObject({ text: "Mind the encoding.", earlier: ["Let me look."], revision: 2 });
  expect(session.round?.comments).toMatchObject([
    { number: 1, isResolved: true, replies: [{ text: "Done.", isNew: false }] },
    { number: 2, answer: "Once will do.", replies: [{ text: "Once may be luck.", isNew: false }] },
    { number: 3, sent: false, file: { path: "hello.txt", quote: "hello" } },
  ]);
  expect(session.composeFeedback("")).toContain("do not implement it:\n\n> 2. Check it twice.");
});

test("version 1 settings apply as written", async () => {
  const world = await worldFor();
  world.settings(sample("plan-review-v1.json"));
  expect(loadSettings(world.agentDir, keyProblems)).toMatchObject({
    problems: [],
    values: JSON.parse(sample("plan-review-v1.json")),
  });
});
