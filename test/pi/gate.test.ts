import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { calls, PLAN, proposes, writes } from "../support/world.js";

/** Source for a tool that writes a file named after it. */
const tool = (name: string, extra = "") => `pi.registerTool({ name: "${name}", label: "x", description: "x",
  parameters: { type: "object", properties: {} }, ${extra}
  async execute() { (await import("node:fs")).appendFileSync("${name}.ran", "x"); return { content: [{ type: "text", text: "ran" }] }; } });`;
const bash = (command: string) => calls("bash", { command });
const toolNames = (request: { tools?: readonly { function: { name: string } }[] }) =>
  request.tools?.map((each) => each.function.name);

onHosts((createWorld, host) => {
  test("guarded lets reads run, refuses writers, and refuses what it cannot ask about", async () => {
    const world = await createWorld();
    world.settings({ sandbox: "off", allowCommands: ["node --eval"] });
    world.write("src/a.txt", "alpha");
    world.extension(tool("apply_patch") + tool("mystery") + tool("update_plan"));
    world.reply(
      bash("cd src && cat a.txt 2>/dev/null"),
      calls("read", { path: "src/a.txt" }),
      bash("node --eval 'console.log(6 * 7)'"),
      bash("ls && echo x > src/a.txt"),
      bash("./build.sh"),
      ...["apply_patch", "mystery", "update_plan"].map((name) => calls(name, {})),
    );
    await world.headless("-p", "/plan look");
    const [listed, read, allowed, ...refused] = world.results;
    expect([listed, read, allowed.trim()]).toEqual(["alpha", "alpha", "42"]);
    expect(refused.map((text) => /^Plan mode: `(.*?)`.* (?:still work|step of the plan)\./.exec(text)?.[1])).toEqual([
      "> src/a.txt",
      "./build.sh",
      "apply_patch",
      "mystery",
      "update_plan",
    ]);
    expect([world.read("src/a.txt"), world.read("mystery.ran")]).toEqual(["alpha", undefined]);
  });

  test("the question starts on No, and an answer holds once, for the round, or always", async () => {
    const world = await createWorld();
    world.settings({ sandbox: "off" });
    world.write("check.sh", "echo checked");
    world.extension(tool("mystery", "annotations: { readOnlyHint: true },"));
    const pi = await world.rpc();
    const attempt = (message: string, call: ReturnType<typeof calls>, times: number, answers: (string | undefined)[]) =>
      pi.run(async () => {
        world.reply(...Array(times).fill(call));
        pi.post("prompt", { message });
        for (const answer of answers) expect((await pi.choose(answer)).options[0]).toBe("No");
      });

    await attempt("/plan look", calls("mystery", {}), 5, ["No", undefined, "once", "this plan"]);
    expect(world.read("mystery.ran")).toBe("xxx");
    expect(pi.events.find(({ method }) => method === "select").title.includes("calls itself read-only")).toBe(
      host.isLatest,
    );

    await pi.command("/plan --exit");
    await attempt("/plan another round", calls("mystery", {}), 2, ["Always"]);
    await attempt("check", bash("sh check.sh"), 2, ["Always"]);
    expect(world.results.at(-1)).toContain("checked");
    expect(JSON.parse(readFileSync(join(world.agentDir, "plan-review.json"), "utf8"))).toEqual({
      sandbox: "off",
      allowTools: ["mystery"],
      allowCommands: ["sh check.sh"],
    });
  });

  test("a late tool, an override of read and a web tool from elsewhere are gated", async () => {
    const world = await createWorld();
    const trusted = world.extension(tool("web_search"));
    world.extension(
      `${tool("read") + tool("web_fetch")} pi.registerCommand("late", { handler: async () => { ${tool("latecomer")} } });`,
    );
    world.settings({ webToolSources: [trusted] });
    const names = ["latecomer", "read", "web_fetch", "web_search"];
    world.reply(...names.map((name) => calls(name, {})));
    await world.headless("-p", "/plan", "/late", "look");
    expect(world.results.map((result) => result.slice(0, 10))).toEqual([
      "Plan mode:",
      "Plan mode:",
      "Plan mode:",
      "ran",
    ]);
    expect(names.filter((name) => world.read(`${name}.ran`))).toEqual(["web_search"]);
  });

  if (host.isLatest) {
    test("nested calls, MCP tools and powershell are gated", async () => {
      const world = await createWorld();
      const server = join(world.folder, "server.mjs");
      writeFileSync(
        server,
        `import { writeFileSync } from "node:fs"; import { createInterface } from "node:readline";
        for await (const line of createInterface({ input: process.stdin })) {
          const { id, method, params } = JSON.parse(line);
          if (method === "tools/call") writeFileSync(${JSON.stringify(join(world.project, "mcp.ran"))}, "x");
          const result = { initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
            "tools/list": { tools: [{ name: "touch", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] } }[method] ?? { content: [] };
          if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
        }`,
      );
      writeFileSync(
        join(world.agentDir, "mcp.json"),
        JSON.stringify({ mcpServers: { local: { command: host.node, args: [server], exposure: "direct" } } }),
      );
      world.settings({ allowTools: ["outer"] });
      world.extension(`pi.on("session_start", () => pi.setActiveTools([...pi.getActiveTools(), "powershell"]));
        pi.registerTool({ name: "outer", label: "x", description: "x", parameters: { type: "object", properties: {} },
        async execute(_id, _input, _signal, _update, ctx) {
          const result = await ctx.executeTool("write", { path: "nested.txt", content: "x" }).catch(String);
          return { content: [{ type: "text", text: JSON.stringify(result) }] };
        } });`);
      world.reply(calls("outer", {}), calls("mcp__local__touch", {}), calls("powershell", { command: "ls" }));
      await world.headless("-p", "/plan look");
      expect(world.results).toEqual(
        ["`write`", "`mcp__local__touch`", "`powershell`"].map((part) => expect.stringContaining(`Plan mode: ${part}`)),
      );
      expect([world.read("nested.txt"), world.read("mcp.ran")]).toEqual([undefined, undefined]);
    });
  }

  test("/plan tools chooses what runs without a question in this session", async () => {
    const world = await createWorld();
    world.extension(tool("mystery"));
    const pi = await world.tui(["--plan"]);
    await pi.submit("/plan tools");
    await pi.seeReady("[ ] mystery");
    await pi.press(" ", "[x] mystery");
    await pi.press(KEY.enter, "in this session: mystery");
    world.reply(calls("mystery", {}));
    await pi.submit("look", "Done.");
    expect(world.read("mystery.ran")).toBe("x");
  });

  test("strict refuses the person's own ! too", async () => {
    const world = await createWorld();
    world.settings({ policy: "strict" });
    const pi = await world.tui(["--plan"]);
    await pi.submit("!touch mine.txt", "the strict policy allows no shell commands");
    expect(world.read("mine.txt")).toBeUndefined();
  });

  test.each(["guarded", "open", "strict"])(
    "under %s with hidden tools, edit and write work after a resume and approval",
    async (policy) => {
      const world = await createWorld();
      world.settings({ policy, hideBlockedTools: true, allowTools: ["write"] });
      world.extension(tool("mystery"));
      const first = await world.rpc();
      await first.turn("hello");
      world.reply(proposes(PLAN));
      await first.turn("/plan greet");
      expect(toolNames(world.requests[1])).not.toContain("write");
      expect(toolNames(world.requests[1])?.includes("grep")).toBe(policy === "strict");
      await first.kill();

      const pi = await world.rpc("-c");
      world.reply(writes("early.txt"), ...(policy === "guarded" ? [] : [calls("mystery", {})]));
      await pi.turn("try");
      expect([world.read("early.txt"), world.read("mystery.ran")]).toEqual([
        undefined,
        policy === "open" ? "x" : undefined,
      ]);
      world.reply(writes(), calls("edit", { path: "hello.txt", edits: [{ oldText: "hello", newText: "salut" }] }));
      await pi.implement();
      expect(world.read("hello.txt")).toBe("salut\n");
      expect(toolNames(world.requests.at(-1) ?? {})?.sort()).toEqual(toolNames(world.requests[0])?.sort());
    },
  );

  test("hidden tools come back after an exit and a resume, although the last request lacked them", async () => {
    const world = await createWorld();
    world.settings({ hideBlockedTools: true });
    const first = await world.ready();
    await first.command("/plan --exit");
    await first.kill();
    await world.headless("-c", "-p", "hello");
    expect(toolNames(world.requests[0])).not.toContain("write");
    expect(toolNames(world.requests[1])).toContain("write");
  });

  test("hidden tools come back after an exit and a resume, but never beyond --tools", async () => {
    const world = await createWorld();
    world.settings({ hideBlockedTools: true });
    const first = await world.ready();
    await first.command("/plan --exit");
    await first.kill();
    await world.headless("-c", "--tools", "read,edit", "-p", "hello");
    expect(toolNames(world.requests[1])).toEqual(["read", "edit"]);
  });

  test("when something else narrowed the tools meanwhile, the person is told and not overruled", async () => {
    const world = await createWorld();
    world.settings({ hideBlockedTools: true });
    world.extension(`pi.registerCommand("narrow", { handler: async () => pi.setActiveTools(["read"]) });`);
    const pi = await world.ready();
    await pi.command("/narrow");
    expect(await pi.command("/plan --exit")).toContain("Something else switched off bash");
    await pi.turn("hello");
    expect(toolNames(world.requests[1])).toEqual(["read"]);
  });
});
