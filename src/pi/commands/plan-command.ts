import type { Basics } from "../host/basics.js";
import { tryRunCommand } from "../host/versions.js";
import type { BranchLoader } from "../mode/branch-loader.js";
import type { Start } from "./start.js";
import { COMMAND_DESCRIPTION, parseCommand, type VerbHandlers } from "./verbs.js";

interface Deps extends Basics<"host" | "notices" | "runs"> {
  readonly branches: BranchLoader;
  readonly start: Start;
  readonly verbs: VerbHandlers;
}

/** Parses `/plan <input>`, and passes it to its handler. */
export class PlanCommand {
  constructor(private readonly deps: Deps) {}

  run(input: string): Promise<void> {
    return this.deps.notices.attempt(async () => {
      this.deps.notices.unpin();
      const command = parseCommand(input);
      if (!this.deps.host.ctx.hasUI) await this.deps.runs.settled();
      this.deps.branches.loadIfLockedOut();
      if (command.kind === "verb") await this.deps.verbs[command.verb](command);
      else await (command.kind === "task" ? this.deps.start.withTask(command.text) : this.deps.start.bare());
    });
  }

  /** Runs `/plan` for a shortcut or a hook. It goes through Pi if it can, to get the context for opening a session. */
  async runThroughPi(input: string): Promise<void> {
    const { pi, ctx, commandContext } = this.deps.host;
    const name =
      !commandContext && pi.getCommands().find(({ description }) => description === COMMAND_DESCRIPTION)?.name;
    if (!name || !tryRunCommand(pi, ctx, `/${name} ${input}`)) await this.run(input);
  }
}
