import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Refusal } from "../../src/core/refusal.js";
import { widthOf } from "../../src/text/cells.js";
import { ansiPalette, tintsFor } from "../../src/text/palette.js";
import { plainOf } from "../../src/text/phrase.js";
import { seeded } from "../faults/seed.js";
import { workIn } from "../support/changes.js";
import { drive, HOST } from "../support/review.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { building } from "../support/work.js";
import { committedWith, folderWith, shell } from "../support/workspace.js";

const PLAN =
  "# Plan: totals\n\n1. Round the total.\n   Files: `cart.ts`, `package.json`\n2. Name the tax.\n   Files: `tax.ts`";
const numbered = (count: number, name = "line") =>
  Array.from({ length: count }, (_, index) => `const ${name}${index + 1} = ${index + 1};\n`).join("");
const CART = numbered(80);
const BEFORE = {
  "cart.ts": CART,
  "tax.ts": "export const rate = 1;\n",
  "package.json": "{}\n",
  "package-lock.json": "{}\n",
};
const BUILT = CART.replace("line10 = 10;\n", "line10 = round(10);\n").replace(
  "line60 = 60;\n",
  'line60 = 60;\nlog("DEBUG");\n',
);
const AFTER = { "cart.ts": BUILT, "tax.ts": "export const taxRate = 1;\n", "stray.txt": "stray\n" };

async function built(after: Record<string, string | Buffer> = AFTER, before: Record<string, string> = BEFORE) {
  const scene = await workIn(committedWith(before), folderWith({}), PLAN);
  await scene.write(after);
  return { ...scene, read: (path: string) => readFileSync(join(scene.cwd, path), "utf8") };
}

async function opened({ session, work }, options = {}) {
  const review = drive(session, { opening: { screen: "check", work }, size: { columns: 100, rows: 60 }, ...options });
  await review.press("d");
  await until(() => review.content.kind === "diff" && !review.rows.includes("Reading…"));
  const text = () => review.rows.join("\n");
  return Object.assign(review, {
    text,
    sees: (words: string) =>
      until(
        () => `${review.content.kind === "diff" && text()} ${review.notice}`.includes(words),
        () => `${words} in ${text()} ${review.notice}`,
      ),
    find: (words: string) => review.press("/", words, KEY.enter, "q"),
  });
}

/** Sends the comments, and lets the model change files and answer. */
async function answered(scene, review, files: Record<string, string>, reply: string) {
  await review.press("f", KEY.save);
  scene.session.messageStarted(review.outcome.message);
  scene.session.modelSaid(reply);
  await scene.write(files);
}

