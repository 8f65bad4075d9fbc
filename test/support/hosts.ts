import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url)).replace(/\/$/, "");

export interface Host {
  name: string;
  node: string;
  cli: string;
  isLatest: boolean;
  env?: NodeJS.ProcessEnv;
  /** Why it cannot run here. */
  missing?: string;
}

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
const latestNode = process.env.LATEST_PI_NODE ?? (major * 100 + minor >= 2219 ? process.execPath : "");

const earlyPackage = `${ROOT}/node_modules/@mariozechner/pi-coding-agent`;
const earlyVersion = JSON.parse(readFileSync(`${earlyPackage}/package.json`, "utf8")).version;

export const EARLY_PI: Host = {
  name: "Pi 0.73",
  node: process.execPath,
  cli: `${earlyPackage}/dist/cli.js`,
  isLatest: false,
};

/** The same code in a few files: see bundle-early-pi.ts. The main job and the install run on Pi as it is installed. */
export const BUNDLED_EARLY_PI: Host = {
  ...EARLY_PI,
  cli: `${ROOT}/node_modules/.cache/pi-${earlyVersion}/cli.mjs`,
  env: { PI_PACKAGE_DIR: earlyPackage },
};

function laterHost(name: string, folder: string): Host {
  const cli = `${ROOT}/test/latest-pi/node_modules/${folder}/dist/bundle/cli.js`;
  const host = { name, node: latestNode, cli, isLatest: true };
  if (!existsSync(cli)) return { ...host, missing: "it is not installed (npm ci --prefix test/latest-pi)" };
  if (!latestNode) return { ...host, missing: "it needs Node 22.19 (set LATEST_PI_NODE to such a node)" };
  return host;
}

export const LATEST_PI = laterHost("Pi 1.11", "@earendil-works/pi-coding-agent");

/** It runs only the main job and the tests of what changed in the latest. */
export const PREVIOUS_PI = laterHost("Pi 1.10", "pi-1.10");
