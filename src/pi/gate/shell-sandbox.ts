import { resolve } from "node:path";
import { messageOf } from "../../core/refusal.js";
import type { Protection } from "../../gate/briefing.js";
import { type Sandbox, sandboxedCommand } from "../../gate/sandbox/command.js";
import type { SandboxedRun } from "../../gate/sandbox/notes.js";
import { tempPathsIn } from "../../gate/sandbox/temp-paths.js";
import { type ScratchArea, tempFolderOf } from "../../gate/shell/paths.js";
import { hostArea } from "../../io/sandbox/host-layout.js";
import { probeSandbox, type SandboxProbe } from "../../io/sandbox/probe.js";
import { ScratchFolder } from "../../io/sandbox/scratch-folder.js";
import { TempFiles } from "../../io/sandbox/temp-files.js";
import type { LiveSettings } from "../host/live-settings.js";
import type { PiHost } from "../host/pi-host.js";
import { bashOptions, isPiTool } from "../host/versions.js";

const SANDBOX_OFF: SandboxProbe = {
  available: false,
  reason: 'the setting is "off"',
  remedy: 'Set "sandbox" to "auto" to use it.',
};
const NOT_PI_BASH: SandboxProbe = {
  available: false,
  reason: "bash is an extension's tool, which may run its commands anywhere",
  remedy: "Only Pi's own bash can be sandboxed.",
};

/** The sandbox around Pi's own bash tool, with the round's scratch files. */
export class ShellSandbox {
  readonly scratch: ScratchFolder = new ScratchFolder();
  private probe: Promise<SandboxProbe> | undefined;

  constructor(
    private readonly host: PiHost,
    private readonly settings: LiveSettings,
  ) {}

  async find(): Promise<SandboxProbe> {
    const { pi, sdk, ctx } = this.host;
    if (this.settings.values.sandbox === "off") return SANDBOX_OFF;
    if (pi.getAllTools().some((tool) => tool.name === "bash" && !isPiTool(tool))) return NOT_PI_BASH;
    try {
      this.probe ??= probeSandbox(ctx.cwd, sdk.getShellConfig(bashOptions(sdk, ctx).shellPath).shell);
      return this.probe;
    } catch (error) {
      return { available: false, reason: "Pi has no shell", remedy: messageOf(error) };
    }
  }

  async protection(): Promise<Protection> {
    const { policy, sandbox } = this.settings.values;
    const canAsk = this.host.ctx.hasUI;
    const probe = policy === "strict" ? SANDBOX_OFF : await this.find();
    return { policy, sandbox, canAsk, found: probe.available ? probe.sandbox : undefined };
  }

  /** macOS cannot put one folder in the place of another, so there only `$TMPDIR` is scratch. */
  scratchArea(sandbox: Sandbox | undefined): ScratchArea {
    if (!sandbox) return hostArea(this.host.ctx.cwd);
    return sandbox.kind === "bubblewrap" ? sandbox : { tempFolders: [this.scratch.path], workspace: [] };
  }

  /**
   * Gets everything ready for a command, and gives the text that runs it. Unless the policy is open, a command has the
   * network or the scratch files, never both: a file there, such as git's settings, could make a reader run code.
   */
  wrap(sandbox: Sandbox, command: string, mayUseNetwork: boolean): [string, SandboxedRun] {
    const isOpen = this.settings.values.policy === "open";
    const named = tempPathsIn(command, this.scratchArea(sandbox));
    const hasScratch = isOpen || !mayUseNetwork || named.length > 0;
    const network = isOpen || !hasScratch;
    const hidden = (hasScratch && this.tempFiles(sandbox)?.prepare(named)) || [];
    const text = sandboxedCommand(sandbox, command, { network, scratch: hasScratch ? this.scratch.path : undefined });
    return [text, { sandbox, command, network, named, hidden }];
  }

  /**
   * Temp files that the output calls missing, but that exist outside: the command did not name them, so they were not
   * copied.
   */
  missedIn(output: string, sandbox: Sandbox): string[] {
    const complaints = output.split("\n").filter((line) => /No such file|ENOENT|not found|cannot find/i.test(line));
    const paths = tempPathsIn(complaints.join("\n"), this.scratchArea(sandbox));
    return paths.filter((path) => this.tempFiles(sandbox)?.isHidden(path));
  }

  /** Whether a tool's `path` lies in a temp folder, outside the project. */
  namesTempFile({ path }: { path?: unknown }): boolean {
    const { cwd } = this.host.ctx;
    if (typeof path !== "string") return false;
    return path.startsWith("$TMPDIR") || tempFolderOf(resolve(cwd, path), hostArea(cwd)) !== undefined;
  }

  /** Points one of Pi's reading tools at the scratch file that the model means by a temp path. */
  async redirectRead(input: { path?: unknown }): Promise<void> {
    if (!this.scratch.isInUse || typeof input.path !== "string") return;
    const { found } = await this.protection();
    input.path = this.tempFiles(found)?.newerVersionOf(resolve(this.host.ctx.cwd, input.path)) ?? input.path;
  }

  private tempFiles(sandbox: Sandbox | undefined): TempFiles | undefined {
    return sandbox?.kind === "bubblewrap" ? new TempFiles(sandbox, this.scratch.path) : undefined;
  }
}
