// @module-tag slow
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { capturePlan, REJECTIONS, tidyPlan } from "../../src/core/capture.js";
import { createMemoryStore } from "../../src/core/memory-store.js";
import { digestOf } from "../../src/core/plan-text.js";
import { replay } from "../../src/core/records.js";
import { Refusal } from "../../src/core/refusal.js";
import { PlanSession } from "../../src/core/session.js";
import { parseCommand, VERBS } from "../../src/pi/commands/verbs.js";
import { createKeyDecoder } from "../../src/text/keys.js";
import { drive } from "../support/review.js";
import { KEY, pasted } from "../support/terminal.js";
import { anyText, seeded, soupOf } from "./seed.js";

const RUNS = seeded(2000);
const cuts = fc.array(fc.nat(), { maxLength: 12 });

function cutUp(text: string, places: number[], mayCut = (_at: number) => true) {
  const ends = [...new Set(places.map((place) => place % (text.length + 1)))].filter(mayCut).sort((a, b) => a - b);
  return [0, ...ends].map((start, index) => text.slice(start, ends[index]));
}

describe("capturePlan", () => {
  const [OPEN, CLOSE] = ["<proposed_plan>", "</proposed_plan>"];

  test("a plan is always a whole, tidy piece of the reply, and a rejection always has a cause", () => {
    const reply = soupOf(
      `\n${OPEN}\n`,
      `\n${CLOSE}\n`,
      OPEN,
      CLOSE,
      "\n",
      "\r\n",
      "\r",
      "```",
      "~~~",
      "- ",
      " ",
      "step",
    );
    fc.assert(
      fc.property(reply, (text) => {
        const found = capturePlan([text]);
        if (found.kind === "rejected") expect(REJECTIONS).toHaveProperty(found.cause);
        if (found.kind !== "plan") return;
        expect(found.plan).toBe(tidyPlan(found.plan));
        const between = tidyPlan(text).split(found.plan);
        expect(between.some((part) => part.trimEnd().endsWith(OPEN))).toBe(true);
        expect(between.some((part) => part.trimStart().startsWith(CLOSE))).toBe(true);
      }),
      RUNS,
    );
  });

  test("a well-formed plan arrives exactly, wherever the provider cuts the reply", () => {
    const part = fc.oneof(
      anyText.map((text) => `step ${text.replace(/[\r\n]/g, "")}.`),
      fc.constantFrom(
        "",
        "# Title",
        `Write \`${OPEN}\` first.`,
        `\`\`\`\n${CLOSE}\n\`\`\``,
        `~~~~\n~~~\n${OPEN}\n~~~~`,
      ),
    );
    fc.assert(
      fc.property(fc.array(part), fc.constantFrom("\n", "\r\n"), cuts, (parts, newline, places) => {
        const plan = ["# Plan", ...parts, "End."].join("\n");
        const reply = `Here.\n${OPEN}\n${plan}\n${CLOSE}\nDone.`.replaceAll("\n", newline);
        expect(capturePlan(cutUp(reply, places))).toEqual({ kind: "plan", plan });
      }),
      RUNS,
    );
  });

  test.each([" ", "\n", " \n", "`", "- ", "1", `${OPEN} `])("a megabyte of %j is read to its end", (piece) => {
    const found = capturePlan([`${OPEN}\n${piece.repeat(2 ** 20 / piece.length)}x\n${CLOSE}`]);
    expect([found.kind, found.plan.at(-1)]).toEqual(["plan", "x"]);
  });
});

describe("createKeyDecoder", () => {
  const decodeAll = (chunks: string[]) => chunks.flatMap(createKeyDecoder());
  const noise = soupOf(
    "\x1b",
    "\x1b[",
    "\x1bO",
    "\x1b]",
    "\x07",
    ...";:<?~uMC 019",
    "27",
    "55357",
    "99999999999",
    "\r",
  );

  test("no input makes it throw, or type anything but whole characters", () => {
    fc.assert(
      fc.property(noise, cuts, (text, places) => {
        for (const input of decodeAll(cutUp(text, places))) {
          if (input.type === "key") expect(input.text ?? "").not.toMatch(/[\0-\x1f\x7f\p{Surrogate}]/u);
        }
      }),
      RUNS,
    );
  });

  test("keys, pastes and a terminal's replies mean the same however they are cut into chunks", () => {
    const { escape: _, ...keys } = KEY;
    const replies = ["\x1b[?62;4c", "\x1b[?2026;2$y", "\x1b]11;rgb:aaaa/cccc/eeee\x07", "\x1bP>|xterm(390)\x1b\\"];
    const sequence = fc.oneof(
      fc.constantFrom(...Object.values(keys), ...replies, "\x1bOC", "\x1b[97;5u", "\x1b[27;2;13~", "\x1b[1;1:3C"),
      fc.string({ unit: "grapheme", maxLength: 3 }),
      soupOf("\r", KEY.right, "\x1b", "\x1b[20").map(pasted),
    );
    fc.assert(
      fc.property(fc.array(sequence), cuts, (sequences, places) => {
        const text = sequences.join("");
        // A chunk that ends in Esc, or in Esc and a character, is a key of its own: Esc, or Alt with that character.
        const isAKey = (at: number) => /(?<!\x1b\][^\x07]+|\x1bP[^\\]+)\x1b[\]OP]?$/.test(text.slice(0, at));
        const inPaste = (at: number) => text.lastIndexOf("\x1b[200~", at - 6) > text.lastIndexOf("\x1b[201~", at - 6);
        const chunks = cutUp(text, places, (at) => (at >= 6 && inPaste(at)) || !isAKey(at));
        expect(decodeAll(chunks)).toEqual(sequences.flatMap((each) => decodeAll([each])));
      }),
      RUNS,
    );
  });

  test("a paste releases no key, even if it holds the end marker", () => {
    fc.assert(
      fc.property(soupOf("\x1b[201~", KEY.right, "\r", "a", "\x1b"), (text) => {
        expect(decodeAll([pasted(text)])).toEqual([{ type: "paste", text }]);
      }),
      RUNS,
    );
  });

  test("no unfinished sequence jams the keyboard", () => {
    fc.assert(
      fc.property(noise, (text) => {
        expect(decodeAll([text, KEY.enter, KEY.ctrlC]).at(-1)).toEqual({ type: "key", name: "ctrl+c" });
      }),
      RUNS,
    );
  });
});

