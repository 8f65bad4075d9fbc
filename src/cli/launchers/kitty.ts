import { giveTimeToStart, type Launcher, type Seat, tryAgainSoon } from "./launcher.js";
import { run } from "./processes.js";

/** An entry of `kitty @ ls`: a window of the desktop, one of its tabs, or one of a tab's windows. */
interface Entry {
  readonly is_active?: boolean;
  /** What kitty 0.26 calls `is_active`. */
  readonly is_active_tab?: boolean;
  readonly is_active_window?: boolean;
  readonly tabs?: readonly Entry[];
  readonly windows?: readonly Entry[];
  readonly pid?: number;
}

const isActive = (entry: Entry): boolean => Boolean(entry.is_active ?? entry.is_active_tab ?? entry.is_active_window);

/** kitty puts an overlay on its active window, so this waits until that is the agent's. */
export async function kittyOverlay({ tty, line, env }: Seat): Promise<Launcher | undefined> {
  const socket = env.KITTY_LISTEN_ON;
  if (!socket) return undefined;
  const kitty = (...args: string[]) => run("kitty", ["@", "--to", socket, ...args], { env, maxBuffer: Infinity });
  const hasAgentAmong = async (counts: (entry: Entry) => boolean): Promise<boolean> => {
    const desktop: Entry[] = JSON.parse((await kitty("ls")).stdout);
    const tabs = desktop.filter(counts).flatMap(({ tabs = [] }) => tabs);
    const windows = tabs.filter(counts).flatMap(({ windows = [] }) => windows);
    return windows.filter(counts).some(({ pid }) => line.some((each) => each.pid === pid && each.tty === tty));
  };
  if (!(await hasAgentAmong(() => true).catch(() => false))) return undefined;

  return {
    place: "a kitty overlay",
    async open(command, title) {
      if (!(await hasAgentAmong(isActive))) return tryAgainSoon();
      await kitty("launch", "--type=overlay", "--title", title, "--", ...command);
      return giveTimeToStart();
    },
  };
}
