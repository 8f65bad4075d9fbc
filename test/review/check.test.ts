import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { continuationOf } from "../../src/core/inheritance.js";
import { replay } from "../../src/core/records.js";
import { SECOND_PLAN } from "../../src/demo/sample-plan.js";
import { implementSample } from "../../src/demo/sample-work.js";
import { DiskWorkspace } from "../../src/io/workspace.js";
import { KEY_PAUSE_MS } from "../../src/review/controller.js";
import { mouseReport } from "../../src/text/terminal-modes.js";
import { scopeOf } from "../../src/work/scope/read-scope.js";
import { Work } from "../../src/work/work.js";
import { workIn } from "../support/changes.js";
import { drive, HOST, sessionWith } from "../support/review.js";
import { onScreen } from "../support/screen.js";
import { KEY, pasted } from "../support/terminal.js";
import { building } from "../support/work.js";
import { committedWith, folderWith, shell } from "../support/workspace.js";

const host = { ...HOST, followsWork: true };
const RUN = ["T", KEY.down, KEY.enter];
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });
const textOf = (review) => review.rows.join("\n");

/** The check on work that is held in memory: `npm test` failed, step 2 is doubtful, and package.json is a departure. */
function sample(through?: 1, open = drive) {
  const session = sessionWith(SECOND_PLAN);
  const work = implementSample(session, through);
  const reopen = () => open(session, { host, opening: { screen: "check", work } });
  return Object.assign(reopen(), { session, work, reopen });
}

/** The check on a real repository, for a plan of two steps that the script `test.sh` verifies. */
async function real(script = "true", verification = "Verify: `sh test.sh`") {
  const cwd = committedWith({ "a.txt": "a\n", "b.txt": "b\n", "test.sh": script });
  const steps = "# Plan\n\n1. First.\n   Files: `a.txt`\n2. Second.\n   Files: `b.txt`";
  const plan = `${steps}\n\n${verification}`;
  const session = sessionWith(plan);
  const choice = { target: "current", withNotes: false, scope: scopeOf(plan) };
  session.messageStarted(session.approve(session.openApproval(), choice).message);
  const work = new Work({ session, cwd, home: folderWith({}), owner: "test" });
  await work.begin();
  await work.refresh();
  const write = (path, text = "changed\n") => {
    writeFileSync(join(cwd, path), text);
    return work.refresh();
  };
  return Object.assign(drive(session, { host, opening: { screen: "check", work } }), { session, work, cwd, write });
}

test("it opens on the failure, under the verdict, with claims and measurements apart", () => {
  const review = sample();
  expect(review.rows[0]).toMatch(/^Step 1 done · step 2 doubtful · npm test failed/);
  expect(review.cursorRow.text).toMatch(/npm test +failed +exit code 1/);
  expect(textOf(review)).toMatch(
    /Departures from the plan +as measured\n! package\.json.*not in the plan\n +The model says: I used a library.*Steps +as the model reports/s,
  );
  expect(textOf(review)).toMatch(/test\/retry\.test\.js.*related: test of src\/retry\.js/);
});

test("steps stand under their phases, which the cursor passes over", async () => {
  const plan = "# P\n\n## Phase 1: Base\n\n1. Parse.\n2. Print.\n\n## Phase 2: Docs\n\n3. Explain.";
  const job = await building(plan, { "a.txt": "a" });
  const work = job.fresh();
  await work.refresh();
  const review = drive(job.session, { host, opening: { screen: "check", work } });
  expect(textOf(review)).toMatch(/\nPhase 1: Base\n.*Parse\n.*Print\nPhase 2: Docs\n.*Explain/);
  await review.press("G", "k");
  expect(review.cursorRow.text).toContain("Print");
});

test("R accepts a departure and ticks a manual check, and takes either back", async () => {
  const review = sample();
  await review.press("j", "R");
  expect(review.cursorRow.text).toContain("ticked by you");
  await review.press("]", "R");
  expect(review.cursorRow.text).toMatch(/package\.json.*accepted/);
  expect(review.rows[0]).toBe("Step 1 done · step 2 doubtful · npm test failed");
  await review.press("R");
  expect(review.session.work.accepted).toEqual([]);
});

