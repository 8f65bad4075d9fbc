import type { ToolInfo } from "@mariozechner/pi-coding-agent";
import type { ToolIdentity } from "../../gate/policy.js";
import { isOwnTool } from "../conversation/tool-definitions.js";
import { isPiTool } from "../host/versions.js";

export function identify(tool: ToolInfo): ToolIdentity {
  const owner = isPiTool(tool) ? "pi" : isOwnTool(tool) ? "plan-review" : "other";
  return { name: tool.name, owner, origins: [tool.sourceInfo.source, tool.sourceInfo.path] };
}
