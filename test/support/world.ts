import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import {
  type ChatRequest,
  type Reply,
  type ScriptedModel,
  startScriptedModel,
  textOf,
} from "../../src/demo/scripted-model.js";
import { type Host, ROOT } from "./hosts.js";
import { type Protocol, startProtocolServer } from "./protocols.js";
import { type Json, RpcPi } from "./rpc.js";
import { TerminalProgram } from "./terminal.js";
import { until } from "./until.js";
import { removeFolder } from "./workspace.js";

export const PLAN = "# Plan: add a greeting\n\n1. Write `hello.txt`.\n2. Check it twice.";
export const REVISED = "# Plan: add a greeting\n\n1. Write `hello.txt` in French.\n2. Check it twice.";

export const proposes = (plan: string): Reply => ({
  text: `Here it is.\n\n<proposed_plan>\n${plan}\n</proposed_plan>`,
});
export const calls = (name: string, input: object): Reply => ({ calls: [{ name, input }] });
export const writes = (path = "hello.txt") => calls("write", { path, content: "hello\n" });

/** A scratch project and agent folder, a scripted model, and any number of Pi processes that use them. */
export class World {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "plan-review-test-")));
  readonly agentDir = join(this.folder, "agent");
  readonly requests: ChatRequest[] = [];
  readonly env: NodeJS.ProcessEnv;
  project = join(this.folder, "project");
  /** What `-e` loads. */
  extensions = [ROOT, `${ROOT}/test/support/helper-extension.ts`];
  private readonly replies: Reply[] = [];
  private readonly programs: { kill(): Promise<unknown> }[] = [];
  private model!: ScriptedModel;

  private constructor(readonly host: Host) {
    const home = join(this.folder, "home");
    for (const path of [this.project, this.agentDir, home]) mkdirSync(path);
    // Nothing else of the machine's environment, so that no real key or provider is within reach.
    this.env = {
      PATH: `${dirname(host.node)}:${process.env.PATH}`,
      HOME: home,
      LANG: "C.UTF-8",
      CI: "true",
      PI_OFFLINE: "1",
      PI_CODING_AGENT_DIR: this.agentDir,
      ...host.env,
    };
  }

  static async create(host: Host) {
    const world = new World(host);
    world.model = await startScriptedModel((request) => {
      world.requests.push(request);
      return world.replies.shift() ?? { text: "Done." };
    });
    world.provider(world.model.baseUrl, "openai-completions");
    world.piSettings({});
    return world;
  }

  /** Gives the replies in another provider's protocol from now on. Returns the list that its requests go to. */
  async speak(protocol: Protocol) {
    const server = await startProtocolServer(protocol, () => this.replies.shift() ?? { text: "Done." });
    this.programs.push({ kill: async () => server.close() });
    this.provider(server.baseUrl, protocol.api);
    return server.requests;
  }

  /** Queues the model's next replies. When they run out it says "Done.". */
  reply(...replies: Reply[]) {
    this.replies.push(...replies);
  }

  settings(settings: object | string) {
    writeFileSync(
      join(this.agentDir, "plan-review.json"),
      typeof settings === "string" ? settings : JSON.stringify(settings),
    );
  }

  piSettings(settings: object) {
    const defaults = {
      defaultProvider: "mock",
      defaultModel: "m1",
      quietStartup: true,
      retry: { baseDelayMs: 20 },
      compaction: { keepRecentTokens: 1 },
    };
    writeFileSync(join(this.agentDir, "settings.json"), JSON.stringify({ ...defaults, ...settings }));
  }

  /** Adds another extension, from the body of its factory, which is given `pi`. */
  extension(body: string, { first = false } = {}) {
    const path = join(this.folder, `extension-${this.extensions.length}.ts`);
    writeFileSync(path, `export default function (pi) {\n${body}\n}\n`);
    this.extensions[first ? "unshift" : "push"](path);
    return path;
  }

  write(path: string, content: string | Buffer) {
    mkdirSync(dirname(join(this.project, path)), { recursive: true });
    writeFileSync(join(this.project, path), content);
  }

  read(path: string) {
    return existsSync(join(this.project, path)) ? readFileSync(join(this.project, path), "utf8") : undefined;
  }

  /** Oldest first. */
  get sessionFiles() {
    const folder = join(this.agentDir, "sessions");
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
    return names
      .filter((name) => name.endsWith(".jsonl"))
      .sort()
      .map((name) => join(folder, name));
  }

  entries(file = this.sessionFiles.at(-1)): Json[] {
    return file
      ? readFileSync(file, "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  }

  records(file?: string): Json[] {
    return this.entries(file).flatMap((entry) => (entry.customType === "pi-plan-review/record" ? entry.data : []));
  }

  /** The text of each message in a request, by default the last. */
  sent(index = -1) {
    return this.requests.at(index)?.messages.map(textOf) ?? [];
  }

  /** The tool results that the model has been given. */
  get results() {
    return (
      this.requests
        .at(-1)
        ?.messages.filter(({ role }) => role === "tool")
        .map(textOf) ?? []
    );
  }

  async rpc(...args: string[]) {
    const pi = new RpcPi(
      spawn(this.host.node, this.command(["--mode", "rpc", ...args]), { cwd: this.project, env: this.env }),
    );
    this.programs.push(pi);
    await pi.call("get_state");
    return pi;
  }

  /** An RPC session whose first revision is ready. */
  async ready(...args: string[]) {
    const pi = await this.rpc(...args);
    this.reply(proposes(PLAN));
    await pi.turn("/plan add a greeting");
    return pi;
  }

  async tui(args: string[] = [], size = {}) {
    const pi = this.terminal(this.host.node, this.command(args), size);
    await pi.see(/\bm[12]\b/);
    // Pi 0.73 drops a line that is sent while it starts or runs a command, so ask until one is answered.
    await until(
      async () => {
        await pi.submit("/test-ready");
        await pi.seeNo("/test-ready");
        return pi.raw.includes("takes commands");
      },
      () => `Pi to take a command on this screen:\n${pi.text}`,
    );
    return pi;
  }

  /** A terminal session with the review open on its first revision. */
  async reviewing(plan = PLAN, args: string[] = [], size = {}) {
    const pi = await this.tui(args, size);
    this.reply(proposes(plan));
    await pi.submit("/plan add a greeting");
    await pi.seeReady("a approve");
    return pi;
  }

  terminal(file: string, args: string[], size = {}) {
    const program = new TerminalProgram(file, args, { cwd: this.project, env: this.env, ...size });
    this.programs.push(program);
    return program;
  }

  /** Runs Pi to its end, with exactly these arguments after the extensions. */
  headless(...args: string[]) {
    return this.exec(this.host.node, this.command(args));
  }

  async exec(file: string, args: string[], { input = "", cwd = this.project, env = this.env } = {}) {
    const child = spawn(file, args, { cwd, env, detached: true });
    this.programs.push({ kill: async () => child.kill("SIGKILL") });
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      readAll(child.stdout),
      readAll(child.stderr),
      once(child, "close"),
    ]);
    return { stdout, stderr, code };
  }

  async dispose() {
    await Promise.all(this.programs.map((program) => program.kill()));
    this.model.close();
    await removeFolder(this.folder);
  }

  private provider(baseUrl: string, api: string) {
    const models = [
      { id: "m1", reasoning: true },
      { id: "m2", reasoning: true },
    ];
    const mock = { baseUrl, api, apiKey: "unused", models };
    writeFileSync(join(this.agentDir, "models.json"), JSON.stringify({ providers: { mock } }));
  }

  private command(args: string[]) {
    return [
      this.host.cli,
      "--no-skills",
      "--no-context-files",
      ...this.extensions.flatMap((path) => ["-e", path]),
      ...args,
    ];
  }
}
