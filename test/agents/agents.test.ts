import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { KEY, type TerminalProgram } from "../support/terminal.js";
import { PLAN, REVISED } from "../support/world.js";
import { geminiPlan, pressUntil } from "./programs.js";
import { sceneFor } from "./scene.js";

/** Zellij takes Ctrl+S. */
const ALT_S = "\x1bs";
const EDIT = "3. Wave <goodbye> & $(leave).";

async function editAndApprove(review: TerminalProgram) {
  await review.press("Ge", "Edit the plan");
  await review.press(`${KEY.end}\r${EDIT}`, EDIT);
  await review.press(ALT_S, "Saved as revision");
  await review.press("c", "What should change here?");
  await review.press("Mind the tone", "Mind the tone");
  await review.press(ALT_S, "not sent");
  await review.approve();
}

describe.each(["claude", "codex", "gemini"])("%s", (name) => {
  test("a comment, revision 2 with marks, an edit and an approval in a tmux popup all reach the model", async () => {
    const { program, model, start, inTmux, sayYes, sent } = await sceneFor(name);
    model.script.push(
      ...program.proposes(PLAN, "I chose the short way."),
      ...program.proposes(REVISED, "Comment 1: French it is."),
    );
    // Gemini gives its model only the path of an approved plan.
    if (name === "gemini")
      model.script.push((sent) => ({ call: { name: "read_file", input: { file_path: geminiPlan(sent) } } }));
    const agent = await start(inTmux);
    await agent.seeReady(/I chose the short way.*a approve/);
    await agent.press("jc", "What should change here?");
    await agent.press("Say it in French", "Say it in French");
    await agent.press(KEY.save, "not sent");
    await agent.press("f", "Anything else");
    await agent.press(KEY.save);
    expect(await sent("Say it in French")).toContain("Comment 1, on line 3");

    await agent.seeReady(/revision 2 · ~1.*French it is.*a approve/);
    await editAndApprove(agent);
    if (name !== "claude") await sayYes(agent);
    await sent("Mind the tone");
    await sent(`${REVISED}\n${EDIT}`);
    await agent.see("All done.");
    await agent.seeNo("plan mode on");
  });

  test("closing the review in a second terminal approves nothing, and the agent says so", async () => {
    const { program, model, start, waiter } = await sceneFor(name);
    model.script.push(...program.proposes(PLAN, "Here it is."));
    const review = await waiter();
    const agent = await start();
    await review.seeReady("a approve");
    await agent.see(/(Waiting for|Executing Hook:) plan-review/);
    const requests = model.requests.length;
    await review.press("q", "Not approved.");
    await agent.see("The plan was NOT approved.");
    await agent.see({ claude: "plan mode on", codex: program.dialog, gemini: "Type your message" }[name]);
    expect(model.requests).toHaveLength(requests);
  });

  test("with nowhere to show the review, the agent's own dialog opens", async () => {
    const { program, model, start, sayYes } = await sceneFor(name);
    model.script.push(...program.proposes(PLAN, "Here it is."));
    const agent = await start();
    await sayYes(agent);
    await agent.see(/plan-review wait.*All done/);
  });
});

test.each(["claude", "codex"])("Esc in %s closes the review", async (name) => {
  const { program, model, start, waiter } = await sceneFor(name);
  model.script.push(...program.proposes(PLAN, "Here it is."));
  const review = await waiter();
  const agent = await start();
  await review.see("a approve");
  await agent.press(KEY.escape);
  await review.see("no longer waiting");
});

test("Esc in Gemini closes the review, and a comment is still unsent at its next plan", async () => {
  const { program, model, start, waiter } = await sceneFor("gemini");
  model.script.push(...program.proposes(PLAN, "Here it is."), ...program.proposes(REVISED, "Once more."));
  const review = await waiter();
  const agent = await start();
  await review.seeReady("a approve");
  await review.press(`cmy comment${KEY.save}`, "not sent");
  await agent.press(KEY.escape, /cancelled/i);
  await review.see("no longer waiting");
  await agent.press("again", "> again");
  await pressUntil(agent, KEY.enter, () => model.script.length < 2);
  await review.seeReady(/revision 2.*Once more.*my comment +not sent.*a approve/);
  await review.approve();
  await agent.see(program.dialog);
});

test("Claude's PermissionRequest hook carries an edit and notes too, here in a Zellij pane", async () => {
  const { program, model, home, start, sent } = await sceneFor("claude");
  const settings = join(home, ".claude/settings.json");
  writeFileSync(settings, readFileSync(settings, "utf8").replace("PreToolUse", "PermissionRequest"));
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
  const { program, model, start, inTmux, waiter, sent } = await sceneFor("codex");
  const first = await start(inTmux);
  await first.see("All done.");
  model.script.push(...program.proposes(PLAN, "Here it is."), ...program.proposes(REVISED, "Here it is again."));
  const second = await start(inTmux);
  await second.see(/approved nothing.*plan-review wait.*Implement this plan/);
  expect(first.raw).not.toContain("Check it twice");

  const review = await waiter();
  await pressUntil(second, KEY.escape, () => !second.text.includes(program.dialog));
  await second.submit("once more");
  await review.seeReady("a approve");
  await editAndApprove(review);
  await second.see(program.dialog);
  await pressUntil(second, KEY.down, () => second.text.includes("› 2."));
  await second.press(KEY.enter);
  const request = await sent("Read the approved plan at");
  expect(request).toContain("Mind the tone");
  expect(readFileSync(/Read the approved plan at (\S+)/.exec(request)[1], "utf8")).toContain(`${REVISED}\n${EDIT}`);
});
