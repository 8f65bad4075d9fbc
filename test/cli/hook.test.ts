// @module-tag slow
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { TIMEOUT_SECONDS } from "../../src/cli/agents/agent.js";
import type { Json } from "../support/rpc.js";
import { KEY, type TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";
import { run } from "./command.js";
import { put, recorded } from "./hook-world.js";

const AGENTS = ["claude", "codex", "gemini"];
const read = (path: string) => readFileSync(path, "utf8");
const stateOf = (world: Json) => join(world.folder, "home/.local/state/plan-review");
const contextOf = (answer: Json) => answer.hookSpecificOutput?.additionalContext;
const steppedAside = (cause: string) => ({
  systemMessage: expect.stringMatching(`^plan-review stepped aside.*${cause}`),
});

async function editAndComment(review: TerminalProgram) {
  await review.seeReady("a approve");
  await review.press(`e${KEY.end}!${KEY.save}`, "Saved as revision");
  await review.press(`cgently${KEY.save}`, "not sent");
}

test.each([
  ["claude", "PreToolUse", (answer: Json) => answer.hookSpecificOutput.permissionDecisionReason],
  ["claude", "PermissionRequest", (answer: Json) => answer.hookSpecificOutput.decision.message],
  ["codex", "Stop", (answer: Json) => answer.decision === "block" && answer.reason],
  ["gemini", "BeforeTool", (answer: Json) => answer.decision === "deny" && answer.reason],
  ["opencode", "SubmitPlan", (answer: Json) => !answer.prompt && answer.result],
  ["copilot", "PreToolUse", (answer: Json) => answer.permissionDecision === "deny" && answer.permissionDecisionReason],
])("%s %s: the note is shown, and feedback carries the comment and the edit", async (agent, name, messageOf) => {
  const { events, planFile, plan, hook, waiter } = await recorded(agent);
  const review = await waiter();
  const { answer } = hook(events[name]);
  await review.see("I chose the short way.");
  await editAndComment(review);
  await review.press(`f${KEY.save}`, "Feedback sent.");
  const edited = plan.replace("greeting", "greeting!");
  expect(messageOf(await answer)).toMatch(/Comment 1, on line 1.*gently.*not approved yet.*"Comment 1:"/s);
  expect(messageOf(await answer)).toContain(`<edited_plan>\n${edited}`);
  if (planFile) expect(read(planFile)).toBe(edited);
});

test("feedback on a long plan names the edited file, and does not repeat the plan", async () => {
  const { planFile, plan, hook, waiter } = await recorded("gemini");
  put(planFile, plan + "\nOne more paragraph.\n".repeat(500));
  const review = await waiter();
  const { answer } = hook();
  await editAndComment(review);
  await review.press(`f${KEY.save}`);
  const { reason } = await answer;
  expect(reason).toContain(`saved it in ${planFile}`);
  expect(reason).not.toContain("One more paragraph");
  expect(read(planFile)).toContain("greeting!");
});

test("the session's next plan has marks and the agent's reply, without what it said along the way", async () => {
  const { proposal, planFile, plan, hook, waiter } = await recorded("claude");
  const review = await waiter();
  const first = hook();
  await review.seeReady("a approve");
  await review.press(`jcin French${KEY.save}f${KEY.save}`);
  const feedback = (await first.answer).hookSpecificOutput.permissionDecisionReason;
  const said = (role: string, block: object) =>
    appendFileSync(proposal.transcript_path, `${JSON.stringify({ message: { role, content: [block] } })}\n`);
  said("user", { type: "tool_result", content: feedback });
  for (const text of ["Comment 1: Oui.", "Let me look.", "It is French now."])
    said("assistant", { type: "text", text });
  const revised = plan.replace("`hello.txt`", "`hello.txt` in French");
  put(planFile, revised);
  hook({ ...proposal, tool_input: { ...proposal.tool_input, plan: revised } });
  await review.see(/revision 2 · ~1.*It is French now.*in French.*Oui/);
  expect(review.text).not.toMatch(/Let me look|not sent/);
});

test("an edit still stands when Codex answers the feedback without a new plan", async () => {
  const { events, proposal, hook, waiter } = await recorded("codex");
  const review = await waiter();
  const first = hook();
  await editAndComment(review);
  await review.press(`f${KEY.save}`, "Feedback sent.");
  await first.answer;
  const payload = { type: "item_completed", turn_id: proposal.turn_id, item: { type: "HookPrompt" } };
  appendFileSync(proposal.transcript_path, `${JSON.stringify({ payload })}\n`);
  const second = hook({ ...proposal, last_assistant_message: "Comment 1: Will do." });
  await review.seeReady(/greeting!.*revision 2.*Will do/);
  await review.approve();
  await second.answer;
  const implement = { ...events.UserPromptSubmit, prompt: "Implement the plan." };
  expect(contextOf(await hook(implement).answer)).toContain("greeting!");
});

test("Claude is given the approved text as input and as its file, with the notes", async () => {
  const { events, planFile, plan, hook, waiter } = await recorded("claude");
  const review = await waiter();
  const { answer } = hook();
  await editAndComment(review);
  rmSync(planFile);
  await review.approve();
  const edited = plan.replace("greeting", "greeting!");
  expect(await answer).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "allow",
      updatedInput: { plan: edited, planFilePath: planFile },
      additionalContext: expect.stringMatching(/edited the plan.*notes win.*gently/s),
    },
  });
  expect(read(planFile)).toBe(edited);
  // The recorded event has the unedited plan, as if the file had been changed back at the last moment.
  expect(contextOf(await hook(events.PostToolUse).answer)).toContain(edited);
});

