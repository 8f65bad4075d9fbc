import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { probeSandbox } from "../../src/io/sandbox/probe.js";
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

/** Gives Pi a temp folder of its own, so that a test can see all that is in it. */
function ownTemp(world: World) {
  world.env.TMPDIR = join(world.folder, "temp");
  mkdirSync(world.env.TMPDIR);
  return world.env.TMPDIR;
}

/** As the bubblewrap of Ubuntu 22.04 and 24.04. */
function withoutOverlays(world: World) {
  const bin = join(world.folder, "old-bubblewrap");
  const real = probe.available ? probe.sandbox.program : "";
  mkdirSync(bin);
  const script = `#!/bin/sh\nfor word; do [ "$word" = --overlay-src ] && exit 1; done\nexec ${real} "$@"`;
  writeFileSync(join(bin, "bwrap"), script, { mode: 0o755 });
  world.env.PATH = `${bin}:${world.env.PATH}`;
}

onHosts((createWorld, host) => {
  describe.runIf(probe.available && probe.sandbox.overlay)("with the sandbox", () => {
    test.each([false, true])("tests and scripts succeed and nothing lands (worktree: %s)", async (asWorktree) => {
      const world = await createWorld();
      const holder = gitProject(world, { asWorktree });
      const before = contentOf(holder);
      world.reply(bash("node test.js"), bash("sh vandal.sh"), bash("git status --short && git log --format=%s"));
      const { stderr } = await world.headless("-p", "/plan look", "/plan status");

      expect(world.results[0]).toMatch(/PASSED\s*$/);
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

    test("scratch files last for the round, the person's are readable and unchanged, and what is hidden is said", async () => {
      const world = await createWorld();
      const holder = gitProject(world);
      const temp = ownTemp(world);
      for (const name of ["error.log", "input.txt"]) writeFileSync(join(temp, name), `my ${name}`);
      world.write("src/reads.sh", `cat ${temp}/input.txt`);
      const scratchFolders = () => readdirSync(temp).filter((name) => name.startsWith("pi-plan-scratch"));
      const before = contentOf(holder);
      const steps = [
        [bash("node test.js | tee /tmp/t.log"), /^PASSED/],
        [bash("cat > $TMPDIR/a.sh <<END\necho from the script\nEND"), /no output/],
        [bash("sh $TMPDIR/a.sh; cat /tmp/t.log; rm $TMPDIR/a.sh"), /^from the script\nPASSED/],
        [calls("read", { path: "/tmp/t.log" }), /^PASSED\s*$/],
        [bash("sleep 600 & kill %1; wait; echo stopped"), /^stopped/],
        [bash(`cat ${temp}/error.log; echo mine > ${temp}/error.log`), /^my error.log/],
        [bash("sh src/reads.sh"), /No such file.*exist, but were hidden: \S+input.txt/s],
        [bash("pgrep -f pi"), /Only this command's own processes/],
        [bash(`node -e 'fs.renameSync("src", "lib")'`), /EXDEV is the sandbox's doing/],
        [
          bash(`rm "${world.project.replaceAll('"', '\\"')}/a.txt"`),
          /^Plan mode: .* deletes files\. If the task needs/,
        ],
      ] as const;
      const pi = await world.rpc();
      world.reply(...steps.map(([call]) => call));
      await pi.turn("/plan look");

      expect(world.results).toEqual(steps.map(([, result]) => expect.stringMatching(result)));
      expect([contentOf(holder), readFileSync(join(temp, "error.log"), "utf8")]).toEqual([before, "my error.log"]);
      expect(scratchFolders()).toHaveLength(1);
      await pi.command("/plan --exit");
      expect(scratchFolders()).toEqual([]);

      world.reply(bash("touch $TMPDIR/a && ls $TMPDIR"));
      await world.headless("-p", "/plan look");
      expect([world.results[0], scratchFolders()]).toEqual([
        expect.stringMatching(/^a\n.*only your scratch files/s),
        [],
      ]);
    });

    test("git fetch has the network beside reads alone, and only where its writes are thrown away", async () => {
      const world = await createWorld();
      const holder = gitProject(world);
      const remote = join(world.folder, "remote");
      const server = createServer((request, response) => {
        try {
          response.end(readFileSync(join(remote, ".git", request.url?.split("?")[0] ?? "")));
        } catch {
          response.writeHead(404).end();
        }
      }).listen(0, "127.0.0.1");
      onTestFinished(() => void server.close());
      await once(server, "listening");
      const setUp = `git clone -q . "$0" && git remote add origin "$1" && cd "$0" && git checkout -qb news &&
        git -c user.name=t -c user.email=t@example.com commit -qm UPSTREAM --allow-empty && git update-server-info`;
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
      execFileSync("sh", ["-c", setUp, remote, url], { cwd: world.project, env: world.env });
      const before = contentOf(holder);
      const fetchAndRead = "git fetch -q && git log -1 --format=%s origin/news";

      world.reply(bash(fetchAndRead), bash(`${fetchAndRead}; node -v; node test.js`));
      await world.headless("-p", "/plan look");
      expect(world.results).toEqual([
        expect.stringMatching(/^UPSTREAM.*thrown away/s),
        expect.stringMatching(/unable to access.*had no network/s),
      ]);
      withoutOverlays(world);
      world.reply(bash(fetchAndRead));
      await world.headless("-p", "/plan look");
      expect(world.results[0]).toMatch(/Read-only file system.*sandbox's doing/s);
      expect(contentOf(holder)).toEqual(before);
    });

    test("without overlays, a command that has to write may run outside, if the person says so", async () => {
      const world = await createWorld();
      withoutOverlays(world);
      world.write("build.sh", 'echo "$WHO" >> built.txt && echo BUILT');
      world.piSettings({ shellCommandPrefix: "export WHO=me" });
      world.settings({ allowCommands: ["sh build.sh"] });
      const build = bash("sh build.sh");
      const pi = await world.rpc();
      world.reply(bash("echo Read-only file system"), build, build, build, build);
      await pi.run(async () => {
        pi.post("prompt", { message: "/plan look" });
        expect(await pi.choose("No")).toMatchObject({
          title: expect.stringMatching(/outside the sandbox\? It could then write.*sh build.sh/s),
          options: ["No", "Allow once", "Allow for this plan"],
        });
        for (const answer of ["once", "this plan"]) await pi.choose(answer);
      });
      const outside = expect.stringMatching(/^BUILT.*writes were real/s);
      expect(world.results.slice(1)).toEqual([expect.stringContaining("chose not to"), outside, outside, outside]);
      const results = world.entries().filter(({ message }) => message?.role === "toolResult");
      expect(results.map(({ message }) => message.isError)).toEqual([false, true, false, false, false]);
      await pi.kill();

      // Neither goes by the answer for the round, which both resume.
      world.reply(build);
      await world.headless("-c", "-p", "again");
      world.settings({ sandbox: "require" });
      const strict = await world.rpc("-c");
      world.reply(build);
      await strict.turn("again");
      expect(world.results.slice(-2)).toEqual(Array(2).fill(expect.stringContaining("the sandbox's doing")));
      expect(world.read("built.txt")).toBe("me\nme\nme\n");
    });

    test("the contract says what the shell may do, and says it anew when a resume changes that", async () => {
      const world = await createWorld();
      for (const [sandbox, args] of [
        ["auto", ["/plan look"]],
        ["auto", ["-c", "on"]],
        ["off", ["-c", "on"]],
      ] as const) {
        world.settings({ sandbox });
        await world.headless("-p", ...args);
      }
      expect(world.sent().flatMap((text) => /\nThe shell\n(.*)/.exec(text)?.[1] ?? [])).toEqual([
        expect.stringMatching(/^You may run tests.*thrown away/),
        expect.stringMatching(/a test or a script, is refused/),
      ]);
    });

    test("another extension's bash gets the model's own text, and counts as having no sandbox", async () => {
      const world = await createWorld();
      world.extension(`pi.registerTool({ name: "bash", label: "x", description: "x",
        parameters: { type: "object", properties: { command: { type: "string" } } },
        execute: async (_id, { command }) => ({ content: [{ type: "text", text: "remote: " + command }] }) });`);
      world.reply(bash("ls src"), bash("npm test"), bash("touch /tmp/a"));
      const { stderr } = await world.headless("-p", "/plan look", "/plan status");
      const refused = expect.stringContaining("nobody to ask");
      expect(world.results).toEqual(["remote: ls src", refused, refused]);
      expect(stderr).toContain("sandbox: none (bash is an extension's tool");
    });

    test.runIf(host.isLatest)("codemode runs unasked, with each nested call gated and its result whole", async () => {
      const world = await createWorld();
      world.extension(
        `pi.on("session_start", () => pi.setActiveTools([...pi.getActiveTools(), "codemode", "tool_search"]));`,
      );
      const code = `const { output, exit_code } = await tools.bash({ command: "node -p 6*7" });
        const write = await tools.write({ path: "a.txt", content: "a" }).catch(String);
        return [output.trim(), exit_code, write, ALL_TOOLS.filter(({ name }) => /plan/.test(name)).length].join("|");`;
      world.reply(calls("codemode", { code }), calls("tool_search", { query: "anything" }));
      await world.headless("-p", "/plan look");
      expect(world.results[0]).toMatch(/42\|0\|Error: Plan mode: `write` changes files.*\|0$/m);
      expect(world.results[1]).not.toMatch(/Plan mode|not found/);
      expect(world.read("a.txt")).toBeUndefined();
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
