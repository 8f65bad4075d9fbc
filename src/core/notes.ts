import type { EventOf } from "./events.js";
import { latestOf, type Remark, type Round } from "./state.js";

/** What the model said about a revision, apart from the plan itself and its replies to comments. All is Markdown. */
export interface Note {
  /** Its latest words. */
  readonly text: string;
  /** The rest, oldest first: its words in earlier turns on this revision, and between tool calls. */
  readonly earlier: readonly string[];
  /** The revision that `text` is about. It is an earlier one when the person has edited the plan since. */
  readonly revision: number;
  /** Whether the model is still writing `text`. */
  readonly isStreaming: boolean;
}

/** A note lasts through the person's edits, and ends with the model's next revision. */
export function noteOn(round: Round, revision: number, streaming = ""): Note | undefined {
  const written = round.revisions.findLast(({ number, author }) => number <= revision && author === "model");
  const remarks = round.remarks.filter(
    (each) => !each.isOnWork && each.revision >= (written?.number ?? 1) && each.revision <= revision,
  );
  if (streaming) return { text: streaming, earlier: remarks.map(({ text }) => text), revision, isStreaming: true };

  const last = remarks.at(-1);
  if (!last) return undefined;
  const latest = remarks.filter((each) => each === last || (each.turn === last.turn && !each.isInterim));
  return {
    text: latest.map(({ text }) => text).join("\n\n"),
    earlier: remarks.filter((each) => !latest.includes(each)).map(({ text }) => text),
    revision: last.revision,
    isStreaming: false,
  };
}

/** What the model said while it built the plan, apart from its replies to comments. */
export function noteOnWork({ remarks }: Round): Note | undefined {
  const said = remarks.filter(({ isOnWork }) => isOnWork);
  const last = said.pop();
  return (
    last && { text: last.text, earlier: said.map(({ text }) => text), revision: last.revision, isStreaming: false }
  );
}

export function withRemark(round: Round, { text, role }: EventOf<"said">, isOnWork: boolean): Round {
  const revision = latestOf(round)?.number ?? 0;
  const last = round.remarks.at(-1);
  const add = (to: Round, kept: readonly Remark[] = to.remarks): Round => ({
    ...to,
    remarks: text ? [...kept, { text, revision, turn: to.turn, isInterim: role === "interim", isOnWork }] : kept,
  });

  const isSameTurn = last?.turn === round.turn;
  if (role === "replacement") return add(round, isSameTurn ? round.remarks.slice(0, -1) : round.remarks);
  if (last?.text === text && last.revision === revision && (isSameTurn || role === "standalone")) return round;
  return role === "standalone" ? withTurnEnded(add(withTurnEnded(round))) : add(round);
}

/** Attaches the remarks of the current turn to the revision that the turn produced. */
export function withTurnAbout(round: Round, revision: number): Round {
  return { ...round, remarks: round.remarks.map((each) => (each.turn === round.turn ? { ...each, revision } : each)) };
}

export function withTurnEnded(round: Round): Round {
  return round.remarks.at(-1)?.turn === round.turn ? { ...round, turn: round.turn + 1 } : round;
}
