import { reportBug } from "../../io/bug-log.js";
import type { DiskPlanFiles } from "../../io/plan-files.js";
import type { ReviewHost } from "../../review/host.js";
import type { Handoffs } from "../handoff/handoffs.js";
import type { PiHost } from "../host/pi-host.js";

/** What Pi offers to the review. */
export function reviewHost(host: PiHost, handoffs: Handoffs, files: DiskPlanFiles): ReviewHost {
  return {
    hasModel: true,
    files,
    destinations: () => handoffs.destinations(),
    reportBug: (error) => reportBug(error, host.sdk.getAgentDir()),
  };
}
