import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { CLI } from "../cli/command.js";
import { KEY, TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";
import { startModel } from "./model.js";
import { PROGRAMS, pressUntil } from "./programs.js";

/** A scratch home and project for one real agent, with its scripted model. Nothing of the machine's environment. */
export async function sceneFor(name: string) {
  if (Object.keys(networkInterfaces()).join() !== "lo")
    throw new Error("The real agents run only where there is no network: use npm run test:agents.");
  const program = PROGRAMS[name];
  const model = await startModel();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pr-")));
  const [home, project] = [join(folder, "home"), join(folder, "project")];
  execFileSync("git", ["init", "-q", project]);
  for (const [path, content] of Object.entries(program.files(model.url, project))) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    HOME: home,
    TMPDIR: folder,
    LANG: "C.UTF-8",
    SHELL: "/bin/sh",
    ...program.env(model.url),
  };

  /** Daemons and servers leave their terminal, but they keep the scratch home that they were started with. */
  const started = () =>
    readdirSync("/proc").filter((pid) => {
      try {
        return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`HOME=${home}`);
      } catch {
        return false;
      }
    });

  onTestFinished(async () => {
    await until(() => {
      const pids = started();
      for (const pid of pids) {
        try {
          process.kill(Number(pid), "SIGKILL");
        } catch {
          // It has just ended.
        }
      }
      return pids.length === 0;
    });
    model.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });

  const terminals: TerminalProgram[] = [];
  const terminal = ([file, ...args]: string[]) => {
    const opened = new TerminalProgram(file, args, { cwd: project, env, cols: 110, rows: 40 });
    terminals.push(opened);
    return opened;
  };
  const tmux = ["tmux", "-S", join(folder, "tmux"), "-f", "/dev/null"];
  let starts = 0;
  execFileSync(process.execPath, [CLI, "setup", name], { env });
  return {
    program,
    model,
    home,
    project,
    /** Starts the agent on its task, by default outside any multiplexer. */
    async start(wrap = (command: string[]) => command) {
      const agent = terminal(wrap(program.command));
      await program.begin?.(agent, ++starts === 1);
      return agent;
    },
    inTmux: (command: string[]) => [...tmux, "new", ...command],
    async waiter() {
      const waiter = terminal([process.execPath, CLI, "wait"]);
      await waiter.see("Waiting for a plan");
      return waiter;
    },
    /** Only the model's next request shows that it counted: the dialog also vanishes whenever it is redrawn. */
    async sayYes(agent: TerminalProgram) {
      await agent.see(program.dialog);
      const before = model.requests.length;
      await pressUntil(agent, KEY.enter, () => model.requests.length > before);
    },
    /** Waits for the first request to the model that has this text. */
    sent: (text: string) =>
      until(
        () => model.requests.find((request) => request.includes(text)),
        () => `the model to be sent "${text}". The screens:\n${terminals.map((each) => each.text).join("\n")}`,
      ),
  };
}
