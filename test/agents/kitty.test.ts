import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { until } from "../support/until.js";
import { SEVERAL_TRIES_MS, standIn } from "./stand-in.js";

const KEY_PAUSE_MS = 400;

test("in real kitty the review waits for the agent's window, covers it, and gives it back", async () => {
  const { world, command, propose, hasAsked, answer } = await standIn();
  const display = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { env: world.env });
  onTestFinished(() => void display.kill());
  const [number] = await once(display.stdout, "data");
  const env = { ...world.env, DISPLAY: `:${Number(number)}`, LIBGL_ALWAYS_SOFTWARE: "1" };
  const socket = `unix:${join(world.folder, "kitty")}`;
  const options = ["--config", "NONE", "-o", "allow_remote_control=socket-only", "--listen-on", socket];
  const window = spawn("kitty", [...options, ...command], { cwd: world.project, env, stdio: "ignore" });
  onTestFinished(() => void window.kill());
  const kitty = (...args: string[]) =>
    execFileSync("kitty", ["@", "--to", socket, ...args], { env, encoding: "utf8", stdio: "pipe" });
  const shows = (text: string) => {
    try {
      return kitty("get-text").includes(text);
    } catch {
      return false;
    }
  };
  const see = (text: string) =>
    until(
      () => shows(text),
      () => `${text} in:\n${kitty("get-text")}`,
    );
  const press = async (keys: string, text: string) => {
    await delay(KEY_PAUSE_MS);
    kitty("send-text", keys);
    await see(text);
  };

  await see("THE AGENT");
  const other = kitty("launch", "--type=tab", "sh", "-c", "echo OTHER TAB; cat").trim();
  propose();
  await until(hasAsked);
  await delay(SEVERAL_TRIES_MS);
  expect(kitty("get-text")).toContain("OTHER TAB");

  kitty("close-window", "--match", `id:${other}`);
  await see("a approve");
  await press("a", "Step 1 of 2");
  await press("\\r", "Step 2 of 2");
  await press("\\x1b[C", "❯ Approve");
  await press("\\r", "THE AGENT");
  expect((await answer()).hookSpecificOutput.permissionDecision).toBe("allow");
});
