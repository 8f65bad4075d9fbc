import type { HandoffTarget } from "../../core/events.js";
import { Refusal } from "../../core/refusal.js";
import type { Opening } from "../../review/host.js";
import type { Parts } from "../parts.js";
import { carryOut, review } from "../review/outcomes.js";
import { open, save } from "./files.js";
import { settingsText, statusText } from "./status.js";
import { toolChoices } from "./tool-choices.js";
import { helpText, type PlanCommand, parseCommand, type Verb } from "./verbs.js";

/** Carries out `/plan <input>`. */
export async function runCommand(parts: Parts, input: string): Promise<void> {
  const { planner, lifecycle, runs } = parts;
  planner.notices.unpin();
  const command = parseCommand(input);
  if (!planner.ctx.hasUI) await runs.settled();
  lifecycle.wake();
  if (command.kind === "verb") return void (await verbs(parts, command)[command.verb]());

  const { session } = planner;
  const wasOff = session.phase === "off";
  if (wasOff) {
    if (runs.isRunning) planner.tell("Plan Mode starts when this run ends. Esc ends it now.");
    await runs.settled();
    if (session.phase === "off") await lifecycle.enter({ isNewRound: command.kind === "task" });
  }
  if (command.kind === "task") return runs.send(command.text);
  if (!wasOff) return session.latest ? review(parts, { screen: "review" }) : planner.tell(await statusText(parts));
  const next = session.latest ? `Revision ${session.latest.number} is back: /plan opens it.` : "Describe the task.";
  planner.tell(`Plan Mode is on: nothing changes until you approve a plan. ${next}`);
}

function verbs(
  parts: Parts,
  { argument, isFlag }: Extract<PlanCommand, { kind: "verb" }>,
): Record<Verb, () => unknown> {
  const { planner, runs } = parts;
  const { session } = planner;
  const read = (opening: Opening): Promise<void> => {
    session.requirePlan();
    return review(parts, opening);
  };
  const decide = (opening: Opening): Promise<void> => {
    planner.requireActive();
    return read(opening);
  };
  const approve = (target: HandoffTarget): Promise<void> => decide({ screen: "approval", target });

  return {
    review: () => decide({ screen: "review" }),
    preview: () => read({ screen: "preview" }),
    show: () => read({ screen: "preview" }),
    diff: () => read({ screen: "diff", ...revisionNumbers(argument) }),
    async continue() {
      planner.requireActive();
      session.dispatch({ type: "continued" });
      await parts.handoff.standDown();
      if (argument) await runs.send(argument);
      else planner.tell("Back to planning.");
    },
    finalize() {
      planner.requireActive();
      return carryOut(parts, { kind: "finalize" });
    },
    implement: () => approve("current"),
    "execute-fresh": () => approve("fresh"),
    retry() {
      const { stage } = session.state;
      if (stage.phase !== "handoff_pending") throw new Refusal("No handoff is pending.");
      return approve(stage.approval.target);
    },
    async "cancel-handoff"() {
      planner.requireActive();
      session.dispatch({ type: "handoff_cancelled" });
      await parts.handoff.standDown();
      planner.tell("The handoff is cancelled, and the plan is ready again.");
    },
    save: () => save(parts, argument),
    open: () => open(parts, argument),
    status: async () => planner.tell(await statusText(parts)),
    exit: () =>
      isFlag || session.phase === "off" ? carryOut(parts, { kind: "exit" }) : review(parts, { screen: "exit" }),
    tools: () => review(parts, { screen: "tools", tools: toolChoices(planner) }),
    settings() {
      if (!session.isGateShut) planner.reloadSettings();
      planner.tell(settingsText(planner));
    },
    help: () => planner.tell(helpText()),
  };
}

function revisionNumbers(argument: string): { from?: number; to?: number } {
  if (!/^(\d+(\s+\d+)?)?$/.test(argument))
    throw new Refusal("/plan --diff takes revision numbers, as in /plan --diff 1 3.");
  const [from, to] = argument.match(/\d+/g)?.map(Number) ?? [];
  return { from, to };
}
