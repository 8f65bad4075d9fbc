// The popup's rules, with a shell in a real tmux standing in for the agent.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../cli/command.js";
import { recorded } from "../cli/hook-world.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";

async function inTmux(program = "tmux") {
  const { world, proposal } = await recorded("claude");
  if (program !== "tmux") world.env.PATH = `${dirname(program)}:${world.env.PATH}`;
  const options = ["-S", join(world.folder, "tmux"), "-f", "/dev/null"];
  const tmux = (...args: string[]) => execFileSync("tmux", [...options, ...args], { env: world.env, encoding: "utf8" });
  const client = world.terminal("tmux", [...options, "new", "echo FIRST WINDOW; cat"]);
  await client.see("FIRST WINDOW");
  const server = Number(tmux("display", "-p", "#{pid}"));
  onTestFinished(() => void process.kill(server));
  const requests = join(world.env.HOME, ".local/state/plan-review/requests");
  return {
    client,
    tmux,
    requests: () => (existsSync(requests) ? readdirSync(requests).map((name) => join(requests, name)) : []),
    /** Runs the hook in a new pane, with a TMUX_PANE that is not its own. */
    propose(name: string, ...where: string[]) {
      world.write(name, JSON.stringify({ ...proposal, session_id: name, tool_input: { plan: `# Plan ${name}` } }));
      const hook = `TMUX_PANE=%0 "${process.execPath}" "${CLI}" hook claude < ${name} > ${name}.out; cat`;
      tmux(...where, "-c", world.project, hook);
      return async () => JSON.parse(await until(() => world.read(`${name}.out`))).hookSpecificOutput.permissionDecision;
    },
  };
}

test("the popup waits for the agent's window, and two agents there take turns", async () => {
  const { client, tmux, propose, requests } = await inTmux();
  const answers = { one: propose("one", "new-window", "-d"), two: propose("two", "split-window", "-t", ":1") };
  await until(() => requests().length === 2);
  propose("here", "split-window", "-t", ":0");
  await client.seeReady(/Plan here.*a approve/);
  await client.press("q", "FIRST WINDOW");
  expect(client.raw).not.toMatch(/Plan (one|two)/);

  tmux("select-window", "-t", ":1");
  const first = await until(() => /Plan (one|two)/.exec(client.text)?.[1]);
  const second = first === "one" ? "two" : "one";
  await client.seeReady("a approve");
  await client.approve();
  expect(await answers[first]()).toBe("allow");
  await client.seeReady(new RegExp(`Plan ${second}.*a approve`));
  await client.press("q");
  expect(await answers[second]()).toBe("deny");
});

test.each(["closed", "killed"])("a popup that is %s approves nothing, and loses no comment", async (how) => {
  const { client, tmux, propose, requests } = await inTmux();
  const answer = propose("one", "split-window");
  await client.seeReady("a approve");
  await client.press(`cmy comment${KEY.save}`, "not sent");
  if (how === "closed") tmux("display-popup", "-C");
  else process.kill(Number(/taken-by-(\d+)/.exec(readdirSync(requests()[0]).join())[1]), "SIGKILL");
  expect(await answer()).toBe("deny");
  await client.seeNo("my comment");
  propose("one", "split-window");
  await client.see("my comment");
});

test.each([
  ["this machine's tmux", "tmux"],
  ["tmux 3.6a", process.env.LATEST_TMUX_PROGRAM],
])("in %s, a popup of the person's own is left as it is, and the review follows it", async (_name, program) => {
  const { client, tmux, propose } = await inTmux(program);
  tmux("run-shell", "-bC", "display-popup -T 'MY TITLE' 'echo MY POPUP; read line; echo ENDED'");
  await client.see("MY POPUP");
  // Each try lists the panes.
  tmux("set-hook", "-g", "after-list-panes", "set -ga @tries x");
  propose("one", "split-window");
  await until(() => tmux("show", "-gqv", "@tries").length > 4);
  await client.press("\r", "ENDED");
  await client.see("MY TITLE");
  await client.press(KEY.escape);
  await client.see(/Plan one.*a approve/);
});
