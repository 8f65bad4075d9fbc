import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../cli/command.js";
import { KEY } from "../support/terminal.js";
import { PLAN, REVISED } from "../support/world.js";
import { comment, EDIT, editAndApprove, sendFeedback } from "./person.js";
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
