import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { PANES } from "../../components/layout.js";
import { Refusal } from "../../src/core/refusal.js";
import { DiskWorkspace } from "../../src/io/workspace.js";
import { approvalFlow } from "../../src/review/decide/approval-flow.js";
import { plainOf } from "../../src/text/phrase.js";
import { drive, HOST, sessionWith } from "../support/review.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { folderWith } from "../support/workspace.js";

const FILES = {
  "src/store.ts": Array.from({ length: 200 }, (_, line) => `const v${line + 1} = 0;\n`).join(""),
  "src/a b.ts": "\x1b[2Jrisky\u202e\n",
  "src/deep/index.ts": "deep",
  "lib/index.ts": "lib",
  "logo.png": "\0",
  "long.ts": `    call(${"argument, ".repeat(12)});`,
};

/** A review on a real folder, once its first check is on screen. */
async function reviewing(plan, host = {}) {
  const root = folderWith(FILES);
  const session = sessionWith(plan);
  const workspace = new DiskWorkspace(root);
  const review = drive(session, { host: { ...HOST, workspace, ...host } });
  review.controller.dispatch({ type: "layout", layout: PANES });
  const panes = () => review.controller.getSnapshot().panes;
  const textOf = (id) => {
    const { rows = [], text = [], choices = [], field } = panes()[id]?.content ?? {};
    const all = [...rows.map(({ row }) => row), ...text, ...choices, ...(field?.rows ?? [])];
    return [panes()[id]?.title, ...all.map((row) => (row.words ? plainOf(row.words) : row.text))].join("\n");
  };
  const see = (id, wanted) =>
    until(
      () => textOf(id).includes(wanted),
      () => `${wanted} in ${textOf(id)}`,
    );
  await until(() => review.controller.checks.of(session.latest));
  return { review, session, root, workspace, panes, textOf, see };
}

