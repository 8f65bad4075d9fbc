import { expect, test } from "vitest";
import { worldFor } from "../support/on-hosts.js";
import { CLI } from "./command.js";

test("the command's demo goes on from an approval to the check", { tags: ["slow"] }, async () => {
  const demo = (await worldFor()).terminal(process.execPath, [CLI, "demo"]);
  await demo.seeReady("a approve");
  await demo.approve();
  await demo.seeReady("npm test failed");
  await demo.press("q");
  expect((await demo.exited).exitCode).toBe(0);
  expect(demo.raw).toContain("That was sample data");
});