test("Space pages, as on every other page, and accepts nothing", async () => {
  const review = sample(1, (session, options) => drive(session, { ...options, size: { columns: 80, rows: 15 } }));
  expect(review.cursorRow.text).toContain("package.json");
  await review.press(" ");
  expect(review.rows[0]).not.toMatch(/^Step 1 done/);
  expect(review.session.work.accepted).toEqual([]);
});

test("what the model says of the work stands above the check, and not above the plan", async () => {
  const review = sample();
  review.session.modelSaid("All tests pass.");
  review.session.modelSaid("I also renamed the flag.");
  expect(review.content.note.rows).toEqual(["I also renamed the flag."]);
  await review.press("w");
  expect(review.content.rows.join(" ")).toMatch(/renamed the flag.*Before that.*All tests pass/);
  await review.press("w", "p");
  expect(JSON.stringify(review.content.note ?? "")).not.toContain("renamed");
});

test("a reason that the model gave for several files is written out once", async () => {
  const review = await real();
  for (const path of ["a.txt", "x.txt", "y.txt"]) {
    await review.write(path);
    review.session.dispatch({ type: "explained", path, text: "Both hold notes." });
  }
  expect(textOf(review).match(/Both hold notes/g)).toHaveLength(1);
});

test("closing asks about a command that was never run, or not since the files changed", async () => {
  const review = await real();
  await review.press("D");
  expect(review.paragraphs).toContain("  sh test.sh not run");
  await review.press(KEY.escape);
  await review.work.verify(["sh test.sh"]);
  await review.write("a.txt");
  await review.press("D");
  expect(review.paragraphs).toContain("  sh test.sh not run since the files changed");
});

test("in the approved plan, a file that the work deleted is not a missing reference", async () => {
  const cwd = committedWith({ "src/old.js": "1\n", "src/other.js": "2\n" });
  const plan = "# Plan\n\nSee `src/other.js`.\n\n1. Delete it.\n   Files: `src/old.js`";
  const { session, work } = await workIn(cwd, folderWith({}), plan);
  shell(cwd, "rm src/*");
  await work.refresh();
  const review = drive(session, {
    host: { ...host, workspace: new DiskWorkspace(cwd) },
    opening: { screen: "preview" },
  });
  await eventually(() => expect(textOf(review)).toContain("‹missing›"));
  expect(review.rows.filter((row) => row.includes("‹missing›")).join()).not.toContain("old.js");
});

test("nor is it one when that work goes on in a new session", async () => {
  const cwd = committedWith({ "src/old.js": "1\n", "src/other.js": "2\n", "src/kept.js": "3\n" });
  const plan = "# Plan\n\nSee `src/other.js`.\n\n1. Delete it.\n   Files: `src/old.js`";
  const earlier = await workIn(cwd, folderWith({}), plan);
  shell(cwd, "rm src/o*");
  const session = sessionWith(plan);
  session.dispatch(continuationOf(earlier.session.work));
  const review = drive(session, { host: { ...host, workspace: new DiskWorkspace(cwd) } });
  await eventually(() => expect(review.pane.status).toMatch(/^1 missing reference/));
});

test("Enter shows a result's output, and F sends the failure", async () => {
  const review = sample();
  await review.press(KEY.enter);
  expect(textOf(review)).toContain("Error: connection reset");
  await review.press("q", "F");
  expect(review.outcome.message).toMatch(/Verification failed: `npm test` \(exit code 1\).*connection reset/s);
});

test("a failure that is sent after an undo tells of the undo once", async () => {
  const review = sample();
  review.session.dispatch({ type: "undone", undo: { id: "1", path: "a.js", what: "your change to a.js" } });
  await review.press("F");
  expect(review.outcome.message.match(/I undid/g)).toHaveLength(1);
});

