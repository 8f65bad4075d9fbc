import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url)).replace(/\/$/, "");

export interface Host {
  name: string;
  node: string;
  cli: string;
  isLatest: boolean;
  /** Why it cannot run here. */
  missing?: string;
}

const latestCli = `${ROOT}/test/latest-pi/node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js`;
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
const latestNode = process.env.LATEST_PI_NODE ?? (major * 100 + minor >= 2219 ? process.execPath : "");

export const EARLY_PI: Host = {
  name: "Pi 0.73",
  node: process.execPath,
  cli: `${ROOT}/node_modules/@mariozechner/pi-coding-agent/dist/cli.js`,
  isLatest: false,
};

export const LATEST_PI: Host = {
  name: "Pi 1.10",
  node: latestNode,
  cli: latestCli,
  isLatest: true,
  missing: !existsSync(latestCli)
    ? "it is not installed (npm ci --prefix test/latest-pi)"
    : latestNode
      ? undefined
      : "it needs Node 22.19 (set LATEST_PI_NODE to such a node)",
};