describe("reading", () => {
  test("a file that is ahead of the approval comes before the steps, and the check lists it once", async () => {
    const job = await building(PLAN, BEFORE, { through: 1 });
    await job.report(1, "started");
    for (const path of ["cart.ts", "tax.ts"]) job.write(path, "changed\n");
    await job.report(1, "done");
    const work = job.fresh();
    await work.refresh();
    const review = await opened({ session: job.session, work });
    expect(review.text()).toMatch(/^Ahead of the approval\n.*tax\.ts.*Step 1.*cart\.ts/s);
    await review.press("q");
    expect(review.text().match(/tax\.ts/g)).toHaveLength(1);
  });

  test("the status names the cursor's step only once its heading is out of view", async () => {
    const review = await opened(await built({ "cart.ts": numbered(80, "row") }));
    expect(review.pane.status).toBeUndefined();
    await review.press("G");
    expect(review.pane.status).toBe("Step 1: Round the total");
  });

  test("all files are one page, departures first and then by step, with lock files folded", async () => {
    const review = await opened(
      await built({ ...AFTER, "package.json": '{"a":1}\n', "package-lock.json": '{"locked":1}\n' }),
    );
    const headings = review.content.rows.flatMap(({ row }) =>
      /group|file/.test(row.kind) ? plainOf(row.words).split("  ")[0] : [],
    );
    expect(headings.slice(0, 5)).toEqual([
      "Not in the plan",
      "▾ stray.txt",
      "Step 1: Round the total",
      "▾ cart.ts",
      "▾ package.json",
    ]);
    expect(headings).toContain("▸ package-lock.json");
    expect(review.text()).not.toContain("locked");
    await review.press("/", "LOCKED");
    await until(() => review.cursorRow.text.includes('+ {"locked":1}'));
    expect(review.pane.title).toBe("package-lock.json");
  });

  test("Enter shows more lines around a hunk, and a gap counts what it hides", async () => {
    const review = await opened(await built());
    expect(review.text()).toContain("⋯ 44 unchanged lines");
    await review.find("round");
    await review.press(KEY.enter);
    expect(review.text()).toContain("⋯ 24 unchanged lines");
    expect(review.text()).toContain("const line1 = 1;");
    expect(review.cursorRow.text).toContain("round(10)");
  });

  test("a search prefers the lines on show, counts the hidden ones, and Enter shows one", async () => {
    const review = await opened(await built());
    await review.press("/", "0 = ", KEY.enter);
    expect(review.cursorRow.text).toContain("line10 = 10");
    expect(review.pane.status).toBe('9 lines with "0 = ", 6 unchanged and hidden');
    await review.press("q", "/", "line40", KEY.enter);
    expect(review.hints).toContain("Enter show it");
    await review.press(KEY.enter);
    expect(review.cursorRow.text).toContain("line40 = 40");
  });

  test("code has the colours of its syntax on a tint, with a stronger one under changed words", async () => {
    const tints = tintsFor("dark", true);
    const review = await opened(await built(), { palette: { ...ansiPalette, tints } });
    const row = review.rows.find((each) => each.includes("taxRate"));
    expect(row).toContain(ansiPalette.syntaxKeyword("export"));
    expect(row).toContain(tints.added.words("taxRate").replace("\x1b[49m", ""));
  });

  test("a wide terminal lists the files, and gives that room up for side by side", async () => {
    const review = await opened(await built(), { size: { columns: 160, rows: 45 } });
    expect(review.panes.outline.content.rows.map(({ title }) => title)).toContain("tax.ts");
    await review.press("\t", KEY.down, KEY.down, KEY.enter);
    expect(review.pane.title).toBe("tax.ts");
    await review.press("t");
    expect(review.panes.outline).toBeUndefined();
    expect(review.text()).toMatch(/- export const rate = 1; +│ +1 \+ export const taxRate/);
  });

  test("a line is copied without its sign, and the editor opens at it", async () => {
    const asked: unknown[] = [];
    const host = {
      ...HOST,
      copy: (text) => void asked.push(text),
      editFile: async (...place) => void asked.push(place),
    };
    const review = await opened(await built(), { host });
    await review.find("debug");
    await review.press("y", KEY.ctrlG);
    expect(asked).toEqual(['log("DEBUG");', [expect.stringMatching(/\/cart\.ts$/), 60]]);
  });

  test("what an editor saved is shown, although it ended with an error", async () => {
    const editFile = async (path) => {
      writeFileSync(path, "saved();\n");
      throw new Refusal("The editor ended with code 1.");
    };
    const review = await opened(await built(), { host: { ...HOST, editFile } });
    await review.press(KEY.ctrlG);
    await review.sees("saved();");
    await review.sees("ended with code 1");
  });

  test("a minified line shows the part that changed, and no file can drive the terminal", async () => {
    const line = "a();".repeat(100_000);
    const scene = await built(
      { "big.js": `${line}after();${line}`, "\x1b[2Jx\ny.txt": "\x1b[2J\n" },
      { "big.js": `${line}before();${line}` },
    );
    const review = await opened(scene);
    expect(review.text().replace(/\n +↪ [+-] {2}/g, "")).toMatch(
      /\[…\d+ characters\].*after\(\);.*\[…\d+ characters\]/,
    );
    expect(review.text() + review.pane.title).not.toContain("\x1b");
  });

  test("a diff that opens before anything has changed starts at the first file that does", async () => {
    const scene = await built({});
    const review = await opened(scene);
    expect(review.hints).toEqual(["/ search", "? help", "Esc back"]);
    await scene.write(AFTER);
    await review.sees("taxRate");
    expect(review.facts).toContain("file 1/3");
  });

  test("the cursor stays on its line while the model adds lines and files above it", async () => {
    const scene = await built();
    const review = await opened(scene, { size: { columns: 80, rows: 24 } });
    await review.find("debug");
    const screenRow = () => review.content.rows.findIndex(({ isCursor }) => isCursor);
    const before = screenRow();
    await scene.write({ "a.txt": "new\n", "cart.ts": numbered(5, "top") + BUILT });
    await until(() => review.cursorRow.text.includes('66 + log("DEBUG")'));
    expect(screenRow()).toBe(before);
  });
});

