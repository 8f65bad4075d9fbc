// @module-tag slow
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { afterAll, afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { type Sandbox, sandboxedCommand } from "../../src/gate/sandbox/command.js";
import { quote } from "../../src/gate/sandbox/quote.js";
import { tempPathsIn } from "../../src/gate/sandbox/temp-paths.js";
import { probeSandbox } from "../../src/io/sandbox/probe.js";
import { ScratchFolder } from "../../src/io/sandbox/scratch-folder.js";
import { TempFiles } from "../../src/io/sandbox/temp-files.js";

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "sandbox-test-")));
const probe = await probeSandbox(root);
const bubblewrap = probe.available && probe.sandbox.kind === "bubblewrap";
const overlay = probe.available && probe.sandbox.overlay;
const required = process.env.REQUIRE_ALL_TESTS === "1";
if (!overlay && !required) {
  const reason = probe.available ? "no bubblewrap with overlays" : probe.reason;
  process.stderr.write(`Skipping the ${bubblewrap ? "overlay" : "bubblewrap"} tests: ${reason}.\n`);
}

let project: string;
let home: string;
/** What the last command with a scratch folder named and could not see. */
let hidden: string[];
beforeEach(() => {
  project = folder(`it's a "project" $x `);
  home = folder("home");
  vi.stubEnv("HOME", home);
  fs.writeFileSync(join(project, "a.txt"), "original\n");
});
afterEach(() => void vi.unstubAllEnvs());
afterAll(() => fs.rmSync(root, { recursive: true, force: true }));

function folder(name: string): string {
  return fs.mkdtempSync(join(root, name));
}

