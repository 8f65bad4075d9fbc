import { Refusal } from "../../core/refusal.js";
import { type Launcher, type Seat, tryAgainSoon } from "./launcher.js";
import { run } from "./processes.js";

/** A popup takes the keyboard, so it waits until a client shows the agent's window and has no other popup. */
export async function tmuxPopup({ tty, env }: Seat): Promise<Launcher | undefined> {
  const socket = env.TMUX?.replace(/,\d+,-?\d+$/, "");
  return (await popupOn(env.PLAN_REVIEW_TMUX, tty)) ?? popupOn(socket, tty);
}

async function popupOn(socket: string | undefined, tty: string): Promise<Launcher | undefined> {
  if (!socket) return undefined;
  const tmux = (...args: string[]) => run("tmux", ["-S", socket, ...args]);
  const list = async (what: string[], ...fields: string[]): Promise<string[][]> => {
    const { stdout } = await tmux(...what, "-F", fields.map((field) => `#{${field}}`).join(" "));
    return stdout.split("\n").map((line) => line.split(" "));
  };
  const findPane = async (): Promise<string[] | undefined> =>
    (await list(["list-panes", "-a"], "pane_tty", "pane_id", "window_id", "version")).find(([each]) => each === tty);
  if (!(await findPane().catch(() => undefined))) return undefined;

  // From 3.6, display-popup changes a popup that is open, and no format tells of one. This call fails before it changes
  // anything: on its size if it would make a popup, and on its border if it would change one.
  const hasPopup = (client: string): Promise<boolean> =>
    tmux("display-popup", "-c", client, "-h", "invalid", "-b", "invalid").then(
      () => true,
      ({ stderr }) => stderr.startsWith("popup-border-lines"),
    );

  return {
    place: "a tmux popup",
    async open(command) {
      const [, pane, window, version] = (await findPane()) ?? [];
      if (!pane) throw new Refusal("The agent's tmux pane has closed.");
      const all = await list(["list-clients"], "window_id", "client_control_mode", "client_activity", "client_name");
      const [, isControlMode, , client] =
        all.filter(([shown]) => shown === window).sort((a, b) => Number(b[2]) - Number(a[2]))[0] ?? [];
      if (isControlMode === "1") throw new Refusal("tmux has no popups in control mode.");
      if (!client || (await hasPopup(client))) return tryAgainSoon();
      // tmux 3.2 has popups, but none without a border.
      const look = ["-w", "100%", "-h", "100%", ...(version?.startsWith("3.2") ? [] : ["-B"])];
      await tmux("display-popup", "-E", ...look, "-c", client, "-t", pane, ...command);
      return tryAgainSoon();
    },
  };
}