test("p shows the plan, whose history can be read but not restored, and ? offers no approval", async () => {
  const review = sample();
  await review.press("p");
  expect(review.rows).toContain("# Plan: retry failed uploads");
  await review.press("h", "u");
  expect(review.session.work.round.revisions).toHaveLength(1);
  await review.press("q", "q", "?");
  expect(textOf(review)).toContain("accept the departure");
  expect(textOf(review)).not.toContain("approve, in two steps");
});

test("closing names what is outstanding, and Enter alone then keeps the plan open", async () => {
  const review = sample();
  await review.press("D");
  expect(review.paragraphs.join("\n")).toMatch(/npm test failed.*step 2 doubtful.*package\.json/s);
  await review.press(KEY.enter);
  expect(review.outcome).toBeUndefined();
  await review.press("D", "j", KEY.enter);
  expect(review.outcome).toEqual({ kind: "done" });
});

test("r approves the next part in two steps, and says what is wrong so far", async () => {
  const review = sample(1);
  expect(review.rows).toContain("Step 2 not approved yet: r approves more.");
  await review.press("r");
  expect(review.paragraphs.join(" ")).toMatch(/This approves step 2 of 2\. ! So far: npm test not run/);
  await review.press(KEY.down, KEY.enter, KEY.down, KEY.enter);
  expect(review.outcome.handoff).toMatchObject({ target: "fresh", through: undefined });
});

test("with all steps approved, r shows a request for the open ones, and backing out leaves no draft", async () => {
  const review = sample();
  review.session.dispatch({ type: "progressed", step: 2, status: "started" });
  await review.press("r");
  expect(JSON.stringify(review.content.field)).toContain("Step 2 of the plan is not reported as finished.");
  await review.press(KEY.escape, "A");
  expect(review.session.round.drafts).toEqual({});
  expect(review.outcome).toEqual({ kind: "amend" });
});

test("comments on a file and a step outlast a restart, go out once, and get their replies", async () => {
  const first = sample();
  const { session } = first;
  await first.press("]", "c", `Why this?${KEY.save}`, "/Wrap the\r", "c", "Half a thought", KEY.ctrlC);
  session.restore(session.records);
  const second = first.reopen();
  expect(textOf(second)).toMatch(/for the delays\.\n.*Why this\?.*not sent/);
  await second.press("/Wrap the\r", "c", KEY.save, "f", KEY.save);
  expect(second.outcome.message).toMatch(/Comment 1, on package\.json:\n\nWhy this\?.*> 2\. Wrap.*Half a thought/s);

  session.messageStarted(second.outcome.message);
  session.modelSaid("Comment 1: It is well tested.");
  expect(textOf(first.reopen())).toMatch(/Why this\?.*new reply\n.*Model It is well tested\./);
  expect(session.composeFeedback("More.")).not.toContain("Why this?");
  expect(replay(session.records).state).toEqual(session.state);
});