function program(path: string, script: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

function snapshot(path: string): unknown {
  if (!fs.statSync(path).isDirectory()) return fs.readFileSync(path, "base64");
  return fs.readdirSync(path).map((name) => [name, snapshot(join(path, name))]);
}

const GIT = "git -c user.name=test -c user.email=test@example.com";
function commitAll(then = ":"): void {
  execFileSync("sh", ["-c", `git init -q && git add . && ${GIT} commit -qm first && ${then}`], { cwd: project });
}

interface Options {
  cwd?: string;
  prefix?: string;
  shell?: string;
  network?: boolean;
  scratch?: string;
  adjust?: (sandbox: Sandbox) => Sandbox;
}

/** Starts a command as Pi's bash tool does. */
async function start(
  command: string,
  { cwd = project, prefix = "", shell = "bash", network = false, scratch, adjust }: Options,
) {
  const found = await probeSandbox(cwd);
  if (!found.available) throw new Error(found.reason);
  const sandbox = adjust?.(found.sandbox) ?? found.sandbox;
  if (scratch && sandbox.kind === "bubblewrap")
    hidden = new TempFiles(sandbox, scratch).prepare(tempPathsIn(command, sandbox));
  const text = sandboxedCommand(sandbox, command, { network, scratch });
  return spawn(shell, ["-c", `${prefix}\n${text}`], { cwd, detached: true, stdio: ["ignore", "pipe", "pipe"] });
}

async function run(command: string, options: Options = {}): Promise<{ output: string; code: number }> {
  const child = await start(command, options);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const [code] = await once(child, "close");
  return { output: output.trim(), code };
}

/** Starts a server, and gives a command that says whether it can be reached. */
async function serve(socket?: string): Promise<string> {
  const server = createServer((connection) => connection.on("error", () => {}).end());
  onTestFinished(() => void server.close());
  await once(socket ? server.listen(socket) : server.listen(0, "127.0.0.1"), "listening");
  const target = socket ? { path: socket } : { host: "127.0.0.1", port: (server.address() as AddressInfo).port };
  const script = `net.connect(${JSON.stringify(target)}, () => console.log("reached")).on("error", () => console.log("blocked")).resume()`;
  return `${quote(process.execPath)} -e ${quote(script)}`;
}

const withoutOverlay = (sandbox: Sandbox): Sandbox =>
  sandbox.kind === "bubblewrap"
    ? { ...sandbox, overlay: false, mounts: sandbox.mounts.map(({ path }) => ({ path, throwaway: false })) }
    : sandbox;

describe.runIf(process.platform === "linux")("the probe", () => {
  it("says how to get a missing bubblewrap", async () => {
    vi.stubEnv("PATH", folder("empty"));
    expect(await probeSandbox(project)).toMatchObject({ available: false, remedy: expect.stringMatching(/Install/) });
  });

  it.each([
    ["lets a write land", 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "a write got through"],
    ["runs nothing", "exit 0", "did not run"],
    ["cannot start", "echo 'no namespaces' >&2; exit 1", "no namespaces"],
  ])("rejects a bubblewrap that %s", async (_name, script, reason) => {
    const bin = folder("bin");
    program(join(bin, "bwrap"), script);
    vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
    const before = snapshot(project);
    expect(await probeSandbox(project)).toMatchObject({ available: false, reason: expect.stringContaining(reason) });
    expect(snapshot(project)).toEqual(before);
  });

  it.runIf(bubblewrap)("rejects a sandbox in which the given shell cannot run a heredoc", async () => {
    // As Apple's bash does, this shell needs a file in a folder of its own choice.
    const shell = join(project, "shell");
    fs.writeFileSync(
      shell,
      '#!/bin/sh\ncase $2 in *"<<"*) test -w "$HEREDOCS" || { echo no heredoc >&2; exit 1; };; esac\nexec /bin/sh -c "$2" "$0"',
      { mode: 0o755 },
    );
    vi.stubEnv("HEREDOCS", "/tmp");
    expect(await probeSandbox(project, shell)).toMatchObject({ available: true });
    vi.stubEnv("HEREDOCS", folder("heredocs"));
    expect(await probeSandbox(project, shell)).toMatchObject({ reason: expect.stringContaining("no heredoc") });
  });

  it("ignores a bubblewrap that the project supplies", async () => {
    program(join(project, "bin/bwrap"), "exit 0");
    vi.stubEnv("PATH", `bin:${project}/bin`);
    expect(await probeSandbox(project)).toMatchObject({ reason: "bubblewrap is not on PATH" });
  });
});

describe.runIf(bubblewrap || required)("in bubblewrap", () => {
  it.each(["bash", "sh"])("%s gives the output and exit code, with the prefix's exports and folder", async (shell) => {
    fs.mkdirSync(join(project, "sub"));
    const result = await run('cat; echo "$0 $A $PWD"; exit 7', { shell, prefix: "set -eu; export A=1; cd sub" });
    expect(result).toEqual({ output: `${shell} 1 ${project}/sub`, code: 7 });
  });

  it("keeps the prefix's variables, functions, aliases and options", async () => {
    const prefix =
      "shopt -s expand_aliases extglob; set -o pipefail; v='b c'\nf() { case a in @(a|b)) echo $v;; esac; }; alias g=f cat=false set=false";
    expect(await run("g; false | true", { prefix })).toEqual({ output: "b c", code: 1 });
  });

  it("carries more functions than fit in an argument", async () => {
    const prefix = 'pad=$(printf %060d 0); for i in {1..3000}; do eval "f$i() { echo $i; : $pad; }"; done';
    expect((await run("f3000", { prefix })).output).toBe("3000");
  });

  it("does not let the command break out of its quotes", async () => {
    const before = snapshot(project);
    for (const command of ["'; touch b; '", ")\ntouch b\n(", "$(touch b)`touch b`", "\\'\ntouch b #"])
      await run(command);
    expect(snapshot(project)).toEqual(before);
  });

  it("streams output, and dies with its process group", async () => {
    const child = await start("setsid sleep 600 & echo started; sleep 600", {});
    const closed = once(child, "close");
    await once(child.stdout, "data");
    process.kill(-(child.pid as number), "SIGKILL");
    // The pipes close only when every process that holds them has gone.
    expect(await closed).toEqual([null, "SIGKILL"]);
  });

  it("refuses writes to the project without an overlay", async () => {
    const { output } = await run("cat a.txt; echo changed > a.txt", { adjust: withoutOverlay });
    expect(output).toMatch(/original/);
    expect(output).toMatch(/Read-only file system/);
  });

  it("has a read-only system and a private temp folder", async () => {
    const other = folder("other");
    const { output } = await run(`test -w /usr || test -e ${quote(other)} || mktemp`);
    expect(output).toMatch(/^\/.*tmp\.\w+$/);
    expect(fs.existsSync(output)).toBe(false);
  });

  it("reaches loopback only with the network on", async () => {
    const connect = await serve();
    expect((await run(connect, { network: true })).output).toBe("reached");
    expect((await run(connect)).output).toBe("blocked");
  });

  it("hides sockets in the temp folder and in folders that it shows", async () => {
    for (const socket of [join(folder("daemon"), "s"), join(project, "s")]) {
      expect((await run(await serve(socket), { network: true, adjust: withoutOverlay })).output).toBe("blocked");
    }
  });

  it("hides the SSH agent", async () => {
    vi.stubEnv("SSH_AUTH_SOCK", join(home, "agent"));
    expect((await run("printenv SSH_AUTH_SOCK")).code).toBe(1);
  });

  it("keeps the resolver's file from an emptied folder when the network is on", async () => {
    const file = join(folder("run"), "resolv.conf");
    fs.writeFileSync(file, "nameserver");
    const adjust = (sandbox: Sandbox) => ({ ...sandbox, resolverFiles: [file] });
    expect((await run(`cat ${quote(file)}`, { network: true, adjust })).output).toBe("nameserver");
  });

  it("can read Pi's saved output", async () => {
    const log = join(tmpdir(), `pi-bash-${basename(root)}.log`);
    fs.writeFileSync(log, "saved");
    onTestFinished(() => fs.rmSync(log));
    expect((await run(`cat ${quote(log)}`, { scratch: folder("scratch") })).output).toBe("saved");
  });

  it("runs tools that are installed in the temp folder", async () => {
    const tools = folder("tools");
    program(join(tools, "lib/tool"), "echo tool ran");
    program(join(tools, "bin/tool"), 'exec "$(dirname "$0")/../lib/tool"');
    expect((await run("tool", { prefix: `PATH=${quote(tools)}/bin:$PATH` })).output).toBe("tool ran");
  });

  it("lets npx fail at its first try when there is no network", async () => {
    const registry = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void registry.close());
    await once(registry, "listening");
    const prefix = `export npm_config_registry=http://127.0.0.1:${(registry.address() as AddressInfo).port}`;
    const { output, code } = await run("npx --yes --loglevel=http not-installed", { prefix });
    expect(code).not.toBe(0);
    expect(output).toContain("attempt 1 failed");
    expect(output).not.toContain("attempt 2");
  });

  it("works in a folder reached through a link", async () => {
    const cwd = join(folder("links"), "link");
    fs.symlinkSync(project, cwd);
    const kept = folder("scratch");
    for (const scratch of [undefined, kept, kept])
      expect((await run(`cat a.txt ${quote(cwd)}/a.txt`, { cwd, scratch })).output).toBe("original\noriginal");
  });

  it.runIf(process.getuid?.() === 0)(
    "lets root work in another user's repository, and still not change it",
    async () => {
      for (const path of [project, join(project, "a.txt")]) {
        fs.chownSync(path, 12345, 12345);
        fs.chmodSync(path, 0o700);
      }
      const before = snapshot(project);
      const command = "cat a.txt; echo new > a.txt && touch b && chmod 600 a.txt";
      expect((await run(command, { adjust: withoutOverlay })).output).toMatch(/^original\n.*Read-only file system/);
      if (overlay) expect(await run(command)).toEqual({ output: "original", code: 0 });
      expect(snapshot(project)).toEqual(before);
    },
  );
});

