import { expect, test } from "vitest";
import { DiskWorkspace } from "../../src/io/workspace.js";
import { approvalFlow } from "../../src/review/decide/approval-flow.js";
import { offeredBy } from "../../src/review/kit/menu.js";
import { drive, HOST, sessionWith } from "../support/review.js";
import { KEY } from "../support/terminal.js";
import { folderWith } from "../support/workspace.js";

const PLAN = `# Plan: greet

1. Parse.
   Files: \`src/parse.js\` (new)
   Verify: \`npm test\`
2. Print.
   Files: \`src/print.js\`
3. Document.
   Files: \`README.md\`
   Verify: \`npm run lint\`

Do not touch \`package.json\`.`;
const host = { ...HOST, followsWork: true };
const BOTH_STEPS = [KEY.enter, KEY.down, KEY.enter];

test("step 1 counts the scope, and o lists it", async () => {
  const review = drive(sessionWith(PLAN), { host });
  await review.press("a");
  expect(review.paragraphs).toContain("Revision 1 · 3 steps · 3 files · 2 commands");
  await review.press("o");
  expect(review.paragraphs.slice(0, 3)).toEqual(["Step 1: Parse", "  src/parse.js (new)", "  $ npm test"]);
  expect(review.paragraphs.slice(-2)).toEqual(["Must not change", "  package.json"]);
});

test("by default all is built, and nothing runs by itself", async () => {
  const review = drive(sessionWith(PLAN), { host });
  await review.press("a", ...BOTH_STEPS);
  expect(review.outcome.handoff.through).toBeUndefined();
  expect(review.outcome.handoff.verifies).toBe(false);
});

test("b and T choose a part and the closed loop, and step 2 shows both with the commands that will run", async () => {
  const review = drive(sessionWith(PLAN), { host });
  await review.press("a", "b", `jj${KEY.enter}`, "T", KEY.enter);
  expect(review.paragraphs[0]).toBe("Build steps 1–2 of 3, then stop?");
  expect(review.paragraphs.filter((row) => row.startsWith("$"))).toEqual(["$ npm test"]);
  await review.press("b", "T", KEY.down, KEY.enter);
  expect(review.outcome.handoff).toMatchObject({ through: 2, verifies: true });
});

test("an Enter typed ahead cannot open step 2 before a choice has taken effect", async () => {
  const review = drive(sessionWith(PLAN), { host });
  await review.press("a", `bj${KEY.enter}${KEY.enter}`);
  expect(review.content.step).toBe(1);
  expect(review.paragraphs).toContain("b  Build step 1 of 3, then stop");
});

test("the setting turns the loop on, and T turns it off", async () => {
  const review = drive(sessionWith(PLAN), { host: { ...host, verifiesByDefault: true } });
  await review.press("a");
  expect(review.paragraphs).toContain("T  Verify when the model stops: npm test · npm run lint");
  await review.press("T", ...BOTH_STEPS);
  expect(review.outcome.handoff.verifies).toBe(false);
});

test("a host that does not follow the work offers neither", async () => {
  const review = drive(sessionWith(PLAN), { host: { ...HOST, verifiesByDefault: true } });
  await review.press("a", "b", ...BOTH_STEPS);
  expect(review.outcome.handoff).toMatchObject({ through: undefined, verifies: false });
});

test("the approval opens through a given step, and names the steps if there is no such one", () => {
  const open = (through) =>
    drive(sessionWith(PLAN), { host, opening: { screen: "approval", target: "current", through } });
  expect(open(1).paragraphs).toContain("b  Build step 1 of 3, then stop");
  expect(open(3).paragraphs).toContain("b  Build all 3 steps");
  expect(open(7).notice).toBe("There is no step 7 to approve. Steps left: 1–3.");
});

test("the stored scope is read against the workspace, and takes in a file that the note names", async () => {
  const workspace = new DiskWorkspace(folderWith({ "lib/src/print.js": "", "docs/extra.md": "" }));
  const review = drive(sessionWith(PLAN), { host: { ...host, workspace } });
  await review.press("a", "c", `Also update \`docs/extra.md\`.${KEY.save}`, ...BOTH_STEPS);
  const { handoff } = await review.controller.outcome;
  expect(handoff.scope.files.map(({ path }) => path)).toEqual(
    expect.arrayContaining(["lib/src/print.js", "docs/extra.md"]),
  );
});

test("a host's modes are offered with what follows each, and the outcome names the chosen one", async () => {
  const destinations = () => [
    { target: "current", label: "Accept edits", mode: "auto", consequence: "It edits without asking." },
    { target: "current", label: "Ask first", mode: "ask", consequence: "It asks before each edit." },
  ];
  const review = drive(sessionWith(PLAN), { host: { destinations } });
  await review.press("a");
  expect(review.choices).toEqual([
    "Accept edits",
    "It edits without asking.",
    "Ask first",
    "It asks before each edit.",
  ]);
  await review.press(KEY.down, KEY.enter);
  expect(review.paragraphs).toContain("It asks before each edit.");
  await review.press(KEY.down, KEY.enter);
  expect(review.outcome).toMatchObject({ kind: "approved", mode: "ask" });
});

test("the note survives a cancelled approval, and step 2 shows it with the chosen model", async () => {
  const models = () => ["mock/m1", "mock/m2"];
  const destinations = (model = "mock/m1") => [{ target: "current", label: "Here", model }];
  const review = drive(sessionWith(PLAN), { host: { ...HOST, models, destinations } });
  await review.press("a", "c", "Be brief.\r\r\r", KEY.escape, KEY.escape, "a", "m", "j\r", "\r");
  expect(review.paragraphs.join(" ")).toMatch(/mock\/m2 may then change.*Your note: Be brief\./);
  await review.press("c", "m", KEY.right, KEY.enter);
  expect(review.outcome.handoff).toMatchObject({ model: "mock/m2", note: "Be brief.", notes: "Be brief." });
});

test("menus offer the same choices as the screen", async () => {
  const answers = ["Choose how far", "Through Step 1", "Verify when", "List", "Continue", "Approve"];
  const [texts, lists] = [[], []];
  const prompter = {
    preview() {},
    showList: (_title, sections) => lists.push(sections),
    async choose(menu) {
      const wanted = answers.shift();
      texts.push(menu.text);
      return offeredBy(menu).find(([, label]) => label.startsWith(wanted))[0];
    },
  };
  const { handoff } = await approvalFlow({ session: sessionWith(PLAN), host, prompter }, { target: "current" });
  expect(texts[0]).toContain("3 steps · 3 files · 2 commands");
  expect(lists[0][1]).toEqual(["Step 2: Print", ["src/print.js"]]);
  expect(texts.at(-1)).toMatch(/^Build step 1 of 3, then stop\?.*npm test$/s);
  expect(handoff).toMatchObject({ through: 1, verifies: true });
});
