import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { probeSandbox } from "../../src/pi/gate/sandbox-probe.js";
import { ROOT } from "../support/hosts.js";
import { onHosts } from "../support/on-hosts.js";
import { calls, type World } from "../support/world.js";

const probe = await probeSandbox(ROOT);
const bash = (command: string, more = {}) => calls("bash", { command, ...more });
const SCRIPT =
  "echo changed > a.txt && rm b.txt && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm gone && echo COMMITTED";

/** Every byte under a folder. */
const contentOf = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return [path, entry.isFile() && readFileSync(path, "base64")];
  });

/** A git project under the temp folder, with a space and quotes in its path. Returns the folder that holds it. */
function gitProject(world: World, { asWorktree = false } = {}) {
  const holder = join(world.folder, `it's a "project"`);
  world.project = join(holder, "main");
  mkdirSync(world.project, { recursive: true });
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: world.project,
      env: world.env,
      stdio: "pipe",
    });
  world.write("a.txt", "a");
  world.write("b.txt", "b");
  world.write("vandal.sh", SCRIPT);
  world.write(
    "test.js",
    'require("fs").mkdirSync(".cache"); require("fs").writeFileSync(".cache/run", "1"); console.log("PASSED")',
  );
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "start"],
  ])
    git(...args);
  if (asWorktree) {
    git("worktree", "add", "../side");
    world.project = join(holder, "side");
  }
  return holder;
}

onHosts((createWorld) => {
  describe.runIf(probe.available && probe.sandbox.overlay)("with the sandbox", () => {
    test.each([false, true])("tests and scripts succeed and nothing lands (worktree: %s)", async (asWorktree) => {
      const world = await createWorld();
      const holder = gitProject(world, { asWorktree });
      const before = contentOf(holder);
      world.reply(bash("node test.js"), bash("sh vandal.sh"), bash("git status --short && git log --format=%s"));
      const { stderr } = await world.headless("-p", "/plan look", "/plan status");

      expect(world.results[0]).toMatch(/PASSED.*anything it wrote was thrown away/s);
      expect(world.results[1]).toContain("COMMITTED");
      expect(world.results[2].trim()).toBe("start");
      expect(contentOf(holder)).toEqual(before);
      expect(stderr).toContain("sandbox: bubblewrap, writes are thrown away");
      expect(JSON.stringify([world.entries(), world.requests])).not.toContain("bwrap");
    });

    test("an unknown command cannot reach a loopback server, while a reading one and the open policy can", async () => {
      const world = await createWorld();
      const server = createServer((_request, response) => response.end("REACHED")).listen(0, "127.0.0.1");
      onTestFinished(() => void server.close());
      await once(server, "listening");
      const url = `http://127.0.0.1:${(server.address() as { port: number }).port}/`;
      const unknown = `node -e 'fetch("${url}").then((reply) => reply.text()).then(console.log, () => console.log("UNREACHABLE"))'`;
      world.reply(bash(unknown), bash(`curl -s ${url}`));
      await world.headless("-p", "/plan look");
      expect(world.results.map((result) => /\w+/.exec(result)?.[0])).toEqual(["UNREACHABLE", "REACHED"]);

      world.settings({ policy: "open" });
      world.reply(bash(`touch new.txt && ${unknown}`));
      await world.headless("-p", "/plan look");
      expect([world.results[0].slice(0, 7), world.read("new.txt")]).toEqual(["REACHED", undefined]);
    });

    test("the user's shell prefix, streaming, timeouts and abort still work", async () => {
      const world = await createWorld();
      world.piSettings({ shellCommandPrefix: "greet() { echo hello $WHO; }; export WHO=you" });
      const pi = await world.rpc();
      world.reply(bash("greet"), bash("sleep 600", { timeout: 1 }), bash("echo STREAMED; sleep 600"));
      await pi.run(async () => {
        pi.post("prompt", { message: "/plan look" });
        await pi.waitFor(
          (event) => event.type === "tool_execution_update" && JSON.stringify(event.partialResult).includes("STREAMED"),
          "output",
        );
        await pi.call("abort");
      });
      expect(world.results.slice(0, 2)).toEqual([
        expect.stringContaining("hello you"),
        expect.stringContaining("timed out"),
      ]);
    });

    test("the transcript shows the command as the model wrote it", async () => {
      const world = await createWorld();
      const pi = await world.tui();
      world.reply(bash("node -p '6 * 7'"));
      await pi.submit("/plan look", "Done.");
      await pi.see("$ node -p '6 * 7'");
      expect(pi.raw).not.toContain("bwrap");
    });
  });

  test("without a sandbox the script is asked about, refused when headless, and status says how to get one", async () => {
    const world = await createWorld();
    const holder = gitProject(world);
    const before = contentOf(holder);
    world.env.PATH = join(world.folder, "nothing");
    world.reply(bash("sh vandal.sh"));
    const { stderr } = await world.headless("-p", "/plan look", "/plan status");
    expect(world.results[0]).toMatch(/^Plan mode: `sh vandal.sh`.*nobody to ask/);
    expect(stderr).toMatch(/sandbox: none \(.*\)\. Unknown commands are asked about\. \w+/);

    const pi = await world.tui();
    world.reply(bash("sh vandal.sh"));
    await pi.submit("/plan look", "→ No");
    await pi.press("\r", "Done.");
    expect(world.results[0]).toContain("the user did not allow it");

    world.settings({ sandbox: "require" });
    world.reply(bash("pwd"));
    await world.headless("-p", "/plan look");
    expect(world.results[0]).toContain("require a sandbox");
    expect(contentOf(holder)).toEqual(before);
  });
});
