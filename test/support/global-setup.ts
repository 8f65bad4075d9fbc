import { probeSandbox } from "../../src/io/sandbox/probe.js";
import { bundleEarlyPi } from "./bundle-early-pi.js";
import { LATEST_PI, PREVIOUS_PI, ROOT } from "./hosts.js";

/** Says what this machine cannot test. With REQUIRE_ALL_TESTS=1, as in CI, that is a failure. */
export default async function () {
  await bundleEarlyPi();
  const probe = await probeSandbox(ROOT);
  const skipped = [
    ...[PREVIOUS_PI, LATEST_PI].map(({ name, missing }) => missing && `the tests on ${name}, because ${missing}`),
    !probe.available && `the sandbox tests, because ${probe.reason}`,
    probe.available && !probe.sandbox.overlay && "the tests of throwaway writes, because overlays do not work here",
  ].filter(Boolean);
  if (skipped.length > 0 && process.env.REQUIRE_ALL_TESTS === "1") throw new Error(`Cannot run ${skipped.join("; ")}`);
  return () => {
    for (const reason of skipped) console.warn(`Skipped ${reason}.`);
  };
}
