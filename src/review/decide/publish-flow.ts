import {
  assess,
  defaultPath,
  freePathBeside,
  leftBehind,
  type PlanFiles,
  type PublishObstacle,
  type PublishStep,
  pathMeant,
  publish,
} from "../../core/publication.js";
import { messageOf, Refusal } from "../../core/refusal.js";
import type { Outcome } from "../kit/host.js";
import { type FlowContext, lines, STAY, stayLabel } from "./flow.js";

/** The result of one dialog: an outcome, or the dialog again for some path, perhaps with a warning. */
type Next = Outcome | { kind: "again"; path: string; warning?: string };

const VERBS = { create: "Save", update: "Save over the earlier revision", unchanged: "Keep the file as it is" };

/** Publishes the latest revision. Whatever goes wrong leads back to a dialog, and never to an exit. */
export async function publishFlow(
  context: FlowContext,
  { thenExit = false, path: wanted }: { thenExit?: boolean; path?: string } = {},
): Promise<Outcome> {
  const { session, host } = context;
  const { round, revision } = session.requirePlan();
  if (!host.files) throw new Refusal("Plans cannot be saved from here.");

  let next: Next = { kind: "again", path: wanted ?? round.path ?? defaultPath(host.files.folder, round, revision) };
  if (!round.path && !wanted) session.dispatch({ type: "path_chosen", path: next.path });
  while (next.kind === "again") {
    const { path, warning }: { path: string; warning?: string } = next;
    const found: PublishStep | PublishObstacle = await assess(session, host.files, path);
    next =
      "reason" in found
        ? await getAround(context, host.files, found, warning)
        : await offer(context, host.files, found, thenExit, warning);
  }
  return next;
}

async function offer(
  context: FlowContext,
  files: PlanFiles,
  step: PublishStep,
  thenExit: boolean,
  warning?: string,
): Promise<Next> {
  const { session, host, prompter } = context;
  const { path, revision } = step;
  const { round } = session.requirePlan();
  const movedOn = round.movedOn && host.hasModel === true && !session.handedOff;
  const choice = await prompter.choose({
    title: "Save the plan",
    text: lines(warning, `Revision ${revision.number} to ${path}`, !session.handedOff && leftBehind(round)),
    options: {
      stay: session.handedOff ? "Cancel" : stayLabel(host),
      write: VERBS[step.action] + (thenExit ? " and exit" : ""),
      preview: "Preview",
      finalize: movedOn && "Have the model bring it up to date, then save",
      elsewhere: "Choose another path",
    },
    startOn: "write",
  });

  switch (choice) {
    case "preview":
      await prompter.preview();
      return { kind: "again", path };
    case "elsewhere":
      return askPath(context, files, path);
    case "finalize":
      return { kind: "finalize-and-publish", step, thenExit };
    case "write":
      return attempt(path, async () => ({
        kind: thenExit ? "exit" : "closed",
        notice: await publish(session, files, step),
      }));
    default:
      return STAY;
  }
}

async function getAround(
  context: FlowContext,
  files: PlanFiles,
  obstacle: PublishObstacle,
  warning?: string,
): Promise<Next> {
  const { session, host, prompter } = context;
  const { action, path, reason, file } = obstacle;
  const free = await freePathBeside(files, path);
  if (action === "collision") return { kind: "again", path: free, warning: `${reason} Here is a new path.` };

  const theirs = file.kind === "file" ? file.text : undefined;
  const choice = await prompter.choose({
    title: "The saved file changed",
    text: lines(warning, `${reason} It will not be overwritten.`),
    options: {
      stay: session.handedOff ? "Cancel" : stayLabel(host),
      elsewhere: `Save to ${free}`,
      adopt: theirs !== undefined && !session.handedOff && "Take the file's text as a new revision",
    },
  });
  if (choice === "elsewhere") return { kind: "again", path: free };
  if (choice !== "adopt" || theirs === undefined || file.kind !== "file") return STAY;
  return attempt(path, async () => {
    const { number, digest } = session.revise(theirs, "person");
    session.dispatch({ type: "published", path, digest, fileDigest: file.fileDigest });
    return { kind: "closed", notice: `The text of ${path} is now revision ${number}.` };
  });
}

async function askPath({ session, prompter }: FlowContext, files: PlanFiles, current: string): Promise<Next> {
  const typed = (await prompter.askPath(current))?.trim() || current;
  return attempt(current, async () => ({ kind: "again", path: await pathMeant(session, files, typed) }));
}

async function attempt(path: string, action: () => Promise<Next>): Promise<Next> {
  try {
    return await action();
  } catch (error) {
    return { kind: "again", path, warning: messageOf(error) };
  }
}