test("what is written to Gemini's file during its own dialog is kept in a copy, and the approved text is put back", async () => {
  const { events, planFile, plan, hook, waiter } = await recorded("gemini");
  const review = await waiter();
  const { answer } = hook();
  await editAndComment(review);
  await review.approve();
  expect(await answer).toEqual({ decision: "allow" });
  put(planFile, "unreviewed");
  const after = await hook(events.AfterTool).answer;
  expect(contextOf(after)).toMatch(/Implement the edited plan.*greeting\.md.*gently/s);
  expect(read(/The changed text is in (.+)$/.exec(after.systemMessage)[1])).toBe("unreviewed");
  expect(read(planFile)).toBe(plan.replace("greeting", "greeting!"));
});

test("an approval is never applied to a later plan that the review did not show", async () => {
  const { events, planFile, hook, waiter } = await recorded("gemini");
  const review = await waiter();
  const { answer } = hook();
  await editAndComment(review);
  await review.approve();
  await answer;
  await review.kill("SIGTERM");
  put(planFile, "# Another plan");
  expect(await hook().answer).toEqual(steppedAside("plan-review wait"));
  expect([await hook(events.AfterTool).answer, read(planFile)]).toEqual([{}, "# Another plan"]);
});

test.each([
  ["Implement the plan.", "Implement the edited plan"],
  ["wait, one question", "has not told you to implement it yet"],
])("Codex gets the edit and notes once, with the prompt %j", async (prompt, expected) => {
  const { events, hook, waiter } = await recorded("codex");
  const review = await waiter();
  const { answer } = hook();
  await editAndComment(review);
  await review.approve();
  expect(await answer).toEqual({ systemMessage: expect.stringContaining("You approved") });
  const event = { ...events.UserPromptSubmit, prompt };
  expect(contextOf(await hook(event).answer)).toMatch(new RegExp(`${expected}.*greeting!.*gently`, "s"));
  expect(await hook(event).answer).toEqual({});
});

