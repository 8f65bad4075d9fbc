import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ansiPalette } from "../../src/text/palette.js";
import { ROOT } from "../support/hosts.js";
import { editedPlans } from "../support/plan-edits.js";
import { drive, sessionWith } from "../support/review.js";

const SIGNS = { added: "+", changed: "~", moved: "↕", removed: "−" };
const CASES = JSON.parse(readFileSync(`${ROOT}/test/fixtures/revisions.json`, "utf8"));
const [ENTER, SAVE, UNDO] = ["\r", "\x13", "\x1a"];

/** The review of `after`, with a comment on each line of `before` that has one of some words. */
function revised(before: string, after: string, commentsOn: string[] = [], rows = 200) {
  const session = sessionWith(before);
  for (const [index, words] of commentsOn.entries()) {
    const line = before.split("\n").findIndex((each) => each.includes(words));
    const comment = {
      id: `c${index}`,
      revision: 1,
      start: line,
      end: line,
      heading: "",
      text: `note${index}`,
      sent: false,
    };
    session.dispatch({ type: "commented", comment });
  }
  session.revise(after, "model");
  return Object.assign(drive(session, { size: { columns: 80, rows } }), { session });
}

const planOf = (review) => review.controller.getSnapshot().panes.main.content.rows.map(({ row }) => row);
const drawn = (review): string[] =>
  planOf(review).map((row) =>
    row.kind === "comment"
      ? `┃ ${row.words.map(({ text }) => text).join("")}`
      : `${SIGNS[row.mark] ?? " "} ${row.text}`,
  );
const marked = (review) => drawn(review).filter((row) => /^[+~↕−]/.test(row));
const commented = (review, name = "note0") => {
  const rows = drawn(review);
  const at = rows.findIndex((row) => row.includes(name));
  return [rows[at - 1], /passage [a-z ]+/.exec(rows[at])?.[0]];
};

const EXPECTED = {
  "removed-after-changed": {
    count: "~1 −2",
    marks: [
      "~ 1. Create the new orders table {+with an index+}.",
      "− 2. Take a full backup first.  (removed)",
      "− 3. Ask the on-call engineer to confirm.",
    ],
  },
  renumbered: {
    count: "+1",
    marks: ["+ 1. Read the config"],
    comment: ["  3. Drop the users table", "passage is the same"],
  },
  moved: {
    count: "↕1",
    marks: ["↕ 4. Drop the users table  (moved)"],
    comment: ["↕ 4. Drop the users table  (moved)", "passage moved"],
  },
  "insert-above-a-long-list": {
    count: "+1",
    marks: ["+  1. Take a backup"],
    comment: ["   5. Migrate module m3x", "passage is the same"],
  },
  continued: {
    count: "~1",
    marks: ["~ • Drop the users table {+only after a verified backup+}"],
    comment: ["~ • Drop the users table {+only after a verified backup+}", "passage changed"],
  },
  rewrapped: { count: "same content", marks: [] },
  "one-word-in-a-long-paragraph": {
    count: "~1",
    marks: [expect.any(String), expect.stringContaining("to fail [-open-]{+closed+} and"), expect.any(String)],
  },
};

describe("marks", () => {
  test.each(CASES)("$name", ({ name, old, new: text, commentOn }) => {
    const review = revised(old, text, commentOn ? [commentOn] : []);
    const comment = commentOn && commented(review);
    expect({ count: review.facts[1], marks: marked(review), comment }).toEqual(EXPECTED[name]);
  });

  test("leave the diff exact where they see no change", async () => {
    const review = revised("one\ntwo", "one two");
    await review.press("d");
    expect(review.facts[1]).toBe("+1 −2");
  });

  test("are on each edited item of a generated plan and on no other, and comments stay on their items", {
    tags: ["slow"],
  }, async () => {
    await fc.assert(
      fc.asyncProperty(editedPlans, fc.nat(), async ({ before, after, marks, oldWords }, pick) => {
        const oldNames = [...marks].filter(([, mark]) => mark !== "added").map(([name]) => name);
        const edited = oldNames.filter((name) => marks.get(name));
        const subjects = [oldNames[pick % oldNames.length], ...edited.slice(-3)].filter(
          (name, at, all) => all.indexOf(name) === at,
        );
        const review = revised(before, after, subjects);
        for (let guard = 0; drawn(review).some((row) => row.includes("▸")) && guard < 200; guard++) {
          await review.press(review.cursorRow.text.includes("▸") ? ENTER : "j");
        }

        const rows = drawn(review);
        for (const [name, mark] of marks) {
          expect(
            rows.filter((row) => row.includes(name)).map((row) => row[0]),
            name,
          ).toEqual([SIGNS[mark] ?? " "]);
        }
        for (const word of oldWords.values()) expect(rows.join("\n")).toContain(`[-${word}-]{+reworded+}`);
        const counts = Object.entries(SIGNS).map(([mark, sign]) => [
          sign,
          [...marks.values()].filter((each) => each === mark).length,
        ]);
        expect(review.facts[1]).toBe(
          counts.flatMap(([sign, count]) => (count ? `${sign}${count}` : [])).join(" ") || "same content",
        );
        for (const [index, name] of subjects.entries()) {
          const fate = { changed: "changed", moved: "moved", removed: "is gone" }[marks.get(name)] ?? "is the same";
          const at = rows.findIndex((row) => row.includes(`note${index}`));
          expect(rows.slice(0, at).findLast((row) => /item\d/.test(row))).toContain(name);
          expect(rows[at]).toContain(`passage ${fate}`);
        }
      }),
      { seed: 11, numRuns: 80 },
    );
  });

  test("give a front end of the first release only the three that it knows", () => {
    const review = revised("- a\n- b\n- c", "- b\n- c\n- a");
    const { rows } = review.controller.getSnapshot().view;
    expect(rows.map(({ mark }) => mark)).toEqual([undefined, undefined, "changed"]);
  });

  test("show in the source too, with the removed lines as they were written", async () => {
    const review = revised("# T\n\n* keep\n* **lose**\n* change this word", "# T\n\n* keep\n* change that word");
    await review.press("S");
    expect(marked(review)).toEqual(["− 4 * **lose**", "~ 4 * change that word"]);
  });
});

