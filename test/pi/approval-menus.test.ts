import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { proposes, writes } from "../support/world.js";

const PLAN =
  "# Plan: greet\n\n1. Greet.\n   Files: `hello.txt` (new)\n2. Part.\n   Files: `bye.txt` (new)\n\nVerify: `sh test.sh`";

onHosts((createWorld) => {
  test("over RPC the menus list the scope and choose a part, and /plan verify runs only on Run", async () => {
    const world = await createWorld();
    world.write("test.sh", "echo ran >> log");
    const pi = await world.rpc();
    world.reply(proposes(PLAN), writes());
    await pi.turn("/plan greet");
    await pi.run(async () => {
      pi.post("prompt", { message: "/plan implement" });
      for (const choice of ["List the steps", "Choose how far", "Through Step 1", "Continue"]) await pi.choose(choice);
      expect((await pi.choose("Approve")).title).toContain("Build step 1 of 2, then stop?");
    });
    await pi.notice("Step 2: Part\n  bye.txt (new)");
    await pi.notice("sh test.sh not run");

    pi.post("prompt", { message: "/plan verify" });
    expect((await pi.choose("Cancel")).options).toEqual(["Cancel", "Run"]);
    pi.post("prompt", { message: "/plan verify" });
    await pi.choose("Run");
    await pi.notice(/passed +sh test\.sh/);
    expect(world.read("log")).toBe("ran\n");
  });
});