describe.runIf(bubblewrap || required)("with a scratch folder", () => {
  let scratch: string;
  let mine: string;
  const output = async (command: string) => (await run(command, { scratch })).output;
  beforeEach(() => {
    scratch = folder("scratch");
    mine = folder("mine");
    fs.writeFileSync(join(mine, "error.log"), "first\n");
  });

  it("a script that one command writes, the next can run", async () => {
    await output(`mkdir ${mine}-new; echo 'echo ran' | tee ${mine}-new/a.sh /var/tmp/b.sh > $TMPDIR/c.sh`);
    expect(await output(`sh ${mine}-new/a.sh; sh /var/tmp/b.sh; sh $TMPDIR/c.sh`)).toBe("ran\nran\nran");
    expect(fs.existsSync(`${mine}-new`)).toBe(false);
  });

  it("the person's files can be read however they are named", async () => {
    vi.stubEnv("TMPDIR", mine);
    fs.mkdirSync(join(mine, "out/deep"), { recursive: true });
    for (const name of ["a b.txt", "c d.txt", "e.txt", "f.json", "g.txt", "out/deep/h"])
      fs.writeFileSync(join(mine, name), `${name}\n`);
    const commands = {
      "a b.txt": 'cat "$TMPDIR/a b.txt"',
      "c d.txt": `cat ${mine}/c\\ d.txt`,
      "e.txt": `${quote(process.execPath)} -p "fs.readFileSync('${mine}/e.txt','utf8')"`,
      "f.json": `cat ${mine}/*.json`,
      "g.txt": `cd ${mine} && cat g.txt`,
      "out/deep/h": `grep -rh . ${mine}/out`,
    };
    for (const [expected, command] of Object.entries(commands)) expect(await output(command)).toBe(expected);
  });

  it("they follow the person's changes, and a command changes only its own copy", async () => {
    const log = join(mine, "error.log");
    await output(`cat ${log}`);
    fs.appendFileSync(log, "second\n");
    expect(await output(`cat ${log}; echo changed > ${log}`)).toBe("first\nsecond");
    expect(await output(`cat ${log}; rm -r ${mine}`)).toBe("changed");
    expect(fs.readFileSync(log, "utf8")).toBe("first\nsecond\n");
  });

  it("a socket stays out of reach, even when it and its folder are named", async () => {
    const connect = await serve(join(mine, "default"));
    expect(await output(`ls ${mine}; ${connect}`)).toBe("error.log\nblocked");
    expect(new Set(hidden)).toEqual(new Set([join(mine, "default")]));
  });

  it("a file too large to copy is reported", async () => {
    const log = join(mine, "error.log");
    onTestFinished(() => fs.rmSync(log));
    fs.truncateSync(log, 300 * 1024 * 1024);
    await output(`head -c 5 ${log}`);
    expect(hidden).toEqual([log]);
  });

  it("a link that a command left does not lead a copy into the project", async () => {
    const before = snapshot(project);
    await output(`rm -r ${mine}; ln -s "$PWD" ${mine}`);
    await output(`cat ${mine}/error.log`);
    expect([hidden, snapshot(project)]).toEqual([[join(mine, "error.log")], before]);
  });
});

