import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { type Sandbox, type SandboxOptions, sandboxedCommand } from "../../src/gate/sandbox/command.js";

// Stand-ins take the place of macOS's programs, so this shows what sandbox-exec is given, not what it then does.
describe("the command line for macOS", () => {
  const folder = mkdtempSync(join(tmpdir(), "sandbox-exec-test-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const program = (name: string, script: string) => {
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
    return join(folder, name);
  };
  const connections = `Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp46      0      0  *.3000                 *.*                    LISTEN
tcp4       0      0  127.0.0.1.50001        127.0.0.1.5432         ESTABLISHED`;
  const sandbox: Sandbox = {
    kind: "sandbox-exec",
    program: program("sandbox-exec", 'printf "%s\\n" "$TMPDIR" "$2" "$4"'),
    netstat: program("netstat", `echo '${connections}'`),
    overlay: false,
    tempFolder: folder,
  };
  const given = (options: SandboxOptions) => {
    const output = execFileSync("sh", ["-c", sandboxedCommand(sandbox, "true", options)], { encoding: "utf8" });
    const [temp, parameter, profile] = output.split("\n");
    return { temp, parameter, profile };
  };

  it("denies writes outside the scratch folder, or a temp folder that ends with the command", () => {
    expect(given({ network: false, scratch: "/a b" })).toEqual({
      temp: "/a b",
      parameter: "TEMP=/a b",
      profile: expect.stringContaining('(deny file-write*) (allow file-write* (subpath (param "TEMP")))'),
    });
    expect(given({ network: true }).temp).toContain(join(folder, "pi-plan-"));
    expect(readdirSync(folder).sort()).toEqual(["netstat", "sandbox-exec"]);
  });

  it("lets bash 3.2 write its heredocs, and nothing else in /tmp", () => {
    const allowed = new RegExp(/\(regex #"(.*?)"\)/.exec(given({ network: false }).profile)?.[1] ?? "");
    const paths = ["var/tmp/sh-thd-1766000000", "tmp/sh-thd.aB3dE9", "tmp/error.log", "tmp/sh-thd/a"];
    expect(paths.map((path) => allowed.test(`/private/${path}`))).toEqual([true, true, false, false]);
  });

  it("without the network, opens loopback except for the servers that are already there", () => {
    const outbound = (network: boolean) =>
      Array.from(
        given({ network }).profile.matchAll(/\((\w+) network-outbound \(remote ip "(.*?)"/g),
        ([, verb, to]) => `${verb} ${to}`,
      );
    expect(outbound(false)).toEqual(["allow localhost:*", "deny localhost:5432", "deny localhost:3000"]);
    expect(outbound(true)).toEqual(["allow localhost:*", "allow *:*"]);
  });

  it("is valid shell even when the command is not", () => {
    expect(spawnSync("sh", ["-n", "-c", sandboxedCommand(sandbox, "echo 'a' )", { network: false })]).status).toBe(0);
  });
});
