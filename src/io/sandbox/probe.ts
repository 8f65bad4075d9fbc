import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import type { Bubblewrap, Mount } from "../../gate/sandbox/bubblewrap.js";
import { type Sandbox, sandboxedCommand } from "../../gate/sandbox/command.js";
import { quote } from "../../gate/sandbox/quote.js";
import { isWithin } from "../../gate/shell/paths.js";
import {
  describeHost,
  findMountPoints,
  findProgram,
  findWorkspace,
  lines,
  realPaths,
  type Workspace,
} from "./host-layout.js";

export type SandboxProbe = { available: true; sandbox: Sandbox } | { available: false; reason: string; remedy: string };

const REMEDIES = {
  install: "Install the bubblewrap package (for example `sudo apt install bubblewrap`) and restart Pi.",
  permit: "Let bubblewrap create user namespaces (most containers forbid it) and restart Pi.",
  appArmor: [
    "AppArmor keeps bubblewrap from creating user namespaces. Run these, and restart Pi:",
    "  sudo apt install apparmor-profiles",
    "  sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/",
    "  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict",
  ].join("\n"),
  macOS: "Put /usr/bin on PATH and start Pi outside any other sandbox.",
  platform: "Run Pi on macOS, or on Linux or WSL 2 with bubblewrap installed.",
};
const HOME_CACHES = [".cache", ".npm", ".cargo", ".gradle", ".m2", ".bun", ".local/share/pnpm", "go"];
const APPARMOR_LIMIT = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
const SELF_TEST_TIMEOUT_MS = 10_000;

/** Where commands run, and the shell program that runs them. */
interface Place {
  readonly cwd: string;
  readonly shell: string;
}

/** Finds this platform's sandbox and proves that it works for `cwd`. Never rejects, and never writes in the project. */
export async function probeSandbox(cwd: string, shell = "/bin/sh"): Promise<SandboxProbe> {
  const linux = process.platform === "linux";
  if (!linux && process.platform !== "darwin") {
    return { available: false, reason: `there is no sandbox for ${process.platform}`, remedy: REMEDIES.platform };
  }
  const name = linux ? "bubblewrap" : "sandbox-exec";
  try {
    const workspace = findWorkspace(cwd);
    const program = findProgram(linux ? "bwrap" : name, workspace[0]);
    if (!program) {
      return { available: false, reason: `${name} is not on PATH`, remedy: linux ? REMEDIES.install : REMEDIES.macOS };
    }
    if (linux) return { available: true, sandbox: await probeBubblewrap(program, { cwd, shell }, workspace) };
    const sandbox: Sandbox = {
      kind: "sandbox-exec",
      program,
      overlay: false,
      netstat: "/usr/sbin/netstat",
      tempFolder: fs.realpathSync(tmpdir()),
    };
    await proveNoWriteLands({ cwd, shell }, () => sandbox);
    return { available: true, sandbox };
  } catch (error) {
    const reason = `${name} failed its self-test: ${error instanceof Error ? error.message : String(error)}`;
    const onLinux = lines(APPARMOR_LIMIT)[0] === "1" ? REMEDIES.appArmor : REMEDIES.permit;
    return { available: false, reason, remedy: linux ? onLinux : REMEDIES.macOS };
  }
}

async function probeBubblewrap(program: string, place: Place, workspace: Workspace): Promise<Bubblewrap> {
  const base = describeHost(program, place.cwd);
  await proveNoWriteLands(place, (path) => ({ ...base, mounts: [...base.mounts, { path, throwaway: false }] }));

  // An overlay does not show what is mounted below its folder, so those mounts are put back.
  const mountPoints = findMountPoints();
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
      // The test writes to a scratch folder, and only checks that the project is writable.
      const check = (scratch: string): string => `test -s ${quote(scratch)}/canary && test -w ${quote(workspace[0])}`;
      await proveNoWriteLands(place, (scratch) => withOverlays([...folders, scratch]), check);
      return sandbox;
    } catch {
      // Old versions of bubblewrap, and some kernels and file systems, have no overlays. Try with fewer.
    }
  }
  return base;
}

/** Runs a command that tries to write in a scratch folder. Throws unless it ran, `check` held and nothing landed. */
async function proveNoWriteLands(
  { cwd, shell }: Place,
  sandboxFor: (scratch: string) => Sandbox,
  check: (scratch: string) => string = (scratch) => `test -d ${quote(scratch)}`,
): Promise<void> {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pi-plan-self-test-")));
  try {
    // Some shells keep a heredoc in a file, in a folder of their own choice.
    const command = `(echo written > ${quote(scratch)}/canary) 2>/dev/null; ${check(scratch)} && command -p cat <<END\nran\nEND`;
    const script = sandboxedCommand(sandboxFor(scratch), command, { network: false });
    const { stdout, stderr } = await new Promise<{ stdout: string; stderr: string }>((done) => {
      const options = { cwd, timeout: SELF_TEST_TIMEOUT_MS };
      execFile(shell, ["-c", script], options, (_error, stdout, stderr) => done({ stdout, stderr }));
    });
    if (fs.readdirSync(scratch).length > 0) throw new Error("a write got through");
    if (stdout.trim() !== "ran") throw new Error(stderr.trim().split("\n")[0] || "the command did not run");
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