test("no keys, sizes or edits by the model make a row too wide or raise a bug", { tags: ["slow"] }, async () => {
  const wide = `\tconst 名前 = "${"👩‍💻 é ".repeat(30)}";\n`;
  const states = [AFTER, { ...AFTER, "cart.ts": wide + BUILT, "a b/名.md": wide, "x.bin": "\0" }, BEFORE];
  const keys = [
    ..."jjjkgG]][VtdvyoqqnN\t\r\r ",
    KEY.right,
    KEY.left,
    "/const\r",
    "/zz\r",
    `cwhy${KEY.save}`,
    "c",
    KEY.delete,
  ];
  const size = fc.record({ columns: fc.integer({ min: 20, max: 200 }), rows: fc.integer({ min: 8, max: 50 }) });
  const move = fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...keys) }, size, fc.constantFrom(0, 1, 2));
  const property = fc.asyncProperty(fc.array(move, { minLength: 60, maxLength: 60 }), async (moves) => {
    const scene = await built();
    const bugs: unknown[] = [];
    const review = await opened(scene, { host: { ...HOST, reportBug: (error) => `${bugs.push(error)}` } });
    for (const each of moves) {
      if (typeof each === "number") await scene.write(states[each]);
      else if (typeof each === "object") review.controller.dispatch({ type: "resize", size: each });
      else await review.press(review.pane.title.startsWith("Check") ? "d" : each);
      const rows = review.content.kind === "diff" ? review.rows : [];
      expect(rows.filter((row) => widthOf(row) >= review.pane.room.columns)).toEqual([]);
      expect(bugs).toEqual([]);
    }
  });
  await fc.assert(property, { ...seeded(4), endOnFailure: true });
});

test("a viewed mark folds the file and goes on, outlasts a restart, and clears when the file changes", async () => {
  const scene = await built();
  const review = await opened(scene);
  await review.press("V", "V");
  expect(review.pane.title).toBe("tax.ts");
  expect(review.text()).not.toContain("DEBUG");
  const again = await opened(await scene.restarted());
  expect(again.facts).toContain("2 viewed");
  await scene.write({ "cart.ts": `${BUILT}more();\n` });
  await review.sees("more();");
  expect(review.facts).toContain("1 viewed");
});

