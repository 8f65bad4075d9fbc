import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { until } from "./until.js";

// biome-ignore lint/suspicious/noExplicitAny: Pi's wire format, which tests read loosely
export type Json = any;

/** A client of `pi --mode rpc`. */
export class RpcPi {
  readonly events: Json[] = [];
  readonly exited: Promise<unknown>;
  stderr = "";
  /** When Pi last wrote something. */
  answeredAt = 0;
  private sent = 0;
  private readonly taken = new Set<Json>();

  constructor(readonly child: ChildProcessWithoutNullStreams) {
    let rest = "";
    child.stdout.setEncoding("utf8").on("data", (data) => {
      this.answeredAt = performance.now();
      const lines = (rest + data).split("\n");
      rest = lines.pop() ?? "";
      this.events.push(...lines.map((line) => JSON.parse(line)));
    });
    child.stderr.on("data", (data) => {
      this.stderr += data;
    });
    child.stdin.on("error", () => {});
    this.exited = once(child, "close");
  }

  get notices(): string[] {
    return this.events.filter(({ method }) => method === "notify").map(({ message }) => message);
  }

  /** What Pi's footer would show. */
  get footer(): string | undefined {
    return this.events.findLast(({ method }) => method === "setStatus")?.statusText;
  }

  /** Each status that is set, by its key. */
  get statuses(): Record<string, string> {
    const all = new Map(this.events.flatMap((e) => (e.method === "setStatus" ? [[e.statusKey, e.statusText]] : [])));
    return Object.fromEntries([...all].filter(([, text]) => text !== undefined));
  }

  /** Sends a command without waiting, and returns its id. */
  post(type: string, fields = {}) {
    const id = `test-${++this.sent}`;
    this.child.stdin.write(`${JSON.stringify({ id, type, ...fields })}\n`);
    return id;
  }

  async call(type: string, fields = {}): Promise<Json> {
    const id = this.post(type, fields);
    const response = await this.waitFor((event) => event.id === id, `a reply to ${type} ${JSON.stringify(fields)}`);
    if (!response.success) throw new Error(`${type} failed: ${response.error}`);
    return response.data;
  }

  /** A command that starts no run and opens no dialog. Returns what it told the person. */
  async command(message: string) {
    const before = this.notices.length;
    await this.call("prompt", { message });
    return this.notices.slice(before).join("\n");
  }

  /** Sends a message, or a command that starts a run, and waits until the run and its verdict are over. */
  turn(message: string) {
    return this.run(() => this.post("prompt", { message }));
  }

  async run(start: () => unknown) {
    const from = this.events.length;
    await start();
    await until(
      () => this.events.slice(from).some(({ type }) => type === "agent_end"),
      () => this.describe("the end of a run"),
    );
    await until(async () => !(await this.call("get_state")).isStreaming);
    await this.call("prompt", { message: "/test-idle" });
  }

  /** The next dialog that has not been looked at. */
  async dialog(): Promise<Json> {
    const request = await this.waitFor(
      (event) => ["select", "input", "editor"].includes(event.method) && !this.taken.has(event),
      "a dialog",
    );
    this.taken.add(request);
    return request;
  }

  /** Picks the option that contains `choice`, types it into an input, or with nothing cancels. */
  reply({ id, options }: Json, choice?: string) {
    const value = options && choice ? options.find((option: string) => option.includes(choice)) : choice;
    if (choice && !value) throw new Error(`No option "${choice}" in ${options}`);
    this.post("extension_ui_response", choice ? { id, value } : { id, cancelled: true });
  }

  async choose(choice?: string) {
    const request = await this.dialog();
    this.reply(request, choice);
    return request;
  }

  /** Both steps. It does not wait for what follows. */
  async approve(verb = "implement") {
    this.post("prompt", { message: `/plan ${verb}` });
    await this.choose("Continue");
    await this.choose("Approve");
  }

  implement(verb?: string) {
    return this.run(() => this.approve(verb));
  }

  notice(expected: string | RegExp) {
    return until(
      () =>
        this.notices.findLast((notice) =>
          typeof expected === "string" ? notice.includes(expected) : expected.test(notice),
        ),
      () => this.describe(`the notice ${expected}`),
    );
  }

  waitFor(matches: (event: Json) => boolean, what: string) {
    return until(
      () => this.events.find(matches),
      () => this.describe(what),
    );
  }

  async kill(signal: NodeJS.Signals = "SIGKILL") {
    this.child.kill(signal);
    await this.exited;
  }

  private describe(what: string) {
    const recent = this.events.filter(({ type }) => type !== "message_update").slice(-6);
    return `${what}\nNotices: ${this.notices.join(" | ")}\n${recent.map((event) => JSON.stringify(event).slice(0, 300)).join("\n")}\n${this.stderr}`;
  }
}
