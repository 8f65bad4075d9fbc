import type { PlanSession } from "../../core/session.js";
import type { Outcome, ReviewHost } from "../kit/host.js";
import type { Menu } from "../kit/menu.js";

/** How a flow talks to the person: with screens in a terminal, with `select` dialogs over RPC. */
export interface Prompter {
  /** Gives undefined when the person backs out. */
  choose<Option extends string>(menu: Menu<Option>): Promise<Option | undefined>;
  askPath(suggestion: string): Promise<string | undefined>;
  /** `keep` gets the note, perhaps several times while it is typed. */
  askNote(text: string, keep: (text: string) => void): void | Promise<void>;
  /** Shows headings, each with the lines under it. */
  showList(title: string, sections: readonly (readonly [string, readonly string[]])[]): void;
  preview(): Promise<void>;
}

export interface FlowContext {
  readonly session: PlanSession;
  readonly host: ReviewHost;
  readonly prompter: Prompter;
}

/** A conversation of several dialogs, written once for every front end. */
export type Flow = (context: FlowContext) => Promise<Outcome>;

export const STAY: Outcome = { kind: "closed" };

export function stayLabel({ hasModel }: ReviewHost): string {
  return hasModel ? "Continue planning" : "Back to the review";
}

export function lines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}