describe("a removal", () => {
  const list = (names: string) => [...names].map((name) => `- step ${name}${name}${name}`).join("\n");

  test("folds when it is long, and Enter or a click opens it without moving the cursor", async () => {
    const review = revised(list("abcdefghij"), list("aj"), ["step ggg"]);
    expect(marked(review).slice(2)).toEqual(["− • step ddd", "− ▸ 5 more removed"]);
    expect(commented(review)).toEqual(["− ▸ 5 more removed", "passage is gone"]);
    await review.press("]", "]");
    expect(review.hints).toContain("Enter unfold");
    await review.press(ENTER);
    expect([review.cursorRow.text, marked(review).length]).toEqual(["▾ 5 more removed", 9]);
    expect(commented(review)[0]).toContain("step ggg");
    const { target } = review.controller.getSnapshot().panes.main.content.rows.find(({ isCursor }) => isCursor);
    review.controller.dispatch({ type: "point", pane: "main", target });
    expect([review.cursorRow.text, marked(review).length]).toEqual(["▸ 5 more removed", 4]);
  });

  test("takes a comment, which quotes the revision that had it", async () => {
    const review = revised(list("abc"), list("ac"));
    await review.press("]", "c", "Why?", SAVE);
    expect(review.session.round.comments).toMatchObject([{ revision: 1, start: 1, end: 1 }]);
    expect(commented(review, "Why?")).toEqual(["− • step bbb  (removed)", "passage is gone"]);
  });

  test("that was read before is quoted under its comment instead", async () => {
    const { session, press } = revised(list("abc"), list("ac"), ["step bbb"]);
    await press("q");
    session.revise(list("acd"), "model");
    expect(drawn(drive(session)).slice(1, 3)).toEqual(["┃ note0  not sent · passage is gone", "┃ on: - step bbb"]);
  });

  test("does not report a comment's passage in the colour of success", () => {
    const review = revised(list("abc"), list("ac"), ["step bbb"]);
    review.controller.dispatch({ type: "theme", palette: ansiPalette });
    expect(review.rows.join()).toContain(ansiPalette.removed("passage is gone"));
  });
});

describe("dropping", () => {
  const PLAN = "# Plan\n\n1. Back up\n2. Drop the table\n   - in production\n3. Tell support\n4. Rest";
  const opened = () => {
    const session = sessionWith(PLAN);
    return Object.assign(drive(session), { session });
  };

  test("makes a revision without the step, shows it as removed, and is undone step by step", async () => {
    const review = opened();
    await review.press("j", "j", "-");
    expect(review.session.latest).toMatchObject({
      text: "# Plan\n\n1. Back up\n2. Tell support\n3. Rest",
      author: "person",
      dropped: ["2. Drop the table\n   - in production"],
    });
    expect([review.facts[1], review.cursorRow.text]).toEqual(["−2", "2. Tell support"]);
    expect(review.notice).toBe('Dropped "2. Drop the table" and 1 more line. Ctrl+Z undoes that.');
    await review.press("-");
    expect(review.session.latest.text).toBe("# Plan\n\n1. Back up\n2. Rest");
    await review.press(UNDO, UNDO, UNDO);
    expect([review.session.latest.text, marked(review), review.cursorRow.text]).toEqual([
      PLAN,
      [],
      "2. Drop the table",
    ]);
  });

  test("takes a selection, but neither the whole plan nor what is already removed", async () => {
    const review = opened();
    await review.press("-");
    expect(review.notice).toBe("That would drop the whole plan.");
    await review.press("j", "v", "j", "-", "k", "-");
    expect(review.session.latest.text).toBe("# Plan\n\n1. Tell support\n2. Rest");
  });

  test("is not undone over a newer revision, or before a comment that was deleted after it", async () => {
    const review = opened();
    await review.press("j", "-", "c", "Hm", SAVE, "j", "\x7f", UNDO);
    expect([review.session.round.comments.length, review.session.latest.number]).toEqual([1, 2]);
    review.session.revise("# Another plan", "model");
    await review.press(UNDO);
    expect(review.session.latest.text).toBe("# Another plan");
  });
});

test("the outline lists the steps under their heading", async () => {
  const review = drive(sessionWith("# Plan\n## Steps\n1. **Back up** first\n2. Migrate\n## Risks\n1. Locks"));
  await review.press("o");
  const entries = review.content.rows.map(({ depth, title }) => "  ".repeat(depth) + title);
  expect(entries).toEqual(["Plan", "Steps", "  1. Back up first", "  2. Migrate", "Risks"]);
});

test("the outline counts a mark for a step only if it is in that step", async () => {
  const plan = (detail, rest) => `# Plan\n## Steps\n1. Back up\n${detail}2. Migrate\n\n${rest}`;
  const review = revised(plan("   - twice\n", "Then rest.\n## Risks\n- Locks"), plan("", "Then rest well."));
  await review.press("o");
  const { content } = Object.values(review.controller.getSnapshot().panes).find(({ hasFocus }) => hasFocus);
  expect(content.rows.map(({ title, changes }) => `${title} ${changes}`)).toEqual([
    "Plan 2",
    "Steps 1",
    "1. Back up 1",
    "2. Migrate 0",
  ]);
});
