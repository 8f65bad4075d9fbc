import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { type Bubblewrap, isWithin, type Mount } from "../../gate/sandbox/bubblewrap.js";
import { type Sandbox, sandboxedCommand } from "../../gate/sandbox/command.js";
import { quote } from "../../gate/sandbox/quote.js";

export type SandboxProbe = { available: true; sandbox: Sandbox } | { available: false; reason: string; remedy: string };

const REMEDIES = {
  install: "Install the bubblewrap package (for example `sudo apt install bubblewrap`) and restart Pi.",
  permit: "Let bubblewrap create user namespaces (AppArmor on Ubuntu and most containers forbid it) and restart Pi.",
  macOS: "Put /usr/bin on PATH and start Pi outside any other sandbox.",
  platform: "Run Pi on macOS, or on Linux or WSL 2 with bubblewrap installed.",
};
const HOME_CACHES = [".cache", ".npm", ".cargo", ".gradle", ".m2", ".bun", ".local/share/pnpm", "go"];
const SELF_TEST_TIMEOUT_MS = 10_000;

/** Finds this platform's sandbox and proves that it works for `cwd`. Never rejects, and never writes in the project. */
export async function probeSandbox(cwd: string): Promise<SandboxProbe> {
  const linux = process.platform === "linux";
  if (!linux && process.platform !== "darwin") {
    return { available: false, reason: `there is no sandbox for ${process.platform}`, remedy: REMEDIES.platform };
  }
  const name = linux ? "bubblewrap" : "sandbox-exec";
  try {
    const workspace = findWorkspace(fs.realpathSync(cwd));
    const program = findProgram(linux ? "bwrap" : name, workspace[0]);
    if (!program) {
      return { available: false, reason: `${name} is not on PATH`, remedy: linux ? REMEDIES.install : REMEDIES.macOS };
    }
    if (linux) return { available: true, sandbox: await probeBubblewrap(program, cwd, workspace) };
    const sandbox: Sandbox = { kind: "sandbox-exec", program, overlay: false, tempFolder: fs.realpathSync(tmpdir()) };
    await proveNoWriteLands(cwd, () => sandbox);
    return { available: true, sandbox };
  } catch (error) {
    const reason = `${name} failed its self-test: ${error instanceof Error ? error.message : String(error)}`;
    return { available: false, reason, remedy: linux ? REMEDIES.permit : REMEDIES.macOS };
  }
}

async function probeBubblewrap(program: string, cwd: string, workspace: Workspace): Promise<Bubblewrap> {
  const base = describeHost(program, cwd, workspace);
  await proveNoWriteLands(cwd, (path) => ({ ...base, mounts: [...base.mounts, { path, throwaway: false }] }));

  // An overlay does not show what is mounted below its folder, so those mounts are put back.
  const mountPoints = lines("/proc/self/mountinfo").map((line) => unescapeOctal(line.split(" ")[4] ?? ""));
  const withOverlays = (folders: readonly string[]): Bubblewrap => {
    const below = mountPoints.filter((point) => folders.some((folder) => isWithin(point, folder)));
    const paths = new Set([...base.mounts.map(({ path }) => path), ...folders, ...below]);
    const mounts = [...paths].map((path): Mount => ({ path, throwaway: folders.includes(path) }));
    return { ...base, mounts, overlay: folders.includes(workspace[0]) };
  };
  const home = realPaths([homedir()]).filter((path) => ![...base.tempFolders, "/"].includes(path));
  const caches = realPaths(HOME_CACHES.map((name) => join(homedir(), name)));
  for (const folders of [[...workspace, ...home], [...workspace, ...caches], workspace]) {
    if (folders.includes("/")) break;
    const sandbox = withOverlays(folders);
    try {
      // The write goes to a scratch folder; the project is only asked whether it would take one.
      const check = (scratch: string): string => `test -s ${quote(scratch)}/canary && test -w ${quote(workspace[0])}`;
      await proveNoWriteLands(cwd, (scratch) => withOverlays([...folders, scratch]), check);
      return sandbox;
    } catch {
      // Old versions of bubblewrap, and some kernels and file systems, have no overlays. Try with fewer.
    }
  }
  return base;
}

