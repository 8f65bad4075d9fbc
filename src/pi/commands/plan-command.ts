import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import type { Runs } from "../host/runs.js";
import { tryRunCommand } from "../host/versions.js";
import type { BranchLoader } from "../mode/branch-loader.js";
import type { Start } from "./start.js";
import { COMMAND_DESCRIPTION, parseCommand, type VerbHandlers } from "./verbs.js";

/** Parses `/plan <input>`, and passes it to its handler. */
export class PlanCommand {
  constructor(
    private readonly host: PiHost,
    private readonly notices: Notices,
    private readonly runs: Runs,
    private readonly branches: BranchLoader,
    private readonly start: Start,
    private readonly verbs: VerbHandlers,
  ) {}

  run(input: string): Promise<void> {
    return this.notices.attempt(async () => {
      this.notices.unpin();
      const command = parseCommand(input);
      if (!this.host.ctx.hasUI) await this.runs.settled();
      this.branches.loadIfLockedOut();
      if (command.kind === "verb") await this.verbs[command.verb](command);
      else await (command.kind === "task" ? this.start.withTask(command.text) : this.start.bare());
    });
  }

  /** Runs `/plan` for a shortcut or a hook. It goes through Pi if it can, to get the context for opening a session. */
  async runThroughPi(input: string): Promise<void> {
    const { pi, ctx, commandContext } = this.host;
    const name =
      !commandContext && pi.getCommands().find(({ description }) => description === COMMAND_DESCRIPTION)?.name;
    if (!name || !tryRunCommand(pi, ctx, `/${name} ${input}`)) await this.run(input);
  }
}