test("parseCommand gives a verb, the task as typed, or a refusal, and a flag is never a task", () => {
  const input = soupOf(...Object.keys(VERBS), "--", "--", "-", "-h", " ", " ", "=", "\n", "constructor", "__proto__");
  fc.assert(
    fc.property(input, (text) => {
      let command: ReturnType<typeof parseCommand>;
      try {
        command = parseCommand(text, "building");
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
        expect(text.trim()).toMatch(/^-/);
        return;
      }
      if (command.kind === "bare") expect(text.trim()).toBe("");
      if (command.kind === "task") expect(command.text).toBe(text.trim());
      if (command.kind === "task") expect(command.text).not.toMatch(/^--?[a-z]/i);
      if (command.kind !== "verb") return;
      expect(Object.keys(VERBS)).toContain(command.verb);
      expect(text.trim().endsWith(command.argument)).toBe(true);
      if (command.argument) expect(VERBS[command.verb]).toHaveProperty("takes");
    }),
    RUNS,
  );
});

describe("replay", () => {
  const store = createMemoryStore();
  const session = new PlanSession(store);
  session.startRound();
  for (const plan of ["# A\n\n- one", "# B\n\n- two", "# A\n\n- one"]) session.revise(plan, "model");
  const comment = { id: "c", revision: 2, start: 2, end: 2, heading: "B", text: "why?", sent: false };
  session.dispatch({ type: "seen", revision: 2 });
  session.dispatch({ type: "commented", comment });
  session.dispatch({ type: "drafted", field: "plan", draft: { text: "half", revision: 1 } });
  session.dispatch({ type: "drafted", field: "c", draft: { text: "half", revision: 2, lines: { start: 0, end: 0 } } });
  session.approve(session.openApproval(), { target: "current", withNotes: true });

  const pathsIn = (value: unknown): string[][] =>
    value && typeof value === "object"
      ? Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])])
      : [];
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, 0, 1, 2, 7, 2 ** 40, "__proto__"));
  const damaged = fc
    .array(fc.tuple(fc.constantFrom(...pathsIn(store.records)), value), { minLength: 1, maxLength: 3 })
    .map((changes) => {
      const records = structuredClone(store.records);
      for (const [path, replacement] of changes) {
        // biome-ignore lint/suspicious/noExplicitAny: a walk through JSON
        const parent = path.slice(0, -1).reduce((at: any, key) => at?.[key], records);
        if (parent && typeof parent === "object") parent[path.at(-1) ?? ""] = replacement;
      }
      return JSON.parse(JSON.stringify(records));
    });

  test("damaged records never open the gate or yield a forged plan, and an exit is always the way out", () => {
    fc.assert(
      fc.property(fc.oneof(damaged, fc.shuffledSubarray(store.records, { minLength: 1 })), (records) => {
        const after = createMemoryStore();
        const restored = new PlanSession(after);
        restored.restore(records);
        // A draft alone, with no round to belong to, changes nothing.
        fc.pre(records.some((record: { type?: string }) => record?.type !== "drafted"));
        expect(restored.isGateShut).toBe(true);
        expect(restored.handoff).toBeUndefined();
        for (const { text, digest } of restored.round?.revisions ?? []) expect(digestOf(text)).toBe(digest);

        restored.dispatch({ type: "exited" });
        expect(replay([...records, ...after.records]).state).toEqual(restored.state);
        expect(restored.isGateShut).toBe(false);
      }),
      RUNS,
    );
  });

  test("whatever is left of damaged records can be read on every screen", async () => {
    await fc.assert(
      fc.asyncProperty(damaged, async (records) => {
        const restored = new PlanSession(createMemoryStore());
        restored.restore(records);
        fc.pre(restored.phase !== "off" && restored.latest !== undefined);
        for (const keys of ["]c", "f", "e", "d", "h\r", "a"]) {
          const review = drive(restored);
          review.wait();
          for (const key of keys) review.send(key);
          expect(review.pane.title).not.toBe("");
          review.controller.dispatch({ type: "close" });
        }
      }),
      seeded(400),
    );
  });
});
