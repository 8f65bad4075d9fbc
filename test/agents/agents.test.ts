import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI } from "../cli/command.js";
import { KEY, pasted } from "../support/terminal.js";
import { until } from "../support/until.js";
import { PLAN, REVISED } from "../support/world.js";
import { approve, comment, EDIT, editAndApprove, pressUntil, sendFeedback } from "./person.js";
import { sceneFor } from "./scene.js";

describe.each(["claude", "codex", "gemini", "opencode", "copilot"])("%s", (name) => {
  test("closing the review in a second terminal approves nothing, and the agent says so", async () => {
    const { program, model, start, waiter, sent } = await sceneFor(name);
    model.script.push(...program.proposes(PLAN, "Here it is."));
    const review = await waiter();
    const agent = await start();
    await review.seeReady("a approve");
    const requests = model.requests.length;
    await review.press("q", "Not approved.");
    await agent.see("The plan was NOT approved.");
    const halted = { claude: "plan mode on", codex: program.dialog, gemini: "Type your message" }[name];
    // The other two cannot end a turn, so their model is asked to.
    await (halted ? agent.see(halted) : sent("End your turn"));
    expect(model.requests).toHaveLength(requests + (halted ? 0 : 1));
  });

  test("with nowhere to show the review, the agent goes on as it would without it", async () => {
    const { program, model, start, sayYes, sent } = await sceneFor(name);
    model.script.push(...program.proposes(PLAN, "Here it is."), () => program.ends?.("All done."));
    const agent = await start();
    await (program.dialog ? sayYes(agent) : sent("The plan is not approved, because the review could not open"));
    await agent.see("plan-review wait");
    await agent.see("All done");
  });
});

test("Enter on Codex's Yes does not implement a plan that was just declined, until it is sent again", async () => {
  const { program, model, start, inTmux, say, sent } = await sceneFor("codex");
  model.script.push(...program.proposes(PLAN, "Here it is."));
  const agent = await start(inTmux);
  await agent.seeReady("a approve");
  await agent.press("q", program.dialog);
  await pressUntil(agent, KEY.enter, () => agent.text.includes("held this prompt back"), program.dialog);
  expect(model.requests).toHaveLength(1);
  await say(agent, "Implement the plan.");
  await sent("Implement the plan.");
});

test.each([
  ["Manually approve edits", "manual mode on"],
  ["Use auto mode", "auto mode on"],
])("Claude takes the choice %j, however often Enter is pressed", async (choice, footer) => {
  const { program, model, start, inTmux } = await sceneFor("claude");
  model.script.push(...program.proposes(PLAN, "Here it is."), () => ({ text: "It is built." }));
  const agent = await start(inTmux);
  await agent.seeReady("a approve");
  await approve(agent, choice);
  await until(() => {
    agent.pty.write(KEY.enter);
    return model.script.length === 0;
  });
  await agent.see(new RegExp(`Allowed by PermissionRequest hook.*It is built.*${footer}`));
});

const LONG_PLAN = `${PLAN}\n${"\nOne more paragraph on the same step, to make it long.\n".repeat(1000)}\nThe last words.\n`;

test("Codex is given all of a long edited plan", async () => {
  const { program, model, start, inTmux, sayYes, sent } = await sceneFor("codex");
  model.script.push(...program.proposes(LONG_PLAN, "Here it is."));
  const agent = await start(inTmux);
  await agent.seeReady("a approve");
  await editAndApprove(agent);
  await sayYes(agent);
  expect(await sent("<edited_plan>")).toContain(`<edited_plan>\n${LONG_PLAN}${EDIT}`);
});

test("Claude, which cuts a long plan and long notes, is told first of all where to read them", async () => {
  const { program, model, start, inTmux, sent } = await sceneFor("claude");
  const note = `${"A long note. ".repeat(1000)}Its end.`;
  model.script.push(...program.proposes(LONG_PLAN, "Here it is."));
  const agent = await start(inTmux);
  await agent.seeReady("a approve");
  await agent.press(`c${pasted(note)}`, "Its end.");
  await agent.press(KEY.save, "not sent");
  await approve(agent);
  const request = await sent("First of all: if this message is cut short");
  const named = [...request.matchAll(/(?:saved to:|approved plan in) (\/\S+\w)/g)].map(([, path]) =>
    readFileSync(path, "utf8"),
  );
  expect(named).toContain(LONG_PLAN);
  expect(named).toContainEqual(expect.stringContaining(note));
});

// Copilot holds an interruption back until the hook has ended.
test.each(["claude", "codex", "opencode"])("Esc in %s closes the review", async (name) => {
  const { program, model, start, waiter } = await sceneFor(name);
  model.script.push(...program.proposes(PLAN, "Here it is."));
  const review = await waiter();
  const agent = await start();
  await review.see("a approve");
  // Some take a second Esc as the confirmation.
  await pressUntil(agent, KEY.escape, () => review.text.includes("no longer waiting"));
});

