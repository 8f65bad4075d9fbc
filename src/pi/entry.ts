// The file that Pi loads. Pi maps its own packages only in a .ts file, and compiles that file, so it is kept small.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  copyToClipboard,
  createBashToolDefinition,
  createEditToolDefinition,
  createWriteToolDefinition,
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  getShellConfig,
  SessionManager,
  SettingsManager,
  stripFrontmatter,
  withFileMutationQueue,
} from "@mariozechner/pi-coding-agent";
import { CURSOR_MARKER, Text } from "@mariozechner/pi-tui";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BUILT = `${ROOT}dist/extension.mjs`;

export default async function planReview(pi: ExtensionAPI): Promise<void> {
  if (!existsSync(BUILT)) return standIn(pi);
  const { register }: typeof import("./extension.js") = await import(BUILT);
  register(pi, {
    copyToClipboard,
    createBashToolDefinition,
    createEditToolDefinition,
    createWriteToolDefinition,
    getAgentDir,
    getShellConfig,
    SessionManager,
    SettingsManager,
    stripFrontmatter,
    withFileMutationQueue,
    CURSOR_MARKER,
    Text,
  });
}

/** With npm's `ignore-scripts`, an install builds nothing. `/plan TASK` must not then reach the model as an order. */
function standIn(pi: ExtensionAPI): void {
  const steps = existsSync(`${ROOT}node_modules`) ? "node build.mjs" : "npm install && node build.mjs";
  const text = `Plan Mode is not available, and nothing blocks writes: pi-plan-review has not been built. Run "${steps}" in ${ROOT} and restart Pi.`;
  const tell = (ctx: ExtensionContext): void => (ctx.hasUI ? ctx.ui.notify(text, "error") : console.error(text));
  const refuse = (ctx: ExtensionContext): void => {
    tell(ctx);
    if (!ctx.hasUI) process.exitCode = 1;
  };
  pi.registerCommand("plan", { description: "Plan Mode (not built)", handler: async (_input, ctx) => refuse(ctx) });
  pi.registerFlag("plan", { description: "Start in Plan Mode", type: "boolean", default: false });
  pi.on("session_start", (_event, ctx) => (ctx.hasUI ? tell(ctx) : undefined));
  pi.on("input", (_input, ctx) => {
    if (!pi.getFlag("plan")) return undefined;
    refuse(ctx);
    return { action: "handled" };
  });
}
