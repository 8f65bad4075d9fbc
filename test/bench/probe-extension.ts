import { renameSync, writeFileSync } from "node:fs";
import { type ExtensionAPI, getMarkdownTheme } from "@mariozechner/pi-coding-agent";
import { Markdown } from "@mariozechner/pi-tui";

/** Measures from inside Pi, and writes what it has to $PROBE_FILE on SIGUSR2. */
export default function (pi: ExtensionAPI) {
  const figures: Record<string, number> = {};
  let settledAt = 0;
  let reply = "";

  pi.on("message_end", ({ message }) => {
    if (message.role === "assistant")
      reply = message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  });
  for (const event of ["agent_end", "agent_settled"]) {
    pi.on(event as "agent_end", () => {
      settledAt = performance.now();
    });
  }

  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (data: string, ...rest: []) => {
    if (settledAt && String(data).includes("line 1/")) {
      figures.firstFrameMs = performance.now() - settledAt;
      settledAt = 0;
    }
    return write(data, ...rest);
  };

  pi.registerCommand("time-markdown", {
    async handler(_input, ctx) {
      const start = performance.now();
      new Markdown(reply, 1, 0, getMarkdownTheme()).render(120);
      figures.markdownMs = performance.now() - start;
      ctx.ui.notify("timed");
    },
  });

  process.on("SIGUSR2", () => {
    const { user, system } = process.cpuUsage();
    globalThis.gc?.();
    const emitters: NodeJS.EventEmitter[] = [process, process.stdin, process.stdout];
    const listeners = emitters.flatMap((emitter) =>
      emitter.eventNames().flatMap((name) => emitter.listeners(name)),
    ).length;
    const file = process.env.PROBE_FILE ?? "";
    writeFileSync(
      `${file}.new`,
      JSON.stringify({ ...figures, cpuMs: (user + system) / 1000, heap: process.memoryUsage().heapUsed, listeners }),
    );
    renameSync(`${file}.new`, file);
  });
}
