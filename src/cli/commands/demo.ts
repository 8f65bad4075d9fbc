import { Refusal } from "../../core/refusal.js";
import { playScene, SCENES, type SceneName } from "../../demo/scenes.js";
import type { Report } from "../streams/report.js";
import { runOnTerminal } from "../terminal/run-on-terminal.js";
import { Terminal } from "../terminal/terminal.js";

/** One scene. With no name it is the review, and after an approval the check. */
export async function runDemo(scene?: string): Promise<Report> {
  if (scene !== undefined && !Object.hasOwn(SCENES, scene))
    throw new Refusal(`There is no scene "${scene}". Choose from: ${Object.keys(SCENES).join(", ")}.`);
  const terminal = new Terminal();
  const show = async (name: SceneName) => runOnTerminal(await playScene(name, terminal.size), terminal);
  const outcome = await show((scene as SceneName | undefined) ?? "viewer");
  if (scene === undefined && outcome.kind === "approved") await show("check");
  const list = Object.entries(SCENES).map(([name, { about }]) => `  ${name.padEnd(14)}${about}\n`);
  return {
    output: `That was sample data: nothing was sent, written or copied. Scenes for plan-review demo SCENE:\n${list.join("")}`,
    exitCode: 0,
  };
}