test("the cursor and an open comment stay on their file while the work goes on", async () => {
  const review = await real();
  await review.write("b.txt");
  await review.press("/b.txt\r", KEY.escape, "c", "Mind this.");
  await review.write("a.txt");
  await review.write("stray\x1b[2J\n.txt");
  await review.press(KEY.save);
  expect(review.cursorRow.text).toContain("b.txt");
  expect(textOf(review)).toMatch(/stray␛\[2J␊\.txt.*not in the plan/);
  expect(textOf(review)).toMatch(/b\.txt.*\n.*Mind this\./);
});

test("the verdict stays in view at the start, and as it grows", async () => {
  const review = await real();
  review.controller.dispatch({ type: "resize", size: { columns: 40, rows: 16 } });
  await review.press("T", KEY.escape);
  for (const name of ["x.txt", "a.txt"]) await review.write(name);
  expect(review.content.rows[0].target.at).toEqual({ block: 0, row: 0 });

  const small = sample(1, (session, options) => drive(session, { ...options, size: { columns: 80, rows: 15 } }));
  expect(small.rows[0]).toMatch(/^Step 1 done/);
  expect(small.cursorRow.text).toContain("package.json");
});

test("T runs the commands after a confirmation, and comes back when they pass", async () => {
  const review = await real();
  await review.press("T");
  expect(review.paragraphs).toContain("$ sh test.sh");
  await review.press(KEY.down, KEY.enter);
  await eventually(() => expect(textOf(review)).toMatch(/✓ sh test\.sh +passed/));
  await review.write("a.txt");
  expect(textOf(review)).toMatch(/sh test\.sh +stale/);
});

test("Run cannot be selected until every command has been in view", async () => {
  const commands = Array.from({ length: 15 }, (_, index) => `npm test -- case${index}`);
  const job = await building(`# P\n\n1. Do it.\n\n## Verification\n\n\`\`\`sh\n${commands.join("\n")}\n\`\`\``, {
    "a.txt": "a",
  });
  const work = job.fresh();
  await work.refresh();
  const review = drive(job.session, { host, opening: { screen: "check", work } });
  const selected = () => review.content.choices.findIndex(({ isSelected }) => isSelected);
  await review.press("T");
  expect(review.paragraphs).not.toContain("$ npm test -- case14");
  await review.press(KEY.down);
  expect(review.paragraphs).toContain("$ npm test -- case14");
  expect(selected()).toBe(0);
  await review.press(KEY.down);
  expect(selected()).toBe(1);
});

test("a failure stays on screen, as text, with its key to send it", async () => {
  const review = await real("printf 'boom \\033]0;title\\007\\n'; exit 3");
  await review.press(...RUN);
  await eventually(() => expect(review.facts).toEqual(["failed", "exit code 3"]));
  expect(review.rows).toEqual(["boom"]);
  expect(review.hints).toContain("F send failure");
});

describe("an unclear result", () => {
  const VERIFICATION = "## Verification\n\n- `grep -n old a.txt` should print nothing\n- `sh test.sh`";
  async function verified(script: string) {
    const review = await real(script, VERIFICATION);
    await review.press(...RUN);
    await eventually(() => expect(review.facts).toContain("exit code 1"));
    review.wait();
    return review;
  }

  test("is outstanding until R says that it is as expected", async () => {
    const review = await verified("true");
    expect(review.hints).toContain("R as expected");
    await review.press(KEY.escape, "D");
    expect(review.paragraphs).toContain("  grep -n old a.txt unclear");
    await review.press(KEY.escape, KEY.enter, "R");
    expect(review.cursorRow.text).toMatch(/☑ grep -n old a\.txt +passed +ticked by you/);
    expect(review.rows[0]).toContain("2 commands passed");
    expect(review.hints).not.toContain("F send failure");
    await review.press("R");
    expect(review.cursorRow.text).toMatch(/unclear +exit code 1/);
  });

  test("keeps its tick only while it runs with the same result", async () => {
    const review = await verified("true");
    const statusAfter = async (text: string) => {
      await review.write("a.txt", text);
      expect(textOf(review)).toMatch(/a\.txt +stale +passed, but files changed since\n/);
      await review.work.verify(["grep -n old a.txt"]);
      return review.work.verdict.commands[0].status;
    };
    await review.press("R");
    expect(await statusAfter("new\n")).toBe("passed");
    expect(await statusAfter("old\n")).toBe("unclear");
  });

  test("comes after a failure, and is not sent along with it", async () => {
    const review = await verified("exit 1");
    expect(review.facts).toEqual(["failed", "exit code 1"]);
    await review.press(KEY.escape);
    expect(review.cursorRow.text).toContain("sh test.sh");
    const again = drive(review.session, { host, opening: { screen: "check", work: review.work } });
    expect(again.cursorRow.text).toContain("sh test.sh");
    await again.press("F");
    expect(again.outcome.message).not.toContain("grep");
  });

  test("is sent from its own output, together with what failed", async () => {
    const review = await verified("exit 1");
    await review.press(KEY.escape, "[", KEY.enter, "F");
    expect(review.outcome.message).toMatch(/did not show what is expected: `grep.*failed: `sh test\.sh`/s);
  });
});

test("closing says that the work changed the script of a command that passed", async () => {
  const review = await real("exit 1");
  await review.write("test.sh", "true");
  await review.work.verify(["sh test.sh"]);
  review.session.dispatch({ type: "departure_accepted", path: "test.sh", isAccepted: true });
  await review.press("D");
  expect(review.paragraphs).toContain("  script changed: test.sh");
});

test("output is live, and Esc ends the command without a result", async () => {
  const review = await real("echo $$ > pid; echo working; exec sleep 600");
  onTestFinished(() => review.controller.dispatch({ type: "close" }));
  await review.press(...RUN);
  await eventually(() => expect(review.rows).toEqual(["working"]));
  const pid = Number(readFileSync(join(review.cwd, "pid"), "utf8"));
  await review.press(KEY.escape);
  expect(review.notice).toBe("Stopped sh test.sh.");
  await eventually(() => expect(() => process.kill(pid, 0)).toThrow());
  expect(review.work.verdict.commands[0].status).toBe("not_run");
});

test("while the model works, the footer offers nothing that must wait, and closing says so", async () => {
  const review = sample(1);
  review.session.runStarted();
  expect(review.hints.join()).not.toMatch(/verify|approve/);
  await review.press("D");
  expect(review.paragraphs.join()).toContain("the model is still working");
});

test("nothing is verified while the model works", async () => {
  const review = await real("touch ran");
  review.session.runStarted();
  await review.press("T");
  expect(review.notice).toContain("still working");
  expect(existsSync(join(review.cwd, "ran"))).toBe(false);
});

test("no mix of typing, Enter, Esc, pastes and mouse approves a further part or starts a command", {
  tags: ["slow"],
}, async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const printable = fc.integer({ min: 32, max: 126 }).map((code) => String.fromCharCode(code));
  const paste = fc
    .constantFrom("T\r", `${KEY.down}\r`, `\x1b[201~${KEY.down}\r`, `\x1b[201~T${KEY.down}`, `\x1b[201~r\r${KEY.down}`)
    .map(pasted);
  // The dialog's choices and the footer are in the last rows.
  const cell = fc.tuple(fc.integer({ min: 0, max: 50 }), fc.integer({ min: 17, max: 23 }));
  const action = fc.constantFrom("press", "press", "drag", "release", "wheelDown", "wheelUp");
  const mouse = fc.tuple(action, cell).map(([action, at]) => mouseReport(action, ...at));
  const likely = fc.constantFrom("T", "r", KEY.enter, KEY.enter, KEY.escape, ..."jl[B ");
  const event = fc.tuple(fc.oneof(printable, paste, mouse, likely, likely), fc.array(fc.nat(24), { maxLength: 2 }));
  const reached = { Approve: 0, Run: 0 };
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom("T", "r", "r\r"),
      fc.array(event, { maxLength: 25, size: "max" }),
      async (start, events) => {
        const review = sample(1, onScreen);
        const before = review.session.records.length;
        for (const [sent, cuts] of [[start, []], ...events]) {
          review.wait();
          const edges = [...new Set([0, ...cuts.filter((cut) => cut < sent.length)])].sort((a, b) => a - b);
          for (const [index, from] of edges.entries()) review.ink.write(sent.slice(from, edges[index + 1]));
          vi.advanceTimersByTime(KEY_PAUSE_MS);
          await new Promise(setImmediate);
          review.ink.frame();
          const verb = review.content.choices && review.choices[1];
          if (verb in reached) reached[verb]++;
        }
        review.ink.unmount();
        const types = review.session.records.slice(before).map(({ type }) => type);
        expect(types).not.toContain("approved");
        expect(types).not.toContain("verified");
      },
    ),
    { seed: 23, numRuns: 120 },
  );
  expect(reached.Approve).toBeGreaterThan(100);
  expect(reached.Run).toBeGreaterThan(100);
});
