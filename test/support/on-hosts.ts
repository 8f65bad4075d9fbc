import { describe, onTestFinished } from "vitest";
import { BUNDLED_EARLY_PI, EARLY_PI, type Host, LATEST_PI, PREVIOUS_PI } from "./hosts.js";
import { World } from "./world.js";

export async function worldFor(host: Host = EARLY_PI) {
  const world = await World.create(host);
  onTestFinished(() => world.dispose());
  return world;
}

export const EVERY_HOST = [EARLY_PI, PREVIOUS_PI, LATEST_PI];

/** Declares the same tests for the earliest and the latest Pi. Each starts Pi, so they are slow. */
export function onHosts(
  declare: (createWorld: () => Promise<World>, host: Host) => void,
  hosts = [BUNDLED_EARLY_PI, LATEST_PI],
) {
  for (const host of hosts) {
    describe.skipIf(host.missing)(host.name, { tags: ["slow"] }, () => declare(() => worldFor(host), host));
  }
}
