import { cleanup, render } from "ink-testing-library";
import { afterEach, expect, test, vi } from "vitest";
import { ApprovalDialog } from "../../components/ApprovalDialog.js";
import { Body } from "../../components/Body.js";
import { DiffPane } from "../../components/DiffPane.js";
import { Header } from "../../components/Header.js";
import { MultilineEditor } from "../../components/MultilineEditor.js";
import { PlanViewer } from "../../components/PlanViewer.js";
import { ReviewApp } from "../../components/ReviewApp.js";
import { PaletteContext } from "../../hooks/use-palette.js";
import { ansiPalette } from "../../src/text/palette.js";
import { phrase, span } from "../../src/text/phrase.js";
import { drive, sessionWith } from "../support/review.js";
import { onScreen } from "../support/screen.js";
import { KEY, pasted } from "../support/terminal.js";
import { until } from "../support/until.js";

afterEach(cleanup);

// Counts renders: the body is rendered once in each.
vi.mock("../../components/Body.js", { spy: true });

const inColour = (element) => render(<PaletteContext value={ansiPalette}>{element}</PaletteContext>).lastFrame();
const passages = (...rows) => ({
  rows: rows.map(([row, state]) => ({ row, isCursor: state === "cursor", isSelected: state === "selected" })),
  rowsAboveField: rows.length,
});

test("PlanViewer draws the cursor, the selection, a comment and each kind of mark without colour", () => {
  const content = passages(
    [{ kind: "plan", text: "new", mark: "added" }, "selected"],
    [{ kind: "plan", text: "reworded", mark: "changed" }, "cursor"],
    [{ kind: "comment", indent: 2, label: "", words: phrase("why?") }],
    [{ kind: "removed", text: "old", mark: "removed" }],
  );
  expect(render(<PlanViewer content={{ ...content, query: "" }} width={20} hasFocus />).lastFrame()).toBe(
    ["▌+ new", "❯~ reworded", "     ┃ why?", " − old"].join("\n"),
  );
});

test("a comment does not have the colour of inline code", () => {
  const content = passages([{ kind: "comment", indent: 0, label: "", words: [span("own", "why?")] }]);
  expect(inColour(<PlanViewer content={{ ...content, query: "" }} width={20} hasFocus />)).not.toContain(
    ansiPalette.code("x").split("x")[0],
  );
});

test("DiffPane numbers and signs typed rows, and inverts the words that differ", () => {
  const part = (kind, words, isFirst = true) => ({ line: { kind, oldLine: 0, newLine: 1 }, words, isFirst });
  const content = passages(
    [{ kind: "line", part: part("removed", phrase("a ", span("differs", "cat"))) }, "cursor"],
    [{ kind: "line", part: part("added", phrase("a dog")) }],
    [{ kind: "line", part: part("added", phrase("and more"), false) }],
    [{ kind: "pair", right: part("added", phrase("new")) }],
  );
  const pane = <DiffPane content={{ ...content, digits: 1 }} width={45} hasFocus />;
  expect(render(pane).lastFrame()).toBe(
    ["❯1   - a cat", "   2 + a dog", "   ↪ + and more", `${" ".repeat(22)}│ 2 + new`].join("\n"),
  );
  expect(inColour(pane)).toContain("\x1b[7mcat\x1b[27m");
});

test("MultilineEditor numbers lines but not their continuations, and inverts the cell under the caret", () => {
  const rows = [
    { text: "first", lineNumber: 9 },
    { text: "se", caret: { under: "c", after: "ond" } },
  ];
  const editor = <MultilineEditor field={{ numberWidth: 3, height: 2, rows }} width={20} />;
  expect(render(editor).lastFrame()).toBe("  9 first\n    second");
  expect(inColour(editor)).toContain("se\x1b[7mc\x1b[27mond");
});

test("ApprovalDialog points at one choice, in green only when Enter would approve", () => {
  const dialog = (selected: number) => (
    <ApprovalDialog
      step={2}
      text={[{ kind: "warning", words: phrase("a draft"), isFirst: true }]}
      width={20}
      choices={["Cancel", "Approve"].map((label, index) => ({
        index,
        words: phrase(label),
        isFirst: true,
        isSelected: index === selected,
      }))}
    />
  );
  expect(render(dialog(0)).lastFrame()).toBe("! a draft\n❯ Cancel\n  Approve");
  expect([0, 1].map((selected) => inColour(dialog(selected))?.includes("\x1b[32m"))).toEqual([false, true]);
});

test("Header gives up facts from the end before it gives up the title", () => {
  const facts = ["revision 2", "+1 −1", "line 1/9"].map((fact) => phrase(fact));
  const header = (width: number) =>
    render(<Header title="A rather long title" facts={facts} width={width} />).lastFrame();
  expect([header(34), header(20)]).toEqual([" A rather lo…  revision 2 · +1 −1", " A rat…  revision 2"]);
});

test("React renders once for a key, and once for a burst of them", async () => {
  const review = onScreen(sessionWith("- one\n- two\n- three"));
  for (const keys of ["j", "jkjk"]) {
    vi.mocked(Body).mockClear();
    await review.press(keys);
    review.ink.frame();
    await new Promise(setImmediate);
    expect(Body).toHaveBeenCalledTimes(1);
  }
});

/** Types real key bytes into Ink's stdin, each step waiting for what it should show. */
async function play(steps: [keys: string, shown: string][]) {
  const session = sessionWith("# Plan: greet\n\n- say hello");
  const review = drive(session);
  const { stdin, lastFrame } = render(<ReviewApp controller={review.controller} />);
  for (const [keys, shown] of steps) {
    review.wait();
    stdin.write(keys);
    await until(
      () => lastFrame()?.includes(shown),
      () => `${shown} in\n${lastFrame()}`,
    );
  }
  const finish = (keys: string) => {
    review.wait();
    stdin.write(keys);
    return review.controller.outcome;
  };
  return { session, finish };
}

test("approving by keyboard", async () => {
  const { finish } = await play([
    ["a", "Step 1 of 2"],
    [KEY.enter, "❯ Cancel"],
    [KEY.down, "❯ Approve"],
  ]);
  expect((await finish(KEY.enter)).kind).toBe("approved");
});

test("editing by keyboard, where a pasted line break is text and Backspace is not Delete", async () => {
  const { session } = await play([
    ["je", "Edit the plan"],
    [`${pasted("- wave\r")}xy${KEY.left}${KEY.backspace}${KEY.delete}`, "4 - say hello"],
    [KEY.save, "revision 2"],
  ]);
  expect(session.latest?.text).toBe("# Plan: greet\n\n- wave\n- say hello");
});

test("sending feedback by keyboard", async () => {
  const { finish } = await play([
    ["f", "What should change?"],
    ["louder", "louder"],
  ]);
  expect(await finish(KEY.save)).toMatchObject({ kind: "feedback", text: "louder" });
});

test("exiting by keyboard", async () => {
  const { finish } = await play([
    ["x", "❯ Continue planning"],
    [KEY.up + KEY.up, "❯ Exit without saving"],
  ]);
  expect((await finish(KEY.enter)).kind).toBe("exit");
});
