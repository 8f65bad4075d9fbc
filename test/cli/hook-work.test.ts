// @module-tag slow
// What the hooks do after an approval, with Claude's recorded events and a real repository.
import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import type { Json } from "../support/rpc.js";
import { KEY, type TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";
import { CLI, run } from "./command.js";
import { put, recorded } from "./hook-world.js";

const PLAN = `# Greet

1. Write the greeting.
   Files: \`hello.txt\` (new)
   Verify: \`grep -q bonjour hello.txt\`
2. Write the farewell.
   Files: \`bye.txt\` (new)
`;
const toModel = (answer: Json) => answer.hookSpecificOutput?.additionalContext;

const FIRST_STEP_ONLY: [string, string][] = [
  ["b", "How far"],
  [KEY.down + KEY.enter, "Build step 1 of 2"],
];

async function confirmIn(review: TerminalProgram) {
  await review.press(KEY.enter);
  await review.seeReady("Step 2 of 2");
  await review.press(KEY.right, "❯ Approve");
  await review.press(KEY.enter);
}

/** `keys` are pressed at step 1 of the approval. */
async function approved({ settings = {}, keys = [] as [string, string][] } = {}) {
  const { world, proposal, planFile, hook, waiter } = await recorded("claude");
  await world.exec("git", ["init", "-q"]);
  world.settings(settings);
  const review = await waiter();
  const propose = (plan: string) => {
    put(planFile, plan);
    return hook({ ...proposal, tool_input: { ...proposal.tool_input, plan } }).answer;
  };
  const answer = propose(PLAN);
  await review.seeReady("a approve");
  // The choices appear, and take keys, once the plan's steps have been read.
  await review.press("a", /Step 1 of 2.*b Build/);
  for (const [key, expected] of keys) await review.press(key).then(() => review.seeReady(expected));
  await confirmIn(review);
  const { session_id, cwd, transcript_path } = proposal;
  const stop = (last_assistant_message = "Done.") =>
    hook({ hook_event_name: "Stop", session_id, cwd, transcript_path, last_assistant_message }).answer;
  const log = (role: string, content: string) =>
    appendFileSync(transcript_path, `${JSON.stringify({ message: { role, content } })}\n`);
  const prompt = () => hook({ hook_event_name: "UserPromptSubmit", session_id, cwd, prompt: "Why?" }).answer;
  return { world, review, approval: await answer, propose, prompt, stop, log };
}

test("the check opens at the first changes and at the answer to a comment, and otherwise only news is said", async () => {
  const { world, review, stop, log } = await approved();
  expect(await stop("Which language?")).toEqual({});
  world.write("hello.txt", "hello\n");
  world.write("stray.txt", "oops\n");
  const first = stop();
  await review.seeReady(/Check: Greet.*stray\.txt/);
  await review.press(`cWhy this?${KEY.save}`, "not sent");
  await review.press(`f${KEY.save}`);
  const feedback = toModel(await first);
  expect(feedback).toMatch(/The user has reviewed.*Comment 1.*Why this\?/s);

  log("user", feedback);
  log("assistant", "Comment 1: It holds my notes.");
  const second = stop("That is all.");
  await review.seeReady("It holds my notes.");
  expect(review.text).not.toContain("not sent");
  await review.press("q");
  expect((await second).systemMessage).toMatch(/not in the plan.*plan-review check --review/);

  expect(await stop()).toEqual({});
  world.write("bye.txt", "bye\n");
  expect((await stop()).systemMessage).toContain("not in the plan");
});

test("with autoReview off there is only the line, and `check` with no file shows the rest", async () => {
  const { world, stop } = await approved({ settings: { autoReview: false } });
  world.write("hello.txt", "hello\n");
  world.write("sub/stray.txt", "oops\n");
  expect(await stop()).toEqual({ systemMessage: expect.stringContaining("not in the plan") });
  const { code, stdout } = await run(world, ["check", "--json"]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).files).toContainEqual(
    expect.objectContaining({ path: "sub/stray.txt", status: "not_in_plan" }),
  );
  expect(JSON.parse(stdout).verification).toMatchObject([{ status: "not_run" }]);
});