describe("what no line shows", () => {
  test("a new mode, other line ends, a BOM and a last line break are named, also beside changed lines", async () => {
    const scene = await built({}, { ...BEFORE, "run.sh": "a\n", "last.txt": "a\nb", "cut.txt": "a\n" });
    shell(scene.cwd, "chmod +x run.sh tax.ts");
    const cart = `\ufeff${BUILT.replaceAll("\n", "\r\n")}`;
    await scene.write({ "cart.ts": cart, "tax.ts": "other\n", "last.txt": "a\nb\n", "cut.txt": "a" });
    const text = (await opened(scene, { size: { columns: 100, rows: 90 } })).text();
    expect(text).toMatch(/cart\.ts .*line ends LF → CRLF, BOM added/);
    expect(text).toMatch(/tax\.ts .*now executable/);
    expect(text).toMatch(/run\.sh[ ─]*\nNo lines to compare: now executable/);
    expect(text).toMatch(/b\n.*\+ \(the line break at the end of the file\)/);
    expect(text).toMatch(/a\n.*- \(the line break at the end of the file\)/);
  });

  test("line ends that git converts are no change", async () => {
    const crlf = (text) => text.replaceAll("\n", "\r\n");
    const before = { ".gitattributes": "*.ts text eol=crlf\n", "cart.ts": crlf(CART) };
    const text = (await opened(await built({ "cart.ts": crlf(BUILT) }, before))).text();
    expect(text).toContain("round(10)");
    expect(text).not.toContain("line ends");
  });
});

describe("threads", () => {
  test.each([
    ["an added line", "debug", /log\("DEBUG"\);\n.*Why\?/, "on line 64 of cart.ts"],
    ["a removed line", "line10 = 10", /- const line10 = 10;\n.*Why\?/, "on the removed line before line 13 of cart.ts"],
  ])("a comment on %s stays there if the lines move while it is typed", async (_, words, placed, told) => {
    const scene = await built();
    const review = await opened(scene);
    await review.find(words);
    await review.press("c", "Why?");
    await scene.write({ "cart.ts": numbered(3, "top") + BUILT });
    await until(() => JSON.stringify(review.panes.main.content.rows).includes("top3"));
    await review.press(KEY.save);
    expect(review.text()).toMatch(placed);
    await review.press("f", KEY.save);
    expect(review.outcome.message).toContain(told);
  });

  test("closing over an open field keeps its text, and does not hand it back as lost", async () => {
    const scene = await built();
    const first = await opened(scene);
    await first.find("debug");
    await first.press("c", "Why is", KEY.ctrlC);
    expect(first.outcome).toEqual({ kind: "closed", notice: undefined });
    expect((await opened(await scene.restarted())).text()).toMatch(/DEBUG.*\n.*Why is +unfinished/);
  });

  test("a half-typed comment is counted, is said to be left out, and is named before the plan closes", async () => {
    const review = await opened(await built({ "cart.ts": BUILT }));
    await review.find("debug");
    await review.press("c", "Why is", KEY.escape);
    expect(review.pane.status).toBe("1 unfinished comment");
    await review.press("f");
    expect(review.paragraphs[0]).toContain("Left out: 1 unfinished comment");
    await review.press("And", KEY.escape, "q", "D");
    expect(review.paragraphs.join("\n")).toMatch(/1 unfinished comment\n.*feedback not sent/);
  });

  test("once the repair has been seen, the check no longer calls it new, and names viewed files", async () => {
    const scene = await built();
    const review = await opened(scene);
    await review.press("q");
    await scene.write({ "cart.ts": CART.replace("= 10", "= 11") });
    expect(review.text()).toContain("since your last look");
    await review.press("d");
    await review.sees("= 11");
    await review.press("V", "q");
    expect(review.text()).not.toContain("since your last look");
    expect(review.text()).toMatch(/cart\.ts .*viewed/);
    await review.press("d");
    await review.sees("taxRate");
    expect(review.hints).toContain("d only new");
  });

  test("after a repair the diff shows only that, with the reply under the comment", async () => {
    const scene = await built();
    const first = await opened(scene);
    await first.find("debug");
    await first.press("c", "Remove this.", KEY.save);
    await answered(scene, first, { "cart.ts": BUILT.replace('log("DEBUG");\n', "") }, "Comment 1: Removed.");
    expect(first.outcome.message).toContain("line 61 of cart.ts");

    const review = await opened(scene);
    expect(review.facts[0]).toBe("since your last look");
    expect(review.text()).toMatch(/- log\("DEBUG"\);\n.*Remove this\. +code is gone · new reply\n.*Model Removed\./);
    expect(review.text()).not.toMatch(/round|taxRate/);
    expect(review.cursorRow.text).toContain("Removed.");
    await review.press("d");
    await review.sees("round(10)");
    expect(review.text()).toMatch(/line60 = 60;\n.*Remove this\..*\n.*on: log\("DEBUG"\);/);
  });

  test("a comment follows its line, also through a rename, and says when the model left the code as it was", async () => {
    const scene = await built();
    const first = await opened(scene);
    await first.find("debug");
    await first.press("c", "Remove this.", KEY.save);
    rmSync(join(scene.cwd, "cart.ts"));
    await answered(scene, first, { "basket.ts": numbered(3, "top") + BUILT }, "Comment 1: Removed.");
    const review = await opened(scene);
    expect(review.text()).toMatch(/64 +log\("DEBUG"\);\n.*Remove this\. +code is the same/);
    await review.press("c", "It is still there.", KEY.save, "f", KEY.save);
    expect(review.outcome.message).toContain("My answer: It is still there.");
  });

  test("a reply on a file that has not changed again is still shown", async () => {
    const scene = await built();
    const first = await opened(scene);
    await first.find("taxRate");
    await first.press("c", "Why?", KEY.save);
    await answered(scene, first, { "stray.txt": "other\n" }, "Comment 1: It reads better.");
    const review = await opened(scene);
    expect(review.cursorRow.text).toContain("It reads better.");
    await review.press("R");
    expect(scene.session.round.comments[0].isResolved).toBe(true);
  });
});

