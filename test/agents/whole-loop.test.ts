import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../cli/command.js";
import { KEY } from "../support/terminal.js";
import { PLAN, REVISED } from "../support/world.js";
import { approve, comment, EDIT, editAndApprove, sendFeedback } from "./person.js";
import { sceneFor } from "./scene.js";

const REPLY = "Comment 3: That was a typo.";

test.each([
  ["claude", "tmux"],
  ["codex", "tmux"],
  ["gemini", "tmux"],
  ["opencode", "tmux"],
  ["copilot", "tmux"],
  ["claude", "plan-review run"],
])("%s in %s: from setup through a revision, a stray file and a repair, to the closed plan", async (name, place) => {
  const { program, model, project, start, inTmux, sayYes, sent } = await sceneFor(name);
  const write = (path: string, content: string, text?: string) => () => ({
    text,
    call: program.writes(join(project, path), content),
  });
  const { ends = (text: string) => ({ text }) } = program;
  model.script.push(
    ...program.proposes(PLAN, "I chose the short way."),
    ...program.proposes(REVISED, "Comment 1: French it is."),
    ...(program.readsPlan ? [program.readsPlan] : []),
    write("hello.txt", "bonjur"),
    write("stray.txt", "oops"),
    () => ends("It is built."),
    write("hello.txt", "bonjour", program.ends ? undefined : REPLY),
    () => ends(program.ends ? REPLY : "It is mended."),
  );
  const agent = await start(place === "tmux" ? inTmux : (command) => [process.execPath, CLI, "run", ...command]);

  await agent.seeReady(/I chose the short way.*a approve/);
  await agent.press("j");
  await comment(agent, "Say it in French");
  await sendFeedback(agent);
  expect(await sent("Say it in French")).toContain("Comment 1, on line 3");

  await agent.seeReady(/revision 2 · ~1.*French it is.*a approve/);
  await editAndApprove(agent, name === "claude" ? "Auto-accept edits" : undefined);
  if (program.asksAgain) await sayYes(agent);
  await sent("Mind the tone");
  await sent(`${REVISED}\n${EDIT}`);

  await agent.seeReady(/Check: .*not in the plan.*stray\.txt/);
  await agent.press("d", "bonjur");
  await agent.press(`/bonjur${KEY.enter}`, /❯.*bonjur/);
  await comment(agent, "Spell it out");
  await sendFeedback(agent);
  expect(await sent("Spell it out")).toMatch(/Comment 3, on line 1 of hello\.txt.*bonjur/s);

  await agent.seeReady(/Check: .*new reply/);
  await agent.press("d", /bonjour.*That was a typo\./);
  await agent.press("q", "D done");
  expect(readFileSync(join(project, "hello.txt"), "utf8").trim()).toBe("bonjour");
  await agent.press("D");
  await agent.seeReady("Close it anyway");
  await agent.press(KEY.down + KEY.enter, "Plan closed");
  expect(model.script).toEqual([]);
  if (name === "opencode") await agent.see("Build · m mock");
});

test("the README's keys take Claude Code from a task to a verified, closed plan", async () => {
  const { program, model, project, start, sent } = await sceneFor("claude");
  const write = (content: string) => () => ({ call: program.writes(join(project, "hello.txt"), content) });
  writeFileSync(join(project, "verify.sh"), "grep bonjour hello.txt");
  // The model looks around in a subfolder, and the verification must still run at the top.
  mkdirSync(join(project, "sub"));
  model.script.push(() => ({ call: { name: "Bash", input: { command: "cd sub" } } }));
  model.script.push(...program.proposes(`${PLAN}\n\nVerify: \`sh verify.sh\``, "Here it is."));
  model.script.push(write("hello"), () => ({ text: "Built." }), write("bonjour"));
  const agent = await start((command) => [process.execPath, CLI, "run", ...command]);
  const verify = async () => {
    await agent.seeReady("T verify");
    await agent.press("T");
    await agent.seeReady("❯ Cancel");
    await agent.press(KEY.down, "❯ Run");
    await agent.press(KEY.enter);
  };

  await agent.seeReady("a approve");
  await approve(agent, "Auto-accept edits");
  await verify();
  await agent.seeReady(/\$ sh verify\.sh ─+ failed/);
  await agent.press("F");
  await sent("Verification failed");
  await verify();
  await agent.seeReady(/sh verify\.sh +passed.*D done/);
  await agent.press("D");
  await agent.seeReady("❯ Close the plan");
  await agent.press(KEY.enter, /Plan closed.*sh verify\.sh passed/);
});

test("the hooks that 0.2.0 wrote still review a plan, and `check` then finds it", async () => {
  const { program, model, home, project, env, start, inTmux, sent } = await sceneFor("claude");
  const command = `exec '${process.execPath}' '${CLI}' hook claude`;
  const hook = { type: "command", command, timeout: 345600, statusMessage: "Waiting for plan-review" };
  const groups = [{ matcher: "ExitPlanMode", hooks: [hook] }];
  writeFileSync(
    join(home, ".claude/settings.json"),
    JSON.stringify({ hooks: { PreToolUse: groups, PostToolUse: groups } }),
  );
  model.script.push(...program.proposes(PLAN, "Here it is."));
  const agent = await start(inTmux);
  await agent.seeReady("a approve");
  await editAndApprove(agent);
  expect(await sent(`${PLAN}\n${EDIT}`)).toContain("Mind the tone");
  await agent.see("All done.");
  expect(spawnSync(process.execPath, [CLI, "check"], { cwd: project, env, encoding: "utf8" }).stdout).toContain(
    "hello.txt",
  );
});
