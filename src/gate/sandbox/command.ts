import { type Bubblewrap, bubblewrapLauncher } from "./bubblewrap.js";
import { quote } from "./quote.js";
import { type SandboxExec, sandboxExecLauncher } from "./sandbox-exec.js";
import { PRINT_SHELL_STATE, RESTORE_SHELL_STATE } from "./shell-state.js";

/** A sandbox that passed its self-test. With `overlay`, writes in the workspace succeed and then vanish. */
export type Sandbox = Bubblewrap | SandboxExec;

export interface SandboxOptions {
  readonly network: boolean;
  /** A folder that keeps the temp files from one command to the next. Without one, they end with the command. */
  readonly scratch?: string;
}

/** Without a network, package tools would retry for a minute or more before they fail. */
const NO_RETRIES = [
  "npm_config_fetch_retries",
  "pnpm_config_fetch_retries",
  "YARN_HTTP_RETRY",
  "PIP_RETRIES",
  "UV_HTTP_RETRIES",
  "CARGO_NET_RETRY",
  "BUNDLE_RETRY",
  "CONDA_REMOTE_MAX_RETRIES",
].map((name) => `${name}=0`);

/**
 * The text to hand Pi's shell in place of `command`. It starts the same shell program (`$0`) inside the sandbox, as the
 * user's command prefix left it. To the outer shell, `command` is only ever quoted data.
 */
export function sandboxedCommand(sandbox: Sandbox, command: string, { network, scratch }: SandboxOptions): string {
  const launcher =
    sandbox.kind === "bubblewrap"
      ? bubblewrapLauncher(sandbox, network, scratch)
      : sandboxExecLauncher(sandbox, network, scratch);
  const setUp = network ? RESTORE_SHELL_STATE : `${RESTORE_SHELL_STATE}; \\export ${NO_RETRIES.join(" ")}`;
  // The command gets a line of its own, because an alias only applies from the line after its definition.
  const script = quote(`${setUp}\n${command}`);
  return `${PRINT_SHELL_STATE} | (\n${launcher} "$0" -c ${script}\n)`;
}