describe("undo", () => {
  test("added, renamed and deleted files go back, the feedback shows that, and a restart can bring each again", async () => {
    const scene = await built({ "stray.txt": "stray\n" });
    shell(scene.cwd, "mv cart.ts basket.ts; rm tax.ts");
    await scene.work.refresh();
    const status = () => shell(scene.cwd, "git status --short");
    const before = status();
    const review = await opened(scene);
    for (const path of ["stray.txt", "basket.ts", "tax.ts"]) {
      await review.find(path);
      await review.press("u", KEY.enter);
      await review.sees(`Undone in ${path}`);
    }
    expect(status()).toBe("");
    await review.press("f");
    expect(review.paragraphs.join(" ")).toContain("I undid your change to stray.txt.");
    await review.press(KEY.save);
    expect(review.outcome.message).toContain("I undid your change to stray.txt.");

    const again = await opened(await scene.restarted());
    expect(again.hints).toContain("Ctrl+Z bring back");
    for (const path of ["tax.ts", "basket.ts", "stray.txt"]) {
      await again.press(KEY.undo);
      await again.sees(`${path} is back`);
    }
    expect(status()).toBe(before);
  });

  test("it asks, takes back only the change at the cursor, and can be undone after a restart", async () => {
    const scene = await built();
    const review = await opened(scene);
    await review.find("debug");
    await review.press("u", "q");
    expect(scene.read("cart.ts")).toBe(BUILT);
    await review.press("u", KEY.enter);
    await review.sees("Undone in cart.ts");
    expect(scene.read("cart.ts")).toBe(BUILT.replace('log("DEBUG");\n', ""));
    expect(review.text()).not.toContain("DEBUG");

    const again = await opened(await scene.restarted());
    await again.press(KEY.undo);
    await again.sees("is back");
    expect(scene.read("cart.ts")).toBe(BUILT);
  });

  test("one line of a new file can go by itself", async () => {
    const scene = await built({ "new.ts": "one();\ndebug();\ntwo();\n" });
    const review = await opened(scene);
    await review.find("debug");
    await review.press("u");
    expect(review.choices[0]).toBe("Remove only line 2");
    await review.press(KEY.enter);
    await review.sees("Undone");
    expect(scene.read("new.ts")).toBe("one();\ntwo();\n");
  });

  test("it refuses while the model works, and if the file is no longer as shown", async () => {
    const scene = await built();
    const review = await opened(scene);
    await review.find("debug");
    await review.press("u");
    shell(scene.cwd, "echo mine >> cart.ts");
    await review.press(KEY.enter);
    await review.sees("has changed since");
    scene.session.runStarted();
    await review.press("u");
    expect(review.notice).toContain("still working");
    expect(scene.read("cart.ts")).toBe(`${BUILT}mine\n`);
  });

  test("undoing change after change ends at the exact bytes, and each can be brought back", {
    tags: ["slow"],
  }, async () => {
    const lines = fc.array(fc.constantFrom("a", "b", "", "}", "é ü", "\tc"), { minLength: 1, maxLength: 14 });
    const form = fc.record({
      bom: fc.constantFrom("", "\ufeff"),
      end: fc.constantFrom("\n", "\r\n"),
      isSplit: fc.boolean(),
    });
    const property = fc.asyncProperty(lines, lines, form, async (one, other, { bom, end, isSplit }) => {
      const [before, after] = [one, other].map((each) => bom + each.join(end));
      const scene = await built({ "cart.ts": after }, { "cart.ts": before });
      const review = await opened(scene);
      if (isSplit) await review.press("t");
      const states: string[] = [];
      while (scene.read("cart.ts") !== before) {
        expect(states.push(scene.read("cart.ts"))).toBeLessThan(20);
        await review.press("]", "u");
        expect(review.choices[0]).toBe("Undo this change");
        await review.press(KEY.enter);
        await review.sees("Undone");
      }
      for (const state of states.reverse()) {
        await review.press(KEY.undo);
        await review.sees("is back");
        expect(scene.read("cart.ts")).toBe(state);
      }
    });
    await fc.assert(property, seeded(10));
  });
});

