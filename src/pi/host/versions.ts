// Every difference between Pi 0.73 and its successors is settled here, by capability and never by version number.
// "Pi 1.10" stands for that version and the later ones.

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type {
  AgentEndEvent,
  BashToolOptions,
  ExtensionAPI,
  ExtensionContext,
  SettingsManager,
  ToolInfo,
} from "@mariozechner/pi-coding-agent";
import type { KeybindingsManager, TUI } from "@mariozechner/pi-tui";
import type { Shell } from "../../io/run-command.js";
import { editorIn, piEditorSetting } from "../../io/settings.js";
import type { PiSdk } from "./sdk.js";

export type Mode = "tui" | "rpc" | "print" | "json";

/** What Pi 1.10 passes to an overlay's `handleMouse`. */
export interface PiMouseEvent {
  readonly type: "press" | "release" | "move" | "drag" | "click" | "wheel";
  readonly button: "left" | "middle" | "right" | "none";
  /** Counted from 0, within the overlay. */
  readonly x: number;
  readonly y: number;
  readonly alt: boolean;
  readonly ctrl: boolean;
  readonly wheelDelta?: number;
}

const RETRY_MARGIN_MS = 1000;

/** Pi 0.73 has no `ctx.mode`. A Pi that has it also reports a run's end, can run commands, and keeps its defaults. */
function reportedMode(ctx: ExtensionContext): Mode | undefined {
  return (ctx as { mode?: Mode }).mode;
}

export function modeOf(ctx: ExtensionContext): Mode {
  const reported = reportedMode(ctx);
  if (reported) return reported;
  if (ctx.hasUI) return ctx.ui.getAllThemes().length > 0 ? "tui" : "rpc";
  return process.argv.some((word, index) => word === "--mode" && process.argv[index + 1] === "json") ? "json" : "print";
}

/** Pi 1.10's hook for the real end of a run. Pi 0.73 never fires it, and its types do not know it. */
export const AGENT_SETTLED = "agent_settled" as "agent_end";

/** Stands in for `agent_settled` on Pi 0.73: it calls back once retries and queued messages are over too. */
export class SettledFallback {
  private timer: NodeJS.Timeout | undefined;
  private failures = 0;

  constructor(
    private readonly sdk: PiSdk,
    private readonly onSettled: () => void,
  ) {}

  agentEnded({ messages }: AgentEndEvent, ctx: ExtensionContext): void {
    if (reportedMode(ctx)) return;
    // Pi 0.73 does not say whether it will retry an error, so wait for as long as it would.
    const last = messages.findLast((message) => message.role === "assistant");
    const retry =
      last?.stopReason === "error" ? this.sdk.SettingsManager.create(ctx.cwd).getRetrySettings() : undefined;
    const willRetry = retry?.enabled && this.failures < retry.maxRetries;
    this.checkAfter(willRetry ? retry.baseDelayMs * 2 ** this.failures++ + RETRY_MARGIN_MS : 0, ctx);
  }

  cancel(): void {
    clearTimeout(this.timer);
  }

  private checkAfter(delay: number, ctx: ExtensionContext): void {
    this.timer = setTimeout(() => {
      if (!ctx.isIdle()) return this.checkAfter(10, ctx);
      this.failures = 0;
      this.onSettled();
    }, delay);
  }
}

/** The options with which `sendUserMessage` runs commands and expands skills and templates, on a host that can. */
export function expandingOptions(ctx: ExtensionContext): object | undefined {
  return reportedMode(ctx) && { expandPromptTemplates: true };
}

/** Runs a slash command, to get a command context. Returns false on Pi 0.73, which would send it to the model. */
export function tryRunCommand(
  pi: Pick<ExtensionAPI, "sendUserMessage">,
  ctx: ExtensionContext,
  command: string,
): boolean {
  const options = expandingOptions(ctx);
  if (options) pi.sendUserMessage(command, options);
  return options !== undefined;
}

/** Pi 0.73 calls itself idle while it compacts, and never compacts within a run. */
export function isBusyWhileCompacting(ctx: ExtensionContext): boolean {
  return reportedMode(ctx) !== undefined;
}

/** Pi 1.10's hook for a compaction that failed or was cancelled. */
export const COMPACTION_FAILED = "session_compact_failed" as "session_compact";

/** Only Pi 1.10 can show a message in the transcript differently from what the model gets. */
export interface LaterApi {
  registerMarkdownTransformer?(reword: (markdown: string) => string, options: { messageTypes: string[] }): void;
}

