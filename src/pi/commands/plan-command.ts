import { visible } from "../../text/visible.js";
import type { Basics } from "../host/basics.js";
import { tryRunCommand } from "../host/versions.js";
import type { BranchLoader } from "../mode/branch-loader.js";
import type { QuestionsAside } from "../review/questions-aside.js";
import { situationOf } from "./offered-verbs.js";
import type { Start } from "./start.js";
import { COMMAND_DESCRIPTION, parseCommand, type UnclearCommand, type VerbHandlers } from "./verbs.js";

const PLAIN = { argument: "", isFlag: false };

interface Deps extends Basics<"host" | "session" | "settings" | "notices" | "runs"> {
  readonly questions: QuestionsAside;
  readonly branches: BranchLoader;
  readonly start: Start;
  readonly verbs: VerbHandlers;
}

/** Parses `/plan <input>`, and passes it to its handler. */
export class PlanCommand {
  constructor(private readonly deps: Deps) {}

  run(input: string): Promise<void> {
    const { host, session, notices, runs, branches, start, verbs } = this.deps;
    return notices.attempt(async () => {
      notices.unpin();
      if (!host.ctx.hasUI) await runs.settled();
      branches.loadIfLockedOut();
      const command = parseCommand(input, situationOf(session));
      if (command.kind === "bare") await this.openCurrent();
      else if (command.kind === "task") await start.withTask(command.text);
      else if (command.kind === "verb") await verbs[command.verb](command);
      else await this.askWhich(command);
    });
  }

  private openCurrent(): unknown {
    const { host, session, settings, questions, start, verbs } = this.deps;
    if (questions.isWaiting) return questions.bringBack();
    if (session.isPlanning) return session.latest && !session.handedOff ? verbs.review(PLAIN) : verbs.status(PLAIN);
    // In `pi -p "/plan" "task"` it must shut the gate, or the task would run with writes allowed.
    if (session.work && settings.values.progress && host.ctx.hasUI) return verbs.check(PLAIN);
    return start.withoutTask();
  }

  /** Without a UI the line is a task, which changes no file. */
  private async askWhich({ verb, argument, text }: UnclearCommand): Promise<unknown> {
    const { host, session, start, verbs } = this.deps;
    const asVerb = visible(verb === "save" ? `Save the plan as ${argument}` : `Open the plan in ${argument}`);
    const asTask = visible(`${session.isPlanning ? "Tell the model" : "Plan the task"}: ${text}`);
    const answer = host.ctx.hasUI ? await host.ctx.ui.select("Which do you mean?", [asVerb, asTask]) : asTask;
    if (answer === asVerb) return verbs[verb]({ argument, isFlag: false });
    return answer === asTask && start.withTask(text);
  }

  /** Runs `/plan` for a shortcut or a hook. It goes through Pi if it can, to get the context for opening a session. */
  async runThroughPi(input: string): Promise<void> {
    const { pi, ctx, commandContext } = this.deps.host;
    const name =
      !commandContext && pi.getCommands().find(({ description }) => description === COMMAND_DESCRIPTION)?.name;
    if (!name || !tryRunCommand(pi, ctx, `/${name} ${input}`)) await this.run(input);
  }
}
