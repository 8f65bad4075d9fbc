import { basename } from "node:path";
import { giveTimeToStart, type Launcher, type Seat, tryAgainSoon } from "./launcher.js";
import { run } from "./processes.js";

/** Zellij opens a pane on the tab that is in front, so this waits until the agent's pane has the focus. */
export function zellijPane({ tty, line, env }: Seat): Launcher | undefined {
  // Zellij's server is the parent of each pane's first process, and its command line names the session.
  const server = line.find((each) => each.tty !== tty);
  const [, program, socket] = /^(.*zellij) --server (.+?)(?: --debug)?$/.exec(server?.command ?? "") ?? [];
  if (!env.ZELLIJ_PANE_ID || !program || !socket) return undefined;
  const zellij = (...args: string[]) => run(program, ["--session", basename(socket), ...args], { env });

  return {
    place: "a Zellij pane",
    async open(command, title) {
      // An older Zellij cannot tell, and the pane's title has to do.
      const clients = await zellij("action", "list-clients").catch(() => undefined);
      if (clients && !clients.stdout.split(/\s+/).includes(`terminal_${env.ZELLIJ_PANE_ID}`)) return tryAgainSoon();
      const size = ["--x", "0", "--y", "0", "--width", "100%", "--height", "100%"];
      await zellij("run", "--floating", "--close-on-exit", "--name", title, ...size, "--", ...command);
      return giveTimeToStart();
    },
  };
}