/** MCP tools have the source `builtin` too, so the path has to match. */
export function isPiTool({ name, sourceInfo }: ToolInfo): boolean {
  const paths = [`<builtin:${name}>`, `builtin:${name.replaceAll("_", "-")}`];
  return sourceInfo.source === "builtin" && paths.includes(sourceInfo.path);
}

/** The options that Pi gives its own bash tool. Pi 1.10 leaves out the settings of an untrusted project. */
export function bashOptions(sdk: PiSdk, ctx: ExtensionContext): BashToolOptions {
  const projectTrusted = (ctx as { isProjectTrusted?: () => boolean }).isProjectTrusted?.();
  const manager: { create(cwd: string, agentDir: string, trust: object): SettingsManager } = sdk.SettingsManager;
  const settings = manager.create(ctx.cwd, sdk.getAgentDir(), { projectTrusted });
  return { shellPath: settings.getShellPath(), commandPrefix: settings.getShellCommandPrefix() };
}

/** Pi downloads `rg` and `fd` into a folder of its own. It throws if the shell in its settings is missing. */
export function shellOfPi(sdk: PiSdk, ctx: ExtensionContext): Shell {
  const { shellPath, commandPrefix } = bashOptions(sdk, ctx);
  return { path: sdk.getShellConfig(shellPath).shell, prefix: commandPrefix, tools: join(sdk.getAgentDir(), "bin") };
}

/** Keeps a result's `structuredContent`. Pi 1.10 gives it to codemode scripts, but drops it unless we pass it on. */
export function structuredPartOf(result: object): object {
  return "structuredContent" in result ? { structuredContent: result.structuredContent } : {};
}

/** Keeps a tool out of Pi 1.10's codemode scripts, where it could not end the turn or appear in the transcript. */
export const NEVER_NESTED: object = { exposure: "model-only" };

/** Only Pi 1.10 says that a tool calls itself read-only. */
export function claimsReadOnly(tool: ToolInfo | undefined): boolean {
  return (tool as { annotations?: { readOnlyHint?: boolean } } | undefined)?.annotations?.readOnlyHint === true;
}

/** Pi's `externalEditor`. A project's setting counts only where Pi says that the project is trusted. */
export function editorSetting(sdk: PiSdk, ctx: ExtensionContext): string | undefined {
  const isTrusted = (ctx as { isProjectTrusted?(): boolean }).isProjectTrusted?.();
  const ofProject = isTrusted ? editorIn(sdk.SettingsManager.create(ctx.cwd).getProjectSettings()) : undefined;
  return ofProject ?? piEditorSetting(sdk.getAgentDir());
}

/** Whether Pi reads the mouse itself. If not, an overlay has to ask the terminal for mouse reports. */
export function readsMouse(tui: TUI): boolean {
  return (tui as { mode?: string }).mode === "fullscreen";
}

/**
 * Pi looks at some keys before it gives any to an overlay: its debug key, and on Pi 1.10 those of the
 * transcript, such as the search. This switches them off, and returns the way to switch them on again.
 */
export function suspendPiKeys(tui: TUI, keybindings: KeybindingsManager): () => void {
  const { onDebug } = tui;
  const userBindings = keybindings.getUserBindings();
  const ofTranscript = Object.keys(keybindings.getResolvedBindings()).filter((id) => id.startsWith("tui.altScreen."));
  keybindings.setUserBindings({ ...userBindings, ...Object.fromEntries(ofTranscript.map((id) => [id, []])) });
  tui.onDebug = undefined;
  return () => {
    keybindings.setUserBindings(userBindings);
    tui.onDebug = onDebug;
  };
}

/** Pi 0.73 saves each switch of model or thinking level as the user's default. This puts the file back. */
export async function keepingPiDefaults(sdk: PiSdk, ctx: ExtensionContext, change: () => unknown): Promise<void> {
  if (reportedMode(ctx)) {
    await change();
    return;
  }
  const path = join(sdk.getAgentDir(), "settings.json");
  const read = (): Buffer | undefined => (existsSync(path) ? readFileSync(path) : undefined);
  const original = read();
  const putBack = async (): Promise<void> => {
    await nextTurn();
    if (!original) rmSync(path, { force: true });
    else if (!read()?.equals(original)) writeFileSync(path, original);
  };
  // Restore the file twice: Pi writes it at once, but `change` also waits for other extensions' handlers.
  await Promise.all([Promise.resolve(change()).finally(putBack), putBack()]);
}