test("`check` with no file and no approval says how to use it", async () => {
  const { world } = await recorded("claude");
  expect(await run(world, ["check"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("plan-review check FILE"),
  });
});

test("with nowhere to open the check, the line says how to", async () => {
  const { world, review, stop } = await approved();
  await review.kill("SIGTERM");
  world.write("hello.txt", "hello\n");
  expect((await stop()).systemMessage).toContain("plan-review check --review");
});

test("a failure goes back three times when the person chose that, and then the check opens", async () => {
  const { world, review, stop } = await approved({ settings: { verify: "auto" } });
  for (const attempt of [1, 2, 3]) {
    world.write("hello.txt", `hello ${attempt}\n`);
    const answer = await stop();
    expect(toModel(answer)).toContain("grep -q bonjour hello.txt");
    expect(answer.systemMessage).toContain(`(${attempt} of 3)`);
  }
  const last = stop();
  await review.seeReady(/Check: Greet.*failed/);
  await review.press("q");
  expect(await last).toEqual({ systemMessage: expect.stringContaining("failed") });
});

test("a part is named to the model, work ahead of it is flagged, and the rest is approved in the check", async () => {
  const { world, review, approval, stop } = await approved({ keys: FIRST_STEP_ONLY });
  expect(toModel(approval)).toContain("Step 2 is not approved yet");
  world.write("hello.txt", "bonjour\n");
  world.write("bye.txt", "bye\n");
  const answer = stop();
  await review.seeReady(/ahead.*bye\.txt/i);
  await review.press("r", "Step 1 of 2");
  await confirmIn(review);
  const message = toModel(await answer);
  expect(message).toContain("approved more of the plan");
  expect(message).not.toContain("not approved");
});

test("a further part can be approved in `check --review` too, which prints the approval", async () => {
  const { world, stop } = await approved({ keys: FIRST_STEP_ONLY, settings: { autoReview: false } });
  world.write("bye.txt", "bye\n");
  expect((await stop()).systemMessage).toContain("ahead");
  const check = world.terminal(process.execPath, [CLI, "check", "--review"]);
  await check.seeReady("Check: Greet");
  await check.press("r", "Step 1 of 2");
  await confirmIn(check);
  await check.see(/approved more of the plan.*Finish every step/);
  await check.exited;
  expect((await run(world, ["check"])).stdout).not.toMatch(/ahead/i);
});

test("the check opens by itself at the answer to what `check --review` printed", async () => {
  const { world, review, stop } = await approved({ settings: { autoReview: false } });
  world.write("hello.txt", "hello\n");
  await stop();
  world.settings({});
  const check = world.terminal(process.execPath, [CLI, "check", "--review"]);
  await check.seeReady("Check: Greet");
  await check.press(`fIn French${KEY.save}`);
  expect((await check.exited).exitCode).toBe(1);
  void stop("Oui.");
  await review.see("Check: Greet");
});

test.each<[string, (review: TerminalProgram) => Promise<unknown>]>([
  ["the check is only closed", (review) => review.press(KEY.ctrlC)],
  [
    "the plan is closed",
    async (review) => {
      await review.press(KEY.escape, "Check: Greet");
      await review.press("D");
      await review.seeReady("Close it anyway");
      await review.press(KEY.down + KEY.enter);
    },
  ],
  [
    "a further part is approved",
    async (review) => {
      await review.press(KEY.escape, "Check: Greet");
      await review.press("r", "Step 1 of 2");
      await confirmIn(review);
    },
  ],
])("the model hears of an undone change at once if %s", async (_, leave) => {
  const { world, review, stop } = await approved({ keys: FIRST_STEP_ONLY });
  world.write("stray.txt", "oops\n");
  const answer = stop();
  await review.seeReady("Check: Greet");
  await review.press("d", "oops");
  await review.press("u");
  await review.seeReady(/Undo .*stray\.txt/);
  await review.press(KEY.up, "❯ Delete the file");
  await review.press(KEY.enter);
  await until(() => world.read("stray.txt") === undefined);
  await review.see("Ctrl+Z");
  await leave(review);
  expect(toModel(await answer)).toContain("stray.txt");
  expect(toModel(await stop())).toBeUndefined();
});

test("after eight messages in a row, the check waits for the next prompt", async () => {
  const { world, review, stop } = await approved();
  world.write("hello.txt", "hello\n");
  for (let round = 1; round <= 8; round++) {
    const answer = stop();
    await review.seeReady("Check: Greet");
    await review.press(`fagain${KEY.save}`);
    expect(toModel(await answer)).toContain("again");
    await review.seeNo("Check: Greet");
  }
  expect(await stop()).toEqual({ systemMessage: expect.stringContaining("8 times in a row") });
  void stop();
  await review.see("Check: Greet");
});

test("closing the plan in the check ends the following", async () => {
  const { world, review, stop } = await approved();
  world.write("hello.txt", "bonjour\n");
  const answer = stop();
  await review.seeReady("Check: Greet");
  await review.press("D");
  await review.seeReady("Close it anyway");
  await review.press(KEY.down + KEY.enter);
  expect((await answer).systemMessage).toContain("Plan closed");
  world.write("stray.txt", "later\n");
  expect(await stop()).toEqual({});
  expect((await run(world, ["check"])).code).toBe(2);
});

test("an amendment keeps the work, and another plan ends it without losing an unsent comment", async () => {
  const { world, review, propose, stop } = await approved();
  world.write("stray.txt", "oops\n");
  const answer = stop();
  await review.seeReady("Check: Greet");
  await review.press(`cWhy this?${KEY.save}`, "not sent");
  await review.press("q");
  await answer;

  const amendment = propose(`${PLAN}3. Wave.\n`);
  await review.seeReady(/revision 2.*a approve/);
  await review.press("q");
  await amendment;
  expect((await run(world, ["check"])).stdout).toContain("stray.txt");

  review.resize(240, 24);
  void propose("# Another task\n\nTidy up.\n");
  await review.see(/Another task.*revision 1.*unsent-\S+\.md/);
  expect(readFileSync(/\/\S+unsent-\S+\.md/.exec(review.text)[0], "utf8")).toContain("Why this?");
});

test("in a waiting terminal, the verification has the agent's PATH and project, wherever the model has gone", async () => {
  const { world, proposal, planFile, hook, waiter } = await recorded("claude");
  world.write("verify.sh", "agents-own-tool");
  world.write("bin/agents-own-tool", "#!/bin/sh\n");
  chmodSync(`${world.project}/bin/agents-own-tool`, 0o755);
  const variables = { PATH: `${world.project}/bin:${world.env.PATH}`, CLAUDE_PROJECT_DIR: world.project };
  const plan = "# Greet\n\n1. Write `hello.txt`.\n\nVerify: `sh verify.sh`\n";
  put(planFile, plan);
  const event = { ...proposal, cwd: `${world.project}/bin`, tool_input: { plan } };
  const review = await waiter();
  const { answer } = hook(event, variables);
  await review.seeReady("a approve");
  await review.approve();
  await answer;
  world.write("hello.txt", "hello\n");
  hook({ ...event, hook_event_name: "Stop" }, variables);
  await review.seeReady("T verify");
  await review.press("T");
  await review.seeReady("❯ Cancel");
  await review.press(KEY.down, "❯ Run");
  await review.press(KEY.enter, /sh verify\.sh +passed/);
});

test("a first turn that could not be measured says so, once", async () => {
  const { world, stop } = await approved();
  rmSync(`${world.project}/.git/plan-review`, { recursive: true });
  world.write("stray.txt", "oops\n");
  expect((await stop()).systemMessage).toContain("There is no checkpoint");
  expect(await stop()).toEqual({});
});

test("the person's own edit between turns starts no verification, and the model's edit before a prompt does", async () => {
  const { world, prompt, stop } = await approved({ settings: { verify: "auto" } });
  expect(await stop("Which language?")).toEqual({});
  world.write("hello.txt", "half typed\n");
  expect(await prompt()).toEqual({});
  expect(await stop("Because it is short.")).toEqual({});

  await prompt();
  world.write("hello.txt", "hello\n");
  await prompt();
  expect(toModel(await stop())).toContain("grep -q bonjour hello.txt");
});

test("with no reviewer, an amendment leaves the approved plan followed, and another plan does not", async () => {
  const { world, review, propose, stop } = await approved({ settings: { verify: "auto" } });
  await review.kill("SIGTERM");
  await propose(`${PLAN}3. Wave.\n`);
  world.write("hello.txt", "hello\n");
  expect(toModel(await stop())).toContain("grep -q bonjour hello.txt");
  await propose("# Another task\n\nTidy up.\n");
  world.write("hello.txt", "tidy\n");
  expect(await stop()).toEqual({});
});

test.each([true, false])("Copilot gets feedback again, once, only if it dropped it (%s)", async (isDropped) => {
  const { events, hook, waiter } = await recorded("copilot");
  const review = await waiter();
  const { answer } = hook();
  await review.seeReady("a approve");
  await review.press(`fShorter${KEY.save}`);
  const reason = (await answer).permissionDecisionReason;
  expect(reason).toContain("Shorter");
  const entry = { type: isDropped ? "hook.end" : "tool.execution_complete", data: { error: { message: reason } } };
  appendFileSync(events.Stop.transcript_path, `${JSON.stringify(entry)}\n`);
  expect(await hook(events.Stop).answer).toEqual(isDropped ? { decision: "block", reason } : {});
  expect(await hook(events.Stop).answer).toEqual({});
});

test("another plan starts from a checkpoint of its own, even if no turn's end was seen", async () => {
  const { world, review, propose } = await approved();
  world.write("hello.txt", "bonjour\n");
  const answer = propose("# Another task\n\n1. Tidy `other.txt`.\n");
  await review.seeReady(/Another task.*a approve/s);
  await review.press("a", "Step 1 of 2");
  await confirmIn(review);
  await answer;
  expect(JSON.parse((await run(world, ["check", "--json"])).stdout).files).not.toContainEqual(
    expect.objectContaining({ path: "hello.txt" }),
  );
  expect(readdirSync(`${world.project}/.git/plan-review`).filter((name) => name.endsWith(".owner"))).toHaveLength(1);
});

test("turning progress off ends the verification of a plan that is being built", async () => {
  const { world, stop } = await approved({ settings: { verify: "auto" } });
  world.settings({ progress: false });
  world.write("hello.txt", "hello\n");
  expect(await stop()).toEqual({});
});
