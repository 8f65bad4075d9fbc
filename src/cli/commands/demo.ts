import { Refusal } from "../../core/refusal.js";
import { playScene, SCENES, type SceneName } from "../../demo/scenes.js";
import type { Report } from "../streams/report.js";
import { runOnTerminal } from "../terminal/run-on-terminal.js";
import { Terminal } from "../terminal/terminal.js";

export async function runDemo(scene = "viewer"): Promise<Report> {
  if (!Object.hasOwn(SCENES, scene))
    throw new Refusal(`There is no scene "${scene}". Choose from: ${Object.keys(SCENES).join(", ")}.`);
  const terminal = new Terminal();
  await runOnTerminal(await playScene(scene as SceneName, terminal.size), terminal);
  const list = Object.entries(SCENES).map(([name, { about }]) => `  ${name.padEnd(14)}${about}\n`);
  return {
    output: `That was sample data: nothing was sent, written or copied. Scenes for plan-review demo SCENE:\n${list.join("")}`,
    exitCode: 0,
  };
}
