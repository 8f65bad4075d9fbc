// Every difference between Pi 0.73 and its successors is settled here, by capability and never by version number.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext, ToolInfo } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import type { PiSdk } from "./sdk.js";

export type Mode = "tui" | "rpc" | "print" | "json";

/** What the later host passes to an overlay's `handleMouse`. */
export interface PiMouseEvent {
  readonly type: string;
  readonly wheelDelta?: number;
}

const RETRY_MARGIN_MS = 1000;

/** Hosts that report their mode also report the end of a run, run commands on request and keep their defaults. */
function reportedMode(ctx: ExtensionContext): Mode | undefined {
  return (ctx as { mode?: Mode }).mode;
}

export function modeOf(ctx: ExtensionContext): Mode {
  const reported = reportedMode(ctx);
  if (reported) return reported;
  if (ctx.hasUI) return ctx.ui.getAllThemes().length > 0 ? "tui" : "rpc";
  return process.argv.some((word, index) => word === "--mode" && process.argv[index + 1] === "json") ? "json" : "print";
}

/** Calls back once a run is really over, retries and queued messages included. */
export function onRunSettled(pi: ExtensionAPI, sdk: PiSdk, settled: () => void): void {
  pi.on("agent_settled" as "agent_end", settled);

  let timer: NodeJS.Timeout | undefined;
  let failures = 0;
  pi.on("agent_start", () => clearTimeout(timer));
  pi.on("session_shutdown", () => clearTimeout(timer));
  pi.on("agent_end", ({ messages }, ctx) => {
    if (reportedMode(ctx)) return;
    // The early host does not say whether it will retry an error, so wait for as long as it would.
    const last = messages.findLast((message) => message.role === "assistant");
    const retry = last?.stopReason === "error" ? sdk.SettingsManager.create(ctx.cwd).getRetrySettings() : undefined;
    const delay =
      retry?.enabled && failures < retry.maxRetries ? retry.baseDelayMs * 2 ** failures++ + RETRY_MARGIN_MS : 0;
    const check = (): void => {
      if (!ctx.isIdle()) {
        timer = setTimeout(check, 10);
        return;
      }
      failures = 0;
      settled();
    };
    timer = setTimeout(check, delay);
  });
}

/** Runs a slash command, which is the way to a command context. Returns false where it would reach the model. */
export function tryRunCommand(pi: ExtensionAPI, ctx: ExtensionContext, command: string): boolean {
  if (!reportedMode(ctx)) return false;
  pi.sendUserMessage(command, { expandPromptTemplates: true } as object);
  return true;
}

/** MCP tools have the source `builtin` too, so the path has to match. */
export function isPiTool({ name, sourceInfo }: ToolInfo): boolean {
  return sourceInfo.source === "builtin" && [`<builtin:${name}>`, `builtin:${name}`].includes(sourceInfo.path);
}

/** Only the later host says that a tool calls itself read-only. */
export function claimsReadOnly(tool: ToolInfo | undefined): boolean {
  return (tool as { annotations?: { readOnlyHint?: boolean } } | undefined)?.annotations?.readOnlyHint === true;
}

/** Whether Pi reads the mouse itself. If not, an overlay has to ask the terminal for wheel events. */
export function readsMouse(tui: TUI): boolean {
  return (tui as { mode?: string }).mode === "fullscreen";
}

/** The early host saves each switch of model or thinking level as the user's default. This puts the file back. */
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
  // Pi writes at once, but may take long to finish: other extensions' handlers run in between.
  await Promise.all([Promise.resolve(change()).finally(putBack), putBack()]);
}
