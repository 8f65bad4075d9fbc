import { cleanup, render } from "ink-testing-library";
import { afterEach, expect, test } from "vitest";
import { ApprovalDialog } from "../../components/ApprovalDialog.js";
import { DiffPane } from "../../components/DiffPane.js";
import { FeedbackForm } from "../../components/FeedbackForm.js";
import { Header } from "../../components/Header.js";
import { MultilineEditor } from "../../components/MultilineEditor.js";
import { PlanViewer } from "../../components/PlanViewer.js";
import { ReviewApp } from "../../components/ReviewApp.js";
import { PaletteContext } from "../../hooks/use-palette.js";
import { ansiPalette } from "../../src/text/palette.js";
import { drive, sessionWith } from "../support/review.js";
import { KEY, pasted } from "../support/terminal.js";
import { until } from "../support/until.js";

afterEach(cleanup);

const row = { kind: "plan", isCursor: false, isSelected: false } as const;
const field = { numberWidth: 0, rows: [{ text: "first" }, { text: "se", caret: { under: "c", after: "ond" } }] };

test("PlanViewer draws the cursor, the selection and each kind of mark without colour", () => {
  const rows = [
    { ...row, text: "new", mark: "added" as const, isSelected: true },
    { ...row, text: "reworded", mark: "changed" as const, isCursor: true },
    { ...row, text: "removed: old", mark: "removed" as const },
  ];
  expect(render(<PlanViewer rows={rows} height={4} />).lastFrame()).toMatchInlineSnapshot(`
    "▌+ new
    ❯~ reworded
     − removed: old
    "
  `);
});

test("DiffPane fills its height", () => {
  expect(render(<DiffPane rows={["1   - a", "  1 + b"]} height={3} />).lastFrame()).toMatchInlineSnapshot(`
    " 1   - a
       1 + b
    "
  `);
});

test("MultilineEditor numbers lines but not their continuations, and inverts the cell under the caret", () => {
  const numbered = { numberWidth: 3, rows: [{ ...field.rows[0], lineNumber: 9 }, field.rows[1]] };
  const editor = <MultilineEditor field={numbered} width={20} height={2} />;
  expect(render(editor).lastFrame()).toMatchInlineSnapshot(`
    "  9 first
        second"
  `);
  expect(render(<PaletteContext value={ansiPalette}>{editor}</PaletteContext>).lastFrame()).toContain(
    "se\x1b[7mc\x1b[27mond",
  );
});

test("FeedbackForm puts the field under what it is about", () => {
  expect(
    render(<FeedbackForm context={["> quoted"]} label="More" field={field} width={20} height={4} />).lastFrame(),
  ).toMatchInlineSnapshot(`
    "  > quoted
    ─ More ─────────────
      first
      second"
  `);
});

test("ApprovalDialog points at one choice, in green only when Enter would approve", () => {
  const dialog = (selected: number) => (
    <ApprovalDialog
      step={2}
      text={["revision 1"]}
      height={3}
      choices={["Cancel", "Approve"].map((text, index) => ({ text, isFirst: true, isSelected: index === selected }))}
    />
  );
  expect(render(dialog(0)).lastFrame()).toMatchInlineSnapshot(`
    "  revision 1
      ❯ Cancel
        Approve"
  `);
  const isGreen = (selected: number) =>
    render(<PaletteContext value={ansiPalette}>{dialog(selected)}</PaletteContext>)
      .lastFrame()
      ?.includes("\x1b[32m");
  expect([isGreen(0), isGreen(1)]).toEqual([false, true]);
});

test("Header gives up facts from the end before it gives up the title", () => {
  const header = (width: number) =>
    render(
      <Header title="A rather long title" facts={["revision 2", "+1 −1", "line 1/9"]} width={width} />,
    ).lastFrame();
  expect([header(34), header(20)]).toEqual([" A rather lo…  revision 2 · +1 −1", " A rat…  revision 2"]);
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
    [KEY.up + KEY.up, "❯ Exit without publishing"],
  ]);
  expect((await finish(KEY.enter)).kind).toBe("exit");
});