test("Codex's cleared context gets the edit as its plan file, and only old approvals are cleared away", async () => {
  const { world, events, plan, hook, waiter } = await recorded("codex");
  const approvals = join(stateOf(world), "sessions");
  for (const days of [29, 31]) {
    const [path, time] = [join(approvals, `${days}.json`), new Date(Date.now() - days * 24 * 3600_000)];
    const decision = { proposed: plan, approval: { plan: "stale", notes: "" } };
    put(path, JSON.stringify({ history: String(days), cwd: world.project, decision }));
    utimesSync(path, time, time);
  }
  const review = await waiter();
  const { answer } = hook();
  await editAndComment(review);
  await review.approve();
  await answer;
  const [file] = /\/\S+approved-plan\.md/.exec(events.ClearContext.prompt);
  put(file, plan);
  expect(contextOf(await hook(events.ClearContext).answer)).toContain("gently");
  expect(read(file)).toContain(plan.replace("greeting", "greeting!"));
  expect(readdirSync(approvals)).toEqual(["29.json", `codex-${events.ClearContext.session_id}.json`]);
});

test.each(["UserPromptSubmit", "ClearContext"])(
  "Codex's Yes to a declined plan is held back once (%s)",
  async (name) => {
    const { events, plan, hook, waiter } = await recorded("codex");
    const review = await waiter();
    const { answer } = hook();
    await review.seeReady("a approve");
    await review.press("q");
    await answer;
    put(/\/\S+approved-plan\.md/.exec(events.ClearContext.prompt)[0], plan);
    const yes = name === "ClearContext" ? events[name] : { ...events[name], prompt: "Implement the plan." };
    expect(await hook(yes).answer).toEqual({ decision: "block", reason: expect.stringContaining("without approving") });
    expect(await hook(yes).answer).toEqual({});
  },
);

test("Claude's own dialog is answered only for the text that was just approved with a mode", async () => {
  const { world, events, hook, waiter } = await recorded("claude");
  await run(world, ["setup", "claude"]);
  expect(await hook(events.PermissionRequest).answer).toEqual({});
  const review = await waiter();
  const { answer } = hook();
  await review.seeReady("a approve");
  await review.press("a", "returns to its earlier mode");
  await review.press(KEY.down.repeat(3), "asks before each edit");
  await review.press(KEY.enter);
  await review.seeReady("Step 2 of 2");
  await review.press(KEY.right, "❯ Approve");
  await review.press(KEY.enter);
  expect((await answer).hookSpecificOutput.permissionDecision).toBeUndefined();
  expect(await hook({ ...events.PermissionRequest, tool_input: { plan: "# Another" } }).answer).toEqual({});
  expect((await hook(events.PermissionRequest).answer).hookSpecificOutput.decision).toMatchObject({
    behavior: "allow",
    updatedPermissions: [{ type: "setMode", mode: "default", destination: "session" }],
  });
  expect((await hook(events.PostToolUse).answer).systemMessage).toContain('is in "auto"');
  expect(await hook(events.PermissionRequest).answer).toEqual({});
});

test.each([0, 300_000])("Codex's plan is found in a long session, with %d bytes after it", async (after) => {
  const { proposal, hook } = await recorded("codex");
  const line = (turn_id: string, size: number) =>
    `${JSON.stringify({ payload: { turn_id, text: "x".repeat(size) } })}\n`;
  const path = proposal.transcript_path;
  put(path, line("earlier", 1000).repeat(500) + read(path) + line(proposal.turn_id, after));
  expect(await hook().answer).toEqual(steppedAside("plan-review wait"));
});

test("what is not about a plan gets an empty answer", async () => {
  const codex = await recorded("codex");
  const claude = await recorded("claude");
  expect([
    await codex.hook({ ...codex.proposal, turn_id: "a later turn" }).answer,
    await codex.hook({ ...codex.proposal, transcript_path: null }).answer,
    await claude.hook({ ...claude.proposal, tool_name: "Bash" }).answer,
    await claude.hook({ ...claude.proposal, hook_event_name: "Stop" }).answer,
    await claude.hook({ hook_event_name: "stop", cursor_version: "2.0" }).answer,
  ]).toEqual([{}, {}, {}, {}, {}]);
});

