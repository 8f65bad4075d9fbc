import type { Outcome } from "../kit/host.js";
import { type FlowContext, STAY, stayLabel } from "./flow.js";
import { publishFlow } from "./publish-flow.js";

export async function exitFlow(context: FlowContext, { startOnContinue = false } = {}): Promise<Outcome> {
  const { session, host, prompter } = context;
  for (;;) {
    const { latest, implementation } = session;
    const inPi =
      implementation && !implementation.isClosed
        ? "The plan that you approved before stays in force."
        : "Nothing is implemented, and /plan brings this plan back.";
    const kept = host.hasModel ? inPi : "Unsent work is kept for next time.";
    const path = session.round?.path;
    const isSaved = path !== undefined && (await holdsThePlan(context, path));
    const choice = await prompter.choose({
      title: host.hasModel ? "Leave Plan Mode?" : "Leave the review?",
      text: latest
        ? `Revision ${latest.number} is ${isSaved ? `saved in ${path}, but ` : ""}not approved. ${kept}`
        : "There is no plan yet. Nothing is implemented.",
      options: {
        exit: isSaved ? "Exit" : "Exit without saving",
        publish: latest !== undefined && host.files !== undefined && !isSaved && "Save and exit",
        finalize: latest === undefined && "Have the model finish the plan first",
        preview: latest !== undefined && "Preview",
        stay: stayLabel(host),
      },
      startOn: startOnContinue ? "stay" : "exit",
    });
    if (choice === "exit" || choice === "finalize") return { kind: choice };
    if (choice === "publish") return publishFlow(context, { thenExit: true });
    if (choice !== "preview") return STAY;
    await prompter.preview();
  }
}

/** A file that cannot be read must not stand in the way of leaving. */
async function holdsThePlan({ session, host }: FlowContext, path: string): Promise<boolean> {
  const file = await host.files?.inspect(path).catch(() => undefined);
  return file?.kind === "file" && file.text === session.latest?.text;
}

/** Stands in for approval where the approval could not be recorded. */
export async function memoryOnlyFlow(context: FlowContext): Promise<Outcome> {
  const choice = await context.prompter.choose({
    title: "This session is in memory only",
    text: "An approval has to be on disk before anything is implemented. You can save the plan, leave Plan Mode, and ask for it yourself.",
    options: { stay: stayLabel(context.host), publish: "Save and exit" },
  });
  return choice === "publish" ? publishFlow(context, { thenExit: true }) : STAY;
}