describe("a cited file", () => {
  it("opens at its lines with the plan in view, is searched, and takes a comment that quotes it", async () => {
    const { review, session, see, textOf } = await reviewing("Fix `store.ts:120-121`.");
    await review.press(KEY.enter);
    await see("second", "119  const v119 = 0;\n120▐ const v120 = 0;\n121▐ const v121 = 0;\n122  ");
    expect(textOf("main")).toContain("Fix `store.ts:120-121`.");
    await review.press("/v17 ", KEY.enter, "vjc", `Why?${KEY.save}`, "f", KEY.save);
    expect(review.outcome.message).toContain(
      "on lines 17-18 of src/store.ts, which the plan cites on line 1:\n> const v17 = 0;\n> const v18 = 0;\n\nWhy?",
    );
    expect(session.round.comments).toHaveLength(1);
  });

  it("indents the rest of a long line past its start", async () => {
    const { review, see, textOf } = await reviewing("`long.ts`");
    await review.press(KEY.enter);
    await see("second", "call(");
    expect(textOf("second")).toMatch(/^1 {6}call\(.*\n↪ {8}\S/m);
  });

  it("keeps a half-typed comment, which stays about the file when it is finished in the plan", async () => {
    const { review, session, see } = await reviewing("Fix `store.ts:3`.");
    await review.press(KEY.enter);
    await see("second", "v3");
    await review.press("c", "Wh", KEY.escape, "q", "c", `The plan${KEY.save}`);
    while (!review.cursorRow.text.includes("unfinished")) await review.press("j");
    await review.press("c", `y?${KEY.save}`);
    expect(session.round.comments.map(({ text, file }) => [text, file?.quote])).toEqual([
      ["The plan", undefined],
      ["Why?", "const v3 = 0;"],
    ]);
  });

  it("is picked from several, or from a folder that Esc leads back to", async () => {
    const { review, see, textOf, panes } = await reviewing("`index.ts`, `gone.ts` and `src/`");
    await review.press(KEY.enter);
    expect(textOf("dialog").split("\n").slice(1).sort()).toEqual(["lib/index.ts", "src", "src/deep/index.ts"]);
    await review.press("G", KEY.enter);
    await see("second", "src/\ndeep/\na b.ts\nstore.ts");
    await review.press("j", KEY.enter);
    await see("second", "1  ␛[2Jrisky<U+202E>");
    await review.press("q");
    await see("second", "deep/");
    await review.press("q");
    expect([panes().second, review.outcome]).toEqual([undefined, undefined]);
  });

  it("opens on a click on its path, and not on one beside it", async () => {
    const { review, see, workspace } = await reviewing("汉字 lib/index.ts or src/deep/index.ts");
    const open = vi.spyOn(workspace, "open");
    review.wait();
    for (const column of [3, 18, 21]) review.controller.dispatch({ type: "point", target: { line: 0, column } });
    await see("second", "1  deep");
    expect(open.mock.calls).toEqual([["src/deep/index.ts"]]);
  });

  it("gets one line when it cannot be shown, and a notice when it is not there", async () => {
    const { review, see } = await reviewing("- `gone.ts`\n- `logo.png`");
    await review.press(KEY.enter);
    expect(review.notice).toBe("gone.ts is not in the workspace.");
    await review.press("j", KEY.enter);
    await see("second", "logo.png\nlogo.png is not UTF-8 text");
  });

  it("does not open over what the person has started meanwhile", async () => {
    const { review, workspace, panes } = await reviewing("`store.ts`");
    const open = vi.spyOn(workspace, "open");
    await review.press(`${KEY.enter}c`);
    await open.mock.results[0].value;
    await review.press("x");
    expect([panes().second, panes().inline.hasFocus]).toEqual([undefined, true]);
  });

  it("goes to the editor at the cursor's line", async () => {
    const editFile = vi.fn(async () => {});
    const { review, see } = await reviewing("`store.ts:9`", { editFile });
    await review.press(KEY.enter);
    await see("second", "v9");
    await review.press("j", KEY.ctrlG);
    expect(editFile.mock.calls).toEqual([["src/store.ts", 9]]);
  });

  it("shows what an editor saved, although it ended with an error", async () => {
    const editFile = async (path) => {
      writeFileSync(join(root, path), "saved();\n");
      throw new Refusal("The editor ended with code 1.");
    };
    const { review, root, see } = await reviewing("`store.ts:9`", { editFile });
    await review.press(KEY.enter);
    await see("second", "v9");
    await review.press(KEY.ctrlG);
    await see("second", "saved();");
  });
});

describe("missing and changed files", () => {
  const PLAN = "# T\n\n1. Create `src/new.ts`\n2. Fix `src/gone.ts` and `store.ts:201`\n3. See lib/index.ts";
  const MISSING = "Cited but missing: src/gone.ts, store.ts:201 (the file ends at line 200)";

  it("are listed at step 1 of the approval, as they are by then", async () => {
    const { review, root, see, textOf } = await reviewing(PLAN);
    expect(textOf("main")).toContain("1. Create `src/new.ts` ‹new›\n2. Fix `src/gone.ts` ‹missing›");
    utimesSync(join(root, "lib/index.ts"), new Date(), Date.now() / 1000 + 60);
    await review.press("a");
    await see("dialog", `${MISSING}\nChanged since the plan was written: lib/index.ts`);
  });

  it("are listed where approval is a series of menus", async () => {
    const { session, workspace } = await reviewing(PLAN);
    const choose = vi.fn(async () => "cancel");
    await approvalFlow(
      { session, host: { ...HOST, workspace }, prompter: { choose, preview() {} } },
      { target: "current" },
    );
    expect(choose.mock.calls[0][0].text).toContain(MISSING);
  });

  it.each([["M"], ["aM"]])("become one unsent comment with %s", async (keys) => {
    const { review, session, panes } = await reviewing(PLAN);
    await review.press(keys);
    expect(review.notice).toBe("Added a comment on 2 missing references. f sends it.");
    await review.press("M");
    expect([panes().dialog, review.outcome]).toEqual([undefined, undefined]);
    expect(session.round.comments).toMatchObject([
      { start: 3, sent: false, text: expect.stringContaining("- line 4: src/gone.ts\n- line 4: store.ts:201") },
    ]);
  });

  it("follow a new revision, and never hold up a key", async () => {
    const { review, session, workspace, see, textOf } = await reviewing(PLAN);
    session.revise(`${PLAN}\n4. And \`late.ts\``, "model");
    await see("main", "`late.ts` ‹missing›");
    vi.spyOn(workspace, "locate").mockReturnValue(new Promise(() => {}));
    session.revise(`${PLAN}\n4. Done`, "model");
    await review.press("a");
    expect(textOf("main")).toContain("`src/gone.ts` ‹missing›");
    expect(textOf("dialog")).toContain("still being looked up");
  });
});

describe("@ in a comment or in feedback", () => {
  it.each([
    ["c", "inline"],
    ["f", "second"],
  ])("completes a path after %s", async (key, pane) => {
    const { review, see, textOf } = await reviewing("Plan");
    await review.press(key, "me@index @index");
    await see(pane, "lib/index.ts\nsrc/deep/index.ts");
    await review.press(KEY.down, KEY.enter, "and @a\t");
    await see(pane, 'me@index @src/deep/index.ts and @"src/a b.ts" ');
    await review.press("@sto");
    await see(pane, "src/store.ts");
    await review.press(KEY.escape);
    expect(textOf(pane)).toMatch(/@sto$/);
  });
});

describe("a wide drawing", () => {
  const PLAN = `Above\n\n\`\`\`\n├── start ${"─".repeat(140)} finish\n\`\`\``;

  it("pans with the arrows while it is in view, as far as its end", async () => {
    const { review, textOf } = await reviewing(PLAN);
    expect(textOf("main")).toMatch(/│ ├── start ─+▸/);
    expect(review.hints).toContain("→ pan");
    await review.press(KEY.right);
    expect(textOf("main")).toMatch(/│ ◂─+▸/);
    await review.press(KEY.right.repeat(20));
    expect(textOf("main")).toMatch(/│ ◂─+ finish/);
    await review.press(KEY.left.repeat(4));
    expect(textOf("main")).toContain("start");
  });

  it("moves to show what was searched for", async () => {
    const { review, textOf } = await reviewing(PLAN);
    await review.press("/finish");
    expect(textOf("main")).toMatch(/◂─+ finish/);
  });

  it("is drawn from Mermaid once that has loaded, and Enter shows its source", async () => {
    const { review, see, textOf } = await reviewing("```mermaid\ngraph LR\nA --> B\n```");
    await see("main", "│ A ├");
    await review.press("j", KEY.enter);
    expect(textOf("main")).toContain("A --> B");
  });
});
