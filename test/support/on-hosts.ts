import { describe, onTestFinished } from "vitest";
import { EARLY_PI, type Host, LATEST_PI } from "./hosts.js";
import { World } from "./world.js";

export async function worldFor(host: Host = EARLY_PI) {
  const world = await World.create(host);
  onTestFinished(() => world.dispose());
  return world;
}

/** Declares the same tests for both Pi hosts. Each starts Pi, so they are slow. */
export function onHosts(declare: (createWorld: () => Promise<World>, host: Host) => void) {
  for (const host of [EARLY_PI, LATEST_PI]) {
    describe.skipIf(host.missing)(host.name, { tags: ["slow"] }, () => declare(() => worldFor(host), host));
  }
}