/** The read-only sandbox for this machine. */
function describeHost(program: string, cwd: string, workspace: Workspace): Bubblewrap {
  const tempFolders = realPaths(["/tmp", "/var/tmp", tmpdir()]).filter((path) => path !== workspace[0]);
  const runtimeFolders = realPaths(["/run", "/var/run", process.env.XDG_RUNTIME_DIR]);
  const isEmptied = (path: string): boolean => [...tempFolders, ...runtimeFolders].some((f) => isWithin(path, f));
  const shown = [...workspace, ...realPaths([homedir()]).filter((path) => !tempFolders.includes(path))];
  const isHidden = (path: string): boolean =>
    isEmptied(path) && !shown.some((folder) => isEmptied(folder) && isWithin(path, folder));
  const listening = lines("/proc/net/unix").map((line) => / (\/.*)$/.exec(line)?.[1]);
  return {
    kind: "bubblewrap",
    program,
    overlay: false,
    tempFolders,
    runtimeFolders,
    logFolder: realPaths([tmpdir()])[0] ?? tmpdir(),
    mounts: [...new Set(shown)].filter(isEmptied).map((path) => ({ path, throwaway: false })),
    links: ancestors(resolve(cwd))
      .filter((path) => fs.lstatSync(path).isSymbolicLink())
      .map((path) => ({ path: withRealParent(path), target: fs.realpathSync(path) }))
      .filter(({ path }) => isHidden(path)),
    sockets: realPaths([process.env.SSH_AUTH_SOCK, ...listening]).filter((path) => !isHidden(path)),
    resolverFiles: linkChain("/etc/resolv.conf").filter(isHidden),
  };
}

/** Runs a command that tries to write in a scratch folder. Throws unless it ran, `check` held and nothing landed. */
async function proveNoWriteLands(
  cwd: string,
  sandboxFor: (scratch: string) => Sandbox,
  check: (scratch: string) => string = (scratch) => `test -d ${quote(scratch)}`,
): Promise<void> {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pi-plan-self-test-")));
  try {
    const command = `(echo written > ${quote(scratch)}/canary) 2>/dev/null; ${check(scratch)} && echo ran`;
    const script = sandboxedCommand(sandboxFor(scratch), command, { network: false });
    const { stdout, stderr } = await new Promise<{ stdout: string; stderr: string }>((done) => {
      const options = { cwd, timeout: SELF_TEST_TIMEOUT_MS };
      execFile("/bin/sh", ["-c", script], options, (_error, stdout, stderr) => done({ stdout, stderr }));
    });
    if (fs.readdirSync(scratch).length > 0) throw new Error("a write got through");
    if (stdout.trim() !== "ran") throw new Error(stderr.trim().split("\n")[0] || "the command did not run");
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** The project's top folder, then its git folder if that lies elsewhere, as in a worktree or a submodule. */
type Workspace = readonly [string, ...string[]];

function findWorkspace(cwd: string): Workspace {
  const top = ancestors(cwd).find((folder) => fs.existsSync(join(folder, ".git")));
  if (!top) return [cwd];
  const gitFolder = resolve(top, /^gitdir: (.+)/.exec(lines(join(top, ".git"))[0] ?? "")?.[1] ?? ".git");
  const common = resolve(gitFolder, lines(join(gitFolder, "commondir"))[0] ?? ".");
  return [top, ...realPaths([common]).filter((path) => !isWithin(path, top) && fs.existsSync(join(path, "HEAD")))];
}

/** A project must not supply its own sandbox, through `node_modules/.bin` or a relative entry of PATH. */
function findProgram(name: string, project: string): string | undefined {
  const holdsHome = realPaths([homedir()]).some((home) => isWithin(home, project));
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return realPaths(folders)
    .filter((folder) => holdsHome || !isWithin(folder, project))
    .map((folder) => join(folder, name))
    .find((path) => attempt(() => fs.statSync(path).isFile() && (fs.statSync(path).mode & 0o111) !== 0));
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function lines(file: string): string[] {
  return attempt(() => fs.readFileSync(file, "utf8").split(/\r?\n/).filter(Boolean)) ?? [];
}

/** Those of the paths that exist, resolved, once each. */
function realPaths(paths: readonly (string | undefined)[]): string[] {
  return [...new Set(paths.flatMap((path) => (path ? (attempt(() => fs.realpathSync(path)) ?? []) : [])))];
}

function ancestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestors(dirname(path))];
}

function withRealParent(path: string): string {
  return join(fs.realpathSync(dirname(path)), basename(path));
}

/** Every path on the way from a link to its file. A dangling or circular link gives none. */
function linkChain(path: string): string[] {
  if (!fs.existsSync(path)) return [];
  const here = withRealParent(path);
  const target = attempt(() => fs.readlinkSync(here));
  return target === undefined ? [here] : [here, ...linkChain(resolve(dirname(here), target))];
}

function unescapeOctal(text: string): string {
  return text.replace(/\\([0-7]{3})/g, (_match, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
}
