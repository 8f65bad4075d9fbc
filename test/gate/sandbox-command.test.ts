import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { type Sandbox, sandboxedCommand } from "../../src/gate/sandbox/command.js";

describe("the command line for macOS", () => {
  const sandbox: Sandbox = { kind: "sandbox-exec", program: "/usr/bin/sandbox-exec", overlay: false, tempFolder: "/t" };
  const line = (network: boolean): string => sandboxedCommand(sandbox, "echo 'a' )", { network });

  it("denies writes outside a temp folder of its own", () => {
    expect(line(false)).toContain('(deny file-write*) (allow file-write* (subpath (param "TEMP")))');
    expect(line(false)).toContain("mktemp -d '/t/pi-plan-XXXXXXXX'");
  });

  it("opens the network only when asked", () => {
    expect(line(false)).toContain("(deny network*)");
    expect(line(false)).not.toContain("allow network");
    expect(line(true)).toContain("(deny network*) (allow network-outbound (remote ip");
  });

  it("is valid shell even when the command is not", () => {
    expect(spawnSync("sh", ["-n", "-c", line(true)]).status).toBe(0);
  });
});
