import type { Objection } from "../../gate/briefing.js";
import { addToSetting } from "../../io/settings.js";
import { visible } from "../../text/visible.js";
import type { Basics } from "../host/basics.js";

export interface PermissionRequest {
  /** What an answer for the round is remembered under: a tool's name, or a whole command. */
  readonly key: string;
  readonly shown: string;
  /** What a yes would mean, as a sentence or two. */
  readonly warning: string;
  /** The entry in the settings that would allow it for good. */
  readonly always?: readonly ["allowTools" | "allowCommands", string];
}

const LONGEST_SHOWN = 2000;
const [NO, ONCE, ROUND] = ["No", "Allow once", "Allow for this plan"];

interface Deps extends Basics<"host" | "session" | "settings" | "notices"> {
  /** Waits until the person has stopped typing, and closes any screen that would hide the question. */
  readonly makeWay: () => Promise<void>;
}

/** Asks the person whether a call may run, one question at a time. */
export class PermissionPrompt {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly deps: Deps) {}

  /** Returns why the call may not run, or `undefined` if the person allows it. */
  ask(why: string, request: PermissionRequest): Promise<Objection | undefined> {
    const answer = this.queue.then(() => this.askNow(why, request));
    this.queue = answer.catch(() => {});
    return answer;
  }

  private async askNow(why: string, request: PermissionRequest): Promise<Objection | undefined> {
    const { session, settings, notices } = this.deps;
    const { ctx } = this.deps.host;
    const { key, shown, warning, always } = request;
    if (session.round?.allowed.includes(key) || (always && settings.values[always[0]].includes(always[1])))
      return undefined;
    if (!ctx.hasUI) return { why: `${why}, and there is nobody to ask` };

    const cut = shown.length > LONGEST_SHOWN ? `… (${shown.length - LONGEST_SHOWN} more characters)` : "";
    const title = visible(`Plan mode: ${why}. ${warning}\n\n${shown.slice(0, LONGEST_SHOWN)}${cut}`);
    const forGood =
      always && visible(`Always allow ${always[0] === "allowTools" ? "" : "commands that start with "}${always[1]}`);
    await this.deps.makeWay();
    const answer = await ctx.ui.select(title, [NO, ONCE, ROUND, ...(forGood ? [forGood] : [])], { signal: ctx.signal });

    if (answer === ROUND) await notices.attempt(() => session.dispatch({ type: "allowed", call: key }));
    else if (always && answer === forGood) {
      await notices.attempt(() => addToSetting(settings.path, ...always));
      settings.reload();
    } else if (answer !== ONCE) return { why: `${why}, and the user did not allow it` };
    return undefined;
  }
}
