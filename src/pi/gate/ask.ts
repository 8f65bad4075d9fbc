import { addToSetting } from "../../io/settings.js";
import { visible } from "../../text/visible.js";
import type { Planner } from "../planner.js";

export interface Request {
  /** What an answer for the round is remembered under: a tool's name, or a whole command. */
  readonly key: string;
  readonly shown: string;
  readonly claimsReadOnly?: boolean;
  /** The entry in the settings that would allow it for good. */
  readonly always?: readonly ["allowTools" | "allowCommands", string];
}

const LONGEST_SHOWN = 2000;
const [NO, ONCE, ROUND] = ["No", "Allow once", "Allow for this round"];

/** Asks the person whether a call may run. Gives the reason when it may not. */
export async function askToRun(
  planner: Planner,
  why: string,
  request: Request,
  makeWay: () => Promise<void>,
): Promise<string | undefined> {
  const { ctx, session } = planner;
  const { key, shown, always } = request;
  if (session.round?.allowed.includes(key) || (always && planner.settings[always[0]].includes(always[1])))
    return undefined;
  if (!ctx.hasUI) return `${why}, and there is nobody to ask`;

  const cut = shown.length > LONGEST_SHOWN ? `… (${shown.length - LONGEST_SHOWN} more characters)` : "";
  const hint = request.claimsReadOnly ? " It calls itself read-only, which nothing has checked." : "";
  const title = visible(
    `Plan mode: ${why}.${hint} It would run unprotected.\n\n${shown.slice(0, LONGEST_SHOWN)}${cut}`,
  );
  const forGood =
    always && visible(`Always allow ${always[0] === "allowTools" ? "" : "commands that start with "}${always[1]}`);
  await makeWay();
  const answer = await ctx.ui.select(title, [NO, ONCE, ROUND, ...(forGood ? [forGood] : [])], { signal: ctx.signal });

  if (answer === ROUND) await planner.attempt(() => session.dispatch({ type: "allowed", call: key }));
  else if (always && answer === forGood) {
    await planner.attempt(() => addToSetting(planner.settingsFile.path, ...always));
    planner.reloadSettings();
  } else if (answer !== ONCE) return `${why}, and the user did not allow it`;
  return undefined;
}
