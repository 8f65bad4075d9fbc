import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { BARE_PASTE_WAIT_MS, createKeyReader, ESCAPE_WAIT_MS, SEQUENCE_WAIT_MS } from "../../src/text/key-reader.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A number is a wait in milliseconds. */
function read(...steps: (string | number)[]) {
  const names: string[] = [];
  const reader = createKeyReader((input) => names.push(input.type === "key" ? input.name : input.type));
  for (const step of steps) typeof step === "number" ? vi.advanceTimersByTime(step) : reader.write(step);
  return names;
}

test.each([
  ["an arrow whose bytes arrive apart is one key", ["\x1b", 20, "[", 20, "C", "\x1b", 20, "O", "A"], ["right", "up"]],
  ["Esc alone arrives after a moment", ["\x1b", ESCAPE_WAIT_MS], ["escape"]],
  ["Esc and a quick letter are two keys, not Alt", ["\x1b", "s"], ["escape", "s"]],
  ["two quick Escapes are two keys", ["\x1b", "\x1b", ESCAPE_WAIT_MS], ["escape", "escape"]],
  ["Esc, [ and C at a person's pace are no arrow", ["\x1b", 120, "[", 120, "C"], ["escape", "[", "C"]],
  ["the start of a sequence does not join a later key", ["\x1b[", SEQUENCE_WAIT_MS, "C"], ["C"]],
  ["an old-style mouse report in pieces is no text", ["\x1b", "[M", " a", "b", "j"], ["mouse", "j"]],
  ["a slow paste stays one paste", ["\x1b[200~a\x1b", 5000, "[201~"], ["paste"]],
])("%s", (_, steps, expected) => {
  expect(read(...steps)).toEqual(expected);
});

test("a long text without brackets is one paste, to its short last read, and a key after it comes after it", () => {
  const inputs: unknown[] = [];
  const reader = createKeyReader((input) => inputs.push(input));
  const start = "a line\r".repeat(600);
  for (const chunk of [start, "\nend\r", "\x13"]) reader.write(chunk);
  expect(inputs).toEqual([
    { type: "paste", text: `${start}\nend\r` },
    { type: "key", name: "ctrl+s" },
  ]);
  expect(read(start, BARE_PASTE_WAIT_MS, "\r")).toEqual(["paste", "enter"]);
  expect(read("\x1b[200~", start, "\x1b[201~")).toEqual(["paste"]);
  expect(read("\x1b[B".repeat(300))).toHaveLength(300);
});
