import { giveTimeToStart, type Launcher, type Seat } from "./launcher.js";
import { run } from "./processes.js";

/** A pane that is split off the agent's own, and zoomed to cover it. */
export async function wezTermPane({ tty, env }: Seat): Promise<Launcher | undefined> {
  if (!env.WEZTERM_PANE) return undefined;
  const wezterm = async (...args: string[]): Promise<string> =>
    (await run("wezterm", ["cli", "--no-auto-start", ...args], { env })).stdout.trim();
  const panes: { pane_id: number; tty_name?: string }[] = await wezterm("list", "--format", "json")
    .then(JSON.parse)
    .catch(() => []);
  const pane = panes.find((each) => each.tty_name === tty);
  if (!pane) return undefined;

  return {
    place: "a WezTerm pane",
    async open(command) {
      const size = ["--bottom", "--percent", "90"];
      const opened = await wezterm("split-pane", "--pane-id", String(pane.pane_id), ...size, "--", ...command);
      // WezTerm has had this only since 20240127, and the pane is large enough without it.
      await wezterm("zoom-pane", "--zoom", "--pane-id", opened).catch(() => {});
      return giveTimeToStart();
    },
  };
}
