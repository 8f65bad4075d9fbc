// A tmux of our own around an agent, which shows nothing of itself. It gives any terminal a popup.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Refusal } from "../../core/refusal.js";
import { quote } from "../../gate/sandbox/quote.js";
import { run, runInForeground } from "./processes.js";

/** tmux sets these. The agent gets them back, so that it knows its editor and its own `tmux` commands miss our server. */
const RESTORED = ["TMUX", "TMUX_PANE", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLORTERM"];
const HAS_TRUE_COLOUR = /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? "");

const SETTINGS = `
set -g status off
set -g prefix None
set -g default-terminal xterm-256color
set -g escape-time 10
set -g focus-events on
set -g set-clipboard on
set -g set-titles on
set -g set-titles-string "#T"
set -g extended-keys always
set -gq extended-keys-format csi-u
set -gq allow-passthrough on
set -ga terminal-features "*:${HAS_TRUE_COLOUR ? "RGB:" : ""}extkeys:focus:hyperlinks"

# An agent that asks for the mouse gets it. Otherwise the wheel scrolls back, and typing returns to the agent.
set -g mouse on
set -g history-limit 50000
set -g mode-keys emacs
unbind -a -T copy-mode
bind -T copy-mode WheelUpPane send -X -N 3 scroll-up
bind -T copy-mode WheelDownPane send -X -N 3 scroll-down
bind -T copy-mode MouseDrag1Pane send -X begin-selection
bind -T copy-mode MouseDragEnd1Pane send -X copy-selection-and-cancel
bind -T copy-mode Any "send -X cancel; send"
unbind -n MouseDown3Pane
unbind -nq M-MouseDown3Pane

# No shell in here could resume a stopped agent, so Ctrl+Z stops the job that the person's shell started.
bind -n C-z "suspend-client; run -b 'kill -s TSTP -- -\\$(ps -o pgid= -p ${process.pid} | tr -dc 0-9)'"

set -g exit-unattached on
`;

export async function canRunPrivately(): Promise<boolean> {
  const version = await run("tmux", ["-V"]).catch(() => undefined);
  return version !== undefined && !/ ([0-2]\.|3\.[01](?!\d))/.test(version.stdout);
}

/** Returns the command's exit code, and what it left on the screen. */
export async function runPrivately(command: readonly string[]): Promise<{ exitCode: number; output: string }> {
  const [program = ""] = command;
  await run("/bin/sh", ["-c", 'command -v -- "$0"', program]).catch(() => {
    throw new Refusal(`Cannot start ${program}: no such file or directory.`);
  });
  const folder = mkdtempSync(join(tmpdir(), "plan-review-"));
  const [socket, settings, script] = [join(folder, "tmux"), join(folder, "tmux.conf"), join(folder, "start.sh")];
  const left = (name: string): string => (existsSync(name) ? readFileSync(name, "utf8").trimEnd() : "");
  try {
    writeFileSync(script, scriptFor(command, socket));
    writeFileSync(settings, SETTINGS);
    // tmux draws through its standard input. Its output would get only "[exited]".
    const session = ["tmux", "-u", "-S", socket, "-f", settings, "new-session", "/bin/sh", script];
    const clientCode = await runInForeground(session, ["inherit", "ignore", "inherit"]);
    const [status, screen] = [left(`${socket}.status`), left(`${socket}.screen`)];
    return { exitCode: status ? Number(status) : clientCode || 1, output: screen && `${screen}\x1b[0m\n` };
  } finally {
    await run("tmux", ["-S", socket, "kill-server"]).catch(() => {});
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * The arguments go in a script, because tmux limits their length and gives a final `;` a meaning. The script also saves
 * how the command ended, because tmux can miss that exit and never run its pane-died hook.
 */
function scriptFor(command: readonly string[], socket: string): string {
  const variables = RESTORED.map((name) => {
    const value = process.env[name];
    return value === undefined ? `unset ${name}` : `export ${name}=${quote(value)}`;
  });
  return `${variables.join("\n")}
export PLAN_REVIEW_TMUX=${quote(socket)}
trap : INT QUIT
(exec ${command.map(quote).join(" ")})
echo $? > "$PLAN_REVIEW_TMUX.status"
ask() { tmux -S "$PLAN_REVIEW_TMUX" "$@"; }
# Once tmux has read this mark, it has read all that the command printed.
while printf '\\033]7;ended\\033\\\\' && path=$(ask display -p '#{pane_path}') && [ "$path" != ended ]; do :; done
ask capture-pane -p -e -J -S - > "$PLAN_REVIEW_TMUX.screen"
`;
}
