import { assess, pathMeant, publish } from "../../core/publication.js";
import { Refusal } from "../../core/refusal.js";
import { visible } from "../../text/visible.js";
import type { Parts } from "../parts.js";
import { planFiles } from "../publishing.js";
import { review } from "../review/outcomes.js";

/** A path as people type it: perhaps in quotes, or behind the @ of Pi's file completion. */
function pathIn(argument: string): string {
  return argument.replace(/^@/, "").replace(/^(["'])(.*)\1$/s, "$2");
}

/** Naming a path is its own approval, but never for replacing a file that we did not write. */
export async function save(parts: Parts, argument: string): Promise<void> {
  const { planner } = parts;
  planner.session.requirePlan();
  if (!argument) {
    planner.requireActive();
    return review(parts, { screen: "publish" });
  }

  const files = planFiles(planner);
  const found = await assess(planner.session, files, await pathMeant(planner.session, files, pathIn(argument)));
  if (!("reason" in found)) return planner.tell(await publish(planner.session, files, found));
  if (planner.ctx.hasUI && planner.session.phase !== "off")
    return review(parts, { screen: "publish", path: found.path });
  throw new Refusal(`${found.reason} It was not overwritten: choose another path.`);
}

export async function open(parts: Parts, argument: string): Promise<void> {
  const { planner, runs, lifecycle } = parts;
  const { session } = planner;
  const files = planFiles(planner);
  const chosen = argument ? pathIn(argument) : await pick(parts);
  if (chosen === undefined) return;

  const path = files.normalize(chosen);
  const { text, fileDigest } = await files.read(path);
  session.checkPlan(text);
  if (session.phase !== "off" && session.latest && planner.ctx.hasUI) {
    const replace = "Start a new round from the file";
    if ((await planner.ctx.ui.select("A round is under way.", ["Stay with this plan", replace])) !== replace) return;
  }
  await runs.settled();
  await lifecycle.enter({ isNewRound: true });
  const { digest } = session.revise(text, "person");
  session.dispatch({ type: "published", path, digest, fileDigest });
  await runs.send(
    `I opened the plan in ${JSON.stringify(path)} as revision 1. Check it against the code as it is today. If it still holds, say so briefly; if not, send a revised plan.`,
  );
}

async function pick({ planner }: Parts): Promise<string | undefined> {
  const files = planFiles(planner);
  const paths = await files.list();
  if (paths.length === 0)
    throw new Refusal(`There are no plans in ${files.folder}. /plan --open <file> opens any file.`);
  if (!planner.ctx.hasUI)
    throw new Refusal(`Without a UI, name the file with /plan --open <file>:\n${paths.join("\n")}`);
  const labels = paths.map(visible);
  return paths[labels.indexOf((await planner.ctx.ui.select("Open a published plan", labels)) ?? "")];
}
