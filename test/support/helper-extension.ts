import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";

/** Commands for what Pi's RPC mode cannot ask for itself. */
export default function (pi: ExtensionAPI) {
  pi.registerCommand("test-tick", {
    handler: () => new Promise((resolve) => setTimeout(() => setImmediate(resolve), 11)),
  });
  // The title leaves the screen as it is.
  pi.registerCommand("test-ready", { handler: async (_input, ctx) => ctx.ui.setTitle("takes commands") });
  pi.registerCommand("test-reload", { handler: (_input, ctx) => ctx.reload() });
  pi.registerCommand("test-resume", { handler: async (file, ctx) => void (await ctx.switchSession(file)) });
  pi.registerCommand("test-tree", { handler: async (id, ctx) => void (await ctx.navigateTree(id)) });
}
