// A front end as it was written against version 0.1.0. It knows only the snapshot fields and actions of that release.
import { expect, test } from "vitest";
import {
  createKeyDecoder,
  createMemoryStore,
  createReview,
  KEY_PAUSE_MS,
  PlanSession,
} from "../../src/review/index.js";
import { widthOf } from "../../src/text/cells.js";

function drawField({ rows, numberWidth, placeholder }) {
  return rows.map(({ text, lineNumber, caret }) => {
    const margin = numberWidth > 0 ? `${String(lineNumber ?? "").padStart(numberWidth)} ` : "  ";
    return margin + text + (caret ? (caret.under || " ") + (placeholder ?? caret.after) : "");
  });
}

function drawBody(view): string[] {
  switch (view.screen) {
    case "viewer":
      return view.rows.map(({ text, mark, isCursor }) => {
        const sign = mark ? { added: "+", changed: "~", removed: "-" }[mark].padEnd(1) : " ";
        return `${isCursor ? ">" : " "}${sign} ${text}`;
      });
    case "diff":
    case "help":
      return view.rows.map((row: string) => ` ${row.trimEnd()}`);
    case "editor":
      return drawField(view.field);
    case "form":
      return [...view.context.map((row: string) => `  ${row.trimEnd()}`), view.label, ...drawField(view.field)];
    case "approval":
    case "menu":
      return [
        ...view.text.map((row: string) => `  ${row.trimEnd()}`),
        ...view.choices.map(
          ({ text, isSelected, isFirst }) => `  ${isSelected && isFirst ? ">" : " "} ${text.trimEnd()}`,
        ),
      ];
    case "too-small":
    case "blank":
      return [];
    default:
      throw new Error(`This front end does not know the screen ${view.screen}`);
  }
}

function frontEnd(size, opening?) {
  const session = new PlanSession(createMemoryStore());
  session.startRound();
  session.revise("# Plan: greet\n\n## Steps\n\n- say hello\n- wave\n- leave", "model");
  session.revise("# Plan: greet\n\n## Steps\n\n- say hello twice\n- leave", "model");
  let time = 0;
  const files = {
    folder: "plans",
    normalize: (path) => path,
    inspect: async () => ({ kind: "absent" }),
    write: async () => "",
  };
  const host = { files, destinations: () => [{ target: "current", label: "Here" }] };
  const review = createReview({ session, host, opening, size, now: () => time });
  const decode = createKeyDecoder();
  return {
    outcome: review.outcome,
    async type(keys: string) {
      time += KEY_PAUSE_MS;
      for (const input of decode(keys)) review.dispatch(input);
      await new Promise(setImmediate);
      const { view, bodyHeight, hints, notice } = review.getSnapshot();
      const body = drawBody(view);
      expect(body.length).toBeLessThanOrEqual(bodyHeight);
      expect(body.filter((row) => widthOf(row) > size.columns)).toEqual([]);
      const footer = hints.map(({ key, label }) => `${key} ${label}`).join("  ");
      return [view.screen, view.title, ...(view.facts ?? []), ...body, ...(notice?.rows ?? []), footer].join("\n");
    },
  };
}

const SIZES = [
  { columns: 80, rows: 24 },
  { columns: 160, rows: 45 },
];

test.each(SIZES)("it draws and drives every screen of the review at $columns x $rows", async (size) => {
  const review = frontEnd(size);
  const tour: [keys: string, shown: RegExp][] = [
    ["]", /^viewer\n.*>~ • say hello.*twice.*a approve/s],
    ["\x1b[<0;5;5M\t", /^viewer\n.*>~ • say hello/s],
    ["c", /^form\nComment on line 5\n.*> - say hello twice\nYour comment\n.*What should change here\?/s],
    ["Once.\x13", /^viewer\n.*┃ .*Once\./s],
    ["f", /^form\nFeedback\n.*> - say hello twice\n {2}Once\.\nAnything else/s],
    ["\x1b", /^viewer/],
    ["o", /^menu\nOutline\n.*Plan: greet\n +Steps\n {2}> +1\. say hello/s],
    ["kk\r", /^viewer\n.*> {2}# Plan: greet/s],
    ["d", /^diff\nChanges\nrevision 1 → 2\n.*- - wave/s],
    ["t", /^diff\n.*\+ - say hello twice/s],
    ["qh", /^menu\nHistory\n.*> revision 2.*revision 1/s],
    ["q?", /^help\nKeys\n.*approve, in two steps/s],
    ["qe", /^editor\nEdit the plan\n.* {2}1 # Plan: greet/s],
    ["\x1b", /^viewer/],
    ["s", /^menu\nSave the plan\n.*Save/s],
    ["G\r", /^form\nSave the plan\n.*Path\n {2}plans\//s],
    ["\x1b", /^menu/],
    ["q", /^viewer/],
    ["x", /^menu\nLeave the review\?/],
    ["q", /^viewer/],
    ["a", /^approval\nApprove the plan\nStep 1 of 2\n.*Once\./s],
    ["\r", /^approval\n.*Step 2 of 2.*> Cancel/s],
    ["\x1b[C", /> Approve/],
  ];
  for (const [keys, shown] of tour) expect(await review.type(keys)).toMatch(shown);
  await review.type("\r");
  expect(await review.outcome).toMatchObject({ kind: "approved", handoff: { revision: { number: 2 } } });
});

test.each(SIZES)("it answers questions and chooses tools at $columns x $rows", async (size) => {
  const options = ["Yes", "No"].map((label) => ({ label, description: `Say ${label}` }));
  const asked = frontEnd(size, {
    screen: "questions",
    questions: [{ id: "q", header: "Wave", question: "Wave?", options }],
  });
  expect(await asked.type("j")).toMatch(/^menu\nWave\n.*> No/s);
  await asked.type("\r");
  expect(await asked.outcome).toMatchObject({ answers: [{ answer: "No" }] });

  const tools = frontEnd(size, {
    screen: "tools",
    tools: [{ name: "web", about: "", isChosen: false, isFixed: false }],
  });
  expect(await tools.type(" ")).toContain("> [x] web");
  await tools.type("\r");
  expect(await tools.outcome).toEqual({ kind: "tools", names: ["web"] });
});