describe("a look that did not reach every file", () => {
  const SMALL = { size: { columns: 80, rows: 12 } };

  /** Only stray.txt and the start of cart.ts come on screen. */
  async function glancedAt() {
    const scene = await built();
    await (await opened(scene, SMALL)).press("j", "j", "j", "j", "j", "j", "j", "q");
    return scene;
  }

  test("lists the others, folded, under what is new, until they have been seen", async () => {
    const scene = await glancedAt();
    await scene.write({ "stray.txt": "stray\nagain\n" });
    const review = await opened(scene);
    expect(review.facts[0]).toBe("since your last look");
    expect(review.text()).toMatch(/\+ again.*Earlier changes that you have not seen\n▸ tax\.ts/s);
    expect(review.text()).not.toContain("cart.ts");
    await review.press("V");
    await review.sees("taxRate");
    await review.press("q");
    await scene.write({ "stray.txt": "stray\n" });
    expect((await opened(scene)).text()).not.toContain("tax.ts");
  });

  test("does not count a file that flashed by while a search was typed", async () => {
    const scene = await built();
    await (await opened(scene, SMALL)).press("/", "taxRate", KEY.escape, "q");
    await scene.write({ "stray.txt": "again\n" });
    expect((await opened(scene)).text()).toContain("▸ tax.ts");
  });

  test("shows all of one that changed again, and undoes it to the approval", async () => {
    const scene = await glancedAt();
    await scene.write({ "tax.ts": "export const taxRate = 2;\n" });
    const review = await opened(scene);
    expect(review.text()).toMatch(/not seen before.*- export const rate = 1;/s);
    await review.press("u");
    expect(review.choices[0]).toContain("at the approval");
    await review.press(KEY.enter);
    await review.sees("Undone");
    expect(scene.read("tax.ts")).toBe(BEFORE["tax.ts"]);
  });
});

test("the check tells of a reply on the code, also if no file changed", async () => {
  const scene = await built();
  const review = await opened(scene);
  await review.find("DEBUG");
  await review.press("c", "Remove this.", KEY.save);
  await answered(scene, review, {}, "Comment 1: It is needed.");
  const check = drive(scene.session, { opening: { screen: "check", work: scene.work } });
  expect(check.rows).toContain("1 reply since your last look: d shows what is new.");
});
