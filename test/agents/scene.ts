import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { CLI } from "../cli/command.js";
import { KEY, TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";
import { removeFolder } from "../support/workspace.js";
import { startModel } from "./model.js";
import { pressUntil, say } from "./person.js";
import { PROGRAMS } from "./programs.js";

/** Daemons and servers leave their terminal, but they keep the scratch home that they were started with. */
export const startedWith = (home: string) =>
  readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`HOME=${home}`);
    } catch {
      return false;
    }
  });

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

  onTestFinished(async () => {
    await until(() => {
      const pids = startedWith(home);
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
    await removeFolder(folder);
  });

  const terminals: TerminalProgram[] = [];
  const terminal = ([file, ...args]: string[]) => {
    const opened = new TerminalProgram(file, args, { cwd: project, env, cols: 110, rows: 40 });
    terminals.push(opened);
    return opened;
  };
  const tmux = ["tmux", "-S", join(folder, "tmux"), "-f", "/dev/null"];
  let starts = 0;
  /** Returns a test of whether the model has had a request from now on. */
  const isAsked = () => {
    const before = model.requests.length;
    return () => model.requests.length > before;
  };
  execFileSync(process.execPath, [CLI, "setup", name], { env });
  return {
    program,
    model,
    home,
    project,
    env,
    /** Starts the agent on its task, by default outside any multiplexer. */
    async start(wrap = (command: string[]) => command) {
      const hasBegun = isAsked();
      const agent = terminal(wrap(program.command));
      await program.begin?.(agent, ++starts === 1, hasBegun);
      return agent;
    },
    inTmux: (command: string[]) => [...tmux, "new", ...command],
    async waiter() {
      const waiter = terminal([process.execPath, CLI, "wait"]);
      await waiter.see("Waiting for a plan");
      return waiter;
    },
    /** Copilot follows its dialog with a second one. */
    async sayYes(agent: TerminalProgram) {
      await agent.see(program.dialog);
      await pressUntil(agent, KEY.enter, isAsked());
    },
    say: (agent: TerminalProgram, prompt: string) => say(agent, prompt, isAsked()),
    /** Waits for the first request to the model that has this text. */
    sent: (text: string) =>
      until(
        () => model.requests.find((request) => request.includes(text)),
        () => `the model to be sent "${text}". The screens:\n${terminals.map((each) => each.text).join("\n")}`,
      ),
  };
}