const NOT_APPROVED = expect.stringMatching(/^The plan was NOT approved\. /);
const UNDECIDED = {
  claude: {
    continue: false,
    stopReason: NOT_APPROVED,
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: NOT_APPROVED,
    },
  },
  codex: { systemMessage: NOT_APPROVED },
  gemini: { decision: "deny", reason: NOT_APPROVED, continue: false, stopReason: NOT_APPROVED },
};

test.each([
  ["claude", "SIGKILL"],
  ["codex", "SIGHUP"],
  ["gemini", "SIGTERM"],
])("%s is told no when the waiter gets %s at step 2, and the work is there next time", async (agent, signal) => {
  const { hook, waiter } = await recorded(agent);
  const review = await waiter();
  const { answer } = hook();
  await editAndComment(review);
  await review.press("a", "Step 1 of 2");
  await review.press(KEY.enter + KEY.right, "❯ Approve");
  await review.kill(signal);
  expect(await answer).toEqual(UNDECIDED[agent]);
  const next = await waiter();
  hook();
  await next.see(/greeting!.*gently/);
});

test("a review whose hook is killed says so and closes, keeping half-typed text", async () => {
  const { world, hook, waiter } = await recorded("claude");
  const review = await waiter();
  const { child } = hook();
  await review.seeReady("a approve");
  await review.press("fhalf typed", "half typed");
  child.kill("SIGKILL");
  await review.see("no longer waiting");
  expect(readdirSync(join(stateOf(world), "requests"))).toEqual([expect.stringMatching(/^waiter/)]);
  hook();
  await review.seeReady("a approve");
  await review.press("f", "half typed");
});

test.each([
  ["feedback", (review: TerminalProgram) => review.press(`f${KEY.save}`)],
  ["an approval", (review: TerminalProgram) => review.approve()],
])("%s that the hook dies before passing on is still unsent", async (_, decide) => {
  const { events, hook, waiter } = await recorded("codex");
  const review = await waiter();
  const { child, answer } = hook();
  await editAndComment(review);
  child.kill("SIGSTOP");
  await decide(review);
  await review.see("Waiting for a plan");
  child.kill("SIGKILL");
  expect(await answer).toMatchObject({ out: "" });
  expect(await hook({ ...events.UserPromptSubmit, prompt: "Implement the plan." }).answer).toEqual({});
  hook();
  await review.see(/greeting!.*gently +not sent/);
});

test("the review closes when Gemini's transcript shows that this call was cancelled, not an earlier one", async () => {
  const { proposal, hook, waiter } = await recorded("gemini");
  const record = (status: string) =>
    appendFileSync(
      proposal.transcript_path,
      `${JSON.stringify({ toolCalls: [{ name: "exit_plan_mode", status }] })}\n`,
    );
  record("cancelled");
  record("scheduled");
  const review = await waiter();
  const { answer } = hook();
  await editAndComment(review);
  record("cancelled");
  await review.see("no longer waiting");
  expect(await answer).toEqual(UNDECIDED.gemini);
});

test("just before Codex's time-out, the hook says that the plan was not approved", async () => {
  const { world, proposal, hook, waiter } = await recorded("codex");
  const late = TIMEOUT_SECONDS * 1000 - 30_000;
  world.write("clock.cjs", `const { now } = Date; process.on("SIGUSR2", () => { Date.now = () => now() + ${late}; });`);
  const review = await waiter();
  const { child, answer } = hook(proposal, { NODE_OPTIONS: "--require ./clock.cjs" });
  await review.see("a approve");
  child.kill("SIGUSR2");
  expect(await answer).toEqual({ systemMessage: "The plan was NOT approved. The review timed out." });
  await review.see("no longer waiting");
});

test("`open` with a plan file is an error, which no script can take for an approval", async () => {
  const { world, planFile } = await recorded("claude");
  expect(await run(world, ["open", planFile])).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("To review a file, run plan-review FILE."),
  });
});