test("Esc in Gemini closes the review, and a comment is still unsent at its next plan", async () => {
  const { program, model, start, waiter, say } = await sceneFor("gemini");
  model.script.push(...program.proposes(PLAN, "Here it is."), ...program.proposes(REVISED, "Once more."));
  const review = await waiter();
  const agent = await start();
  await review.seeReady("a approve");
  await review.press(`cmy comment${KEY.save}`, "not sent");
  await pressUntil(agent, KEY.escape, () => /cancelled/i.test(agent.text));
  await review.see("no longer waiting");
  await say(agent, "try it again");
  await review.seeReady(/revision 2.*Once more.*my comment +not sent.*a approve/);
  await review.approve();
  await agent.see(program.dialog);
});

test("feedback reaches Copilot's model once, even after an Esc that makes Copilot drop it", async () => {
  const { program, model, start, waiter, say, sent } = await sceneFor("copilot");
  model.script.push(...program.proposes(PLAN, "Here it is."));
  const review = await waiter();
  const agent = await start();
  await review.seeReady("a approve");
  await pressUntil(agent, KEY.escape, () => agent.text.includes("esc again to interrupt"));
  await agent.press(KEY.escape);
  await comment(review, "Say it in French");
  await sendFeedback(review);
  // On a busy machine the second Esc can come too late to count.
  await agent.see(/cancelled by user|All done/);
  await say(agent, "go on, please");
  await sent("Say it in French");
  expect(model.requests.at(-1).split("Say it in French")).toHaveLength(2);
});

test("Claude's PermissionRequest hook carries an edit and notes too, here in a Zellij pane", async () => {
  const { program, model, home, start, sent } = await sceneFor("claude");
  const settings = join(home, ".claude/settings.json");
  const { PreToolUse: _, ...hooks } = JSON.parse(readFileSync(settings, "utf8")).hooks;
  writeFileSync(settings, JSON.stringify({ hooks }));
  const config = join(home, "zellij.kdl");
  writeFileSync(config, "show_startup_tips false\nshow_release_notes false\n");
  const layout = join(home, "layout.kdl");
  model.script.push(...program.proposes(PLAN, "Here it is."));
  const agent = await start(([file, ...args]) => {
    writeFileSync(
      layout,
      `layout { pane command=${JSON.stringify(file)} { args ${args.map((arg) => JSON.stringify(arg)).join(" ")}; }; }\n`,
    );
    return [process.env.ZELLIJ_PROGRAM ?? "zellij", "--config", config, "--layout", layout];
  });
  await agent.seeReady("a approve");
  await editAndApprove(agent);
  expect(await sent(`${PLAN}\n${EDIT}`)).toContain("Mind the tone");
});

test("a second Codex never opens on the first one's pane, and its edit survives a cleared context", async () => {
  const { program, model, start, inTmux, waiter, say, sent } = await sceneFor("codex");
  const first = await start(inTmux);
  await first.see("All done.");
  model.script.push(...program.proposes(PLAN, "Here it is."), ...program.proposes(REVISED, "Here it is again."));
  const second = await start(inTmux);
  await second.see(/approved nothing.*plan-review wait.*Implement this plan/);
  expect(first.raw).not.toContain("Check it twice");

  const review = await waiter();
  await pressUntil(second, KEY.escape, () => second.text.includes("Ask Codex"), program.dialog);
  await say(second, "once more");
  await review.seeReady("a approve");
  await editAndApprove(review);
  // The number chooses at once, so a second press cannot move on to another line.
  await pressUntil(second, "2", () => model.requests.at(-1).includes("Read the approved plan at"), program.dialog);
  const request = await sent("Read the approved plan at");
  expect(request).toContain("Mind the tone");
  expect(readFileSync(/Read the approved plan at (\S+)/.exec(request)[1], "utf8")).toContain(`${REVISED}\n${EDIT}`);
});

// Copilot denies a tool whose hook fails with any code, and names the file to delete.
test.each(["claude", "codex", "gemini"])("%s goes on after plan-review is deleted", async (name) => {
  const { program, model, home, env, start, sayYes } = await sceneFor(name);
  const copy = join(home, "pi-plan-review/dist");
  cpSync(dirname(CLI), copy, { recursive: true });
  execFileSync(process.execPath, [CLI, "setup", name, "--remove"], { env });
  execFileSync(process.execPath, [join(copy, "cli.mjs"), "setup", name], { env });
  rmSync(copy, { recursive: true });
  model.script.push(...program.proposes(PLAN, "Here it is."));
  const agent = await start();
  await sayYes(agent);
  await agent.see("All done");
});