describe("the scratch folder", () => {
  it("is removed with all that it holds, and so is one that a killed Pi left", () => {
    const temp = folder("temp");
    vi.stubEnv("TMPDIR", temp);
    const deadPid = execFileSync("sh", ["-c", "echo $$"], { encoding: "utf8" }).trim();
    const [alive, dead] = [process.ppid, deadPid].map((pid) => fs.mkdtempSync(join(temp, `pi-plan-scratch-${pid}-`)));
    const scratch = new ScratchFolder();
    fs.mkdirSync(join(scratch.path, "cache/locked"), { recursive: true });
    fs.chmodSync(join(scratch.path, "cache"), 0o500);
    expect(fs.existsSync(dead)).toBe(false);
    scratch.remove();
    expect(fs.readdirSync(temp)).toEqual([basename(alive)]);
  });
});

describe.runIf(overlay || required)("under an overlay", () => {
  const CHANGE = `echo new > b.txt && rm a.txt && git add -A && ${GIT} commit -qm second && git rev-list --count HEAD`;

  it("edits, deletions and commits succeed and vanish, from a subfolder too", async () => {
    commitAll("mkdir sub");
    const before = snapshot(project);
    expect(await run(`cd .. && ${CHANGE}`, { cwd: join(project, "sub") })).toEqual({ output: "2", code: 0 });
    expect(snapshot(project)).toEqual(before);
  });

  it("a commit in a worktree leaves the main repository as it was", async () => {
    const cwd = folder("worktree");
    commitAll(`git worktree add -q ${quote(cwd)}`);
    const before = [project, cwd].map(snapshot);
    expect(await run(CHANGE, { cwd })).toEqual({ output: "2", code: 0 });
    expect([project, cwd].map(snapshot)).toEqual(before);
  });

  it.each(["beside", "above", "the same as"])(
    "caches can be written in a home folder %s the project",
    async (place) => {
      if (place !== "beside") vi.stubEnv("HOME", place === "above" ? root : project);
      const before = snapshot(root);
      expect(await run("mkdir ~/.cache && touch ~/.cache/a b")).toEqual({ output: "", code: 0 });
      expect(snapshot(root)).toEqual(before);
    },
  );
});