test("answering in Claude's own dialog closes the review", async () => {
  const { events, hook, waiter } = await recorded("claude");
  const review = await waiter();
  const { answer } = hook(events.PermissionRequest);
  await review.see("a approve");
  expect(await hook(events.PostToolUse).answer).toEqual({});
  await review.see("no longer waiting");
  expect((await answer).hookSpecificOutput.decision.behavior).toBe("deny");
});

test("two agents at once each get their own review, from a folder that only this user can read", async () => {
  const { world, proposal, hook, waiter } = await recorded("claude");
  const requests = join(stateOf(world), "requests");
  const review = await waiter();
  const first = hook();
  await review.seeReady("a approve");
  const other = { ...proposal, session_id: "../../$(touch x)", tool_input: { plan: "# The other plan" } };
  const [second, third] = [hook(other), hook({ ...other, session_id: "third" })];
  await until(() => readdirSync(requests).length === 4);
  expect(statSync(requests).mode & 0o777).toBe(0o700);
  third.child.kill("SIGKILL");

  await review.press("q");
  expect(await first.answer).toEqual(UNDECIDED.claude);
  await review.seeReady(/The other plan.*revision 1.*a approve/);
  await review.approve();
  expect((await second.answer).hookSpecificOutput.updatedInput).toEqual({ plan: "# The other plan" });
});

test("a plan that waits its turn gets the agent's own dialog when the waiter is killed", async () => {
  const { world, proposal, hook, waiter } = await recorded("gemini");
  const review = await waiter();
  hook();
  await review.see("a approve");
  const queued = hook({ ...proposal, session_id: "second" });
  await until(() => readdirSync(join(stateOf(world), "requests")).length === 3);
  await review.kill("SIGKILL");
  expect(await queued.answer).toEqual(steppedAside("plan-review wait"));
});

test.each(AGENTS)("%s: with no terminal, bad input or an unknown event, the hook steps aside", async (agent) => {
  const { proposal, hook } = await recorded(agent);
  expect(await hook().answer).toEqual(steppedAside("run `plan-review wait` in another terminal"));
  expect(await hook("{ torn").answer).toEqual(steppedAside("Invalid JSON"));
  expect(await hook({ ...proposal, session_id: 1 }).answer).toEqual(steppedAside("session_id is wrong"));
  expect(await hook({ ...proposal, hook_event_name: "New\x1b[2J" }).answer).toEqual(steppedAside("event New␛"));
});

test("a plan that is empty or too large is left to the agent", async () => {
  const { proposal, hook } = await recorded("claude");
  expect(await hook({ ...proposal, tool_input: { plan: " " } }).answer).toEqual(steppedAside("empty"));
  expect(await hook({ ...proposal, tool_input: { plan: "x".repeat(2 ** 21) } }).answer).toEqual(steppedAside("limit"));
});

test.each([
  ["claude", (path: string) => ({ plan: "# Plan", planFilePath: path })],
  ["gemini", (path: string) => ({ plan_filename: path })],
])("%s: a plan's path cannot lead out of the plans folder", async (agent, inputFor) => {
  const { world, proposal, planFile, hook } = await recorded(agent);
  const plans = dirname(planFile);
  world.write("README.md", "# Plan");
  symlinkSync(join(world.project, "README.md"), join(plans, "link.md"));
  symlinkSync(world.project, join(plans, "linked"));
  for (const path of ["../../../project/README.md", "link.md", "linked/README.md"]) {
    const { answer } = hook({ ...proposal, tool_input: inputFor(`${plans}/${path}`) });
    expect(await answer).toEqual(steppedAside("is not a file in the plans folder"));
  }
});

test("Claude's plansDirectory setting counts as a plans folder", async () => {
  const { world, proposal, hook, waiter } = await recorded("claude");
  world.write(".claude/settings.json", '{"plansDirectory": "docs/plans"}');
  world.write("docs/plans/a.md", "# Kept in the project");
  const review = await waiter();
  hook({
    ...proposal,
    tool_input: { plan: "# Kept in the project", planFilePath: join(world.project, "docs/plans/a.md") },
  });
  await review.see("Kept in the project");
});
