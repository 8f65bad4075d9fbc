import { setTimeout as delay } from "node:timers/promises";
import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";

const BUSY = /^(ProcessWrap|FSReq|CloseReq|FileHandleCloseReq)/;
/** The early host's end of run reaches an extension on a timer of 10 ms. */
const QUIET_TURNS = 5;

/** Work that Pi does not wait for, such as the verdict on a run, is over once no program or file call is under way. */
async function idle() {
  for (let quiet = 0; quiet < QUIET_TURNS; ) {
    await delay(4);
    quiet = process.getActiveResourcesInfo().some((name) => BUSY.test(name)) ? 0 : quiet + 1;
  }
}

/** Commands for what Pi's RPC mode cannot ask for itself. */
export default function (pi: ExtensionAPI) {
  pi.registerCommand("test-idle", { handler: idle });
  // The title leaves the screen as it is.
  pi.registerCommand("test-ready", { handler: async (_input, ctx) => ctx.ui.setTitle("takes commands") });
  pi.registerCommand("test-reload", { handler: (_input, ctx) => ctx.reload() });
  pi.registerCommand("test-resume", { handler: async (file, ctx) => void (await ctx.switchSession(file)) });
  pi.registerCommand("test-tree", { handler: async (id, ctx) => void (await ctx.navigateTree(id)) });
}
