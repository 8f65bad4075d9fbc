import { reportBug } from "../../io/bug-log.js";
import type { DiskPlanFiles } from "../../io/plan-files.js";
import { takenKeys } from "../../io/taken-keys.js";
import { DiskWorkspace } from "../../io/workspace.js";
import type { ReviewHost } from "../../review/kit/host.js";
import { hasProgressTool } from "../conversation/tool-definitions.js";
import type { Handoffs } from "../handoff/handoffs.js";
import { copyText } from "../host/clipboard.js";
import { availableModels } from "../host/models.js";
import type { PiHost } from "../host/pi-host.js";

/** What Pi offers to the review. */
export function reviewHost(host: PiHost, handoffs: Handoffs, files: DiskPlanFiles): ReviewHost {
  return {
    hasModel: true,
    files,
    workspace: new DiskWorkspace(host.ctx.cwd),
    destinations: (model) => handoffs.destinations(model),
    models: () => availableModels(host),
    asksForProgress: hasProgressTool(host),
    copy: (text) => copyText(host.sdk, text),
    takenKeys: takenKeys(),
    reportBug: (error) => reportBug(error, host.sdk.getAgentDir()),
  };
}
