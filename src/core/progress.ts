import * as v from "valibot";
import { Refusal } from "./refusal.js";
import type { ScopeStep } from "./scope.js";
import {
  type Progress,
  progress,
  type Run,
  type StepProgress,
  snapshotId,
  type Undo,
  type WorkEvent,
} from "./work-events.js";

export type ProgressEvent = Exclude<
  WorkEvent,
  { type: "amended" | "closed" | "released" | "repair_asked" | "turn_ended" }
>;

/** Only the progress of something that has more fields, such as an implementation. */
export function progressOf(holder: Partial<Progress> = {}): Progress {
  return v.parse(progress, { steps: [], touched: [], ...holder });
}

/** What is left once the checkpoints are gone: the state of the steps. */
export function withoutCheckpoints({ steps }: Progress): Progress {
  const kept = steps.map(({ spans: _, ...step }) => ({ ...step, isBeforeBase: isFinished(step) }));
  return { ...progressOf({ steps: kept }), base: undefined, last: undefined };
}

/** The first checkpoint of every piece of work that these stored records name. */
export function seriesIn(records: readonly unknown[]): string[] {
  const first = v.union([
    v.object({ type: v.literal("snapshot_started"), id: snapshotId }),
    v.object({ type: v.literal("checkpointed"), by: v.literal("approval"), id: v.string() }),
    v.object({ work: v.object({ base: v.optional(v.string()), snapshot: v.optional(snapshotId) }) }),
  ]);
  const ids = records.flatMap((record) => {
    if (!v.is(first, record)) return [];
    return "id" in record ? record.id : (record.work.base ?? record.work.snapshot ?? []);
  });
  return [...new Set(ids)];
}

export function isFinished({ status }: Pick<StepProgress, "status">): boolean {
  return status === "done" || status === "skipped";
}

/** The steps of a plan that is being approved. After an amendment, one that reads the same keeps its state. */
export function carriedSteps(
  steps: readonly Pick<ScopeStep, "number" | "label" | "title" | "wording" | "isTicked">[],
  earlier: Progress | undefined,
): StepProgress[] {
  const unclaimed = [...(earlier?.steps ?? [])];
  return steps.map(({ number, label, title, wording, isTicked }) => {
    const index = unclaimed.findIndex((step) => step.title === title);
    const [known] = index === -1 ? [] : unclaimed.splice(index, 1);
    // A step that now asks for something else is open again, but what changed during it is still its own.
    const isReworded = known?.wording !== undefined && known.wording !== wording;
    const kept = isReworded ? { files: known.files, spans: known.spans } : known;
    const step: StepProgress = { files: [], ...kept, number, label, title, wording };
    return isTicked && !step.status ? { ...step, status: "done", isTicked, isBeforeBase: true } : step;
  });
}

/** The fields that an event changes, or nothing. */
export function progressAfter(before: Progress, event: ProgressEvent): Partial<Progress> | undefined {
  switch (event.type) {
    case "snapshot_started":
      return { base: event.id };
    case "checkpointed":
      return withCheckpoint(before, event);
    case "progressed": {
      const index = before.steps.findIndex(({ number }) => number === event.step);
      const step = before.steps[index];
      if (!step) throw new Refusal(`The plan has no step ${event.step}.`);
      const reported = { ...step, status: event.status, note: event.note, isTicked: undefined };
      return { steps: before.steps.with(index, reported), asked: [] };
    }
    case "doubted":
      return {
        steps: before.steps.map((step) => (step.number === event.step ? { ...step, doubts: event.paths } : step)),
      };
    case "touched":
      return withTouched(before, event.path);
    case "flagged":
      return { flagged: [...before.flagged, ...event.departures], asked: [...before.asked, ...event.departures] };
    case "explained":
      return { reasons: [...without(before.reasons, event.path), { path: event.path, text: event.text }] };
    case "departure_accepted":
      return { accepted: toggled(before.accepted, event.path, event.isAccepted) };
    case "ticked":
      return { ticked: toggled(before.ticked, event.text, event.isTicked) };
    case "verified":
      return withRun(before, event.run);
    case "viewed": {
      const { path, version } = event;
      return { viewed: [...without(before.viewed, path), ...(version === undefined ? [] : [{ path, version }])] };
    }
    case "looked": {
      const { checkpoint, seen = [] } = event;
      if (before.looks[0] === checkpoint && seen.length === 0) return undefined;
      return { looks: [...new Set([checkpoint, ...before.looks])].slice(0, 2), seen: [...before.seen, ...seen] };
    }
    case "undone":
      return { undos: [...before.undos, event.undo], news: [...before.news, newsOf(event.undo)] };
    case "redone":
      return withRedo(before);
    case "news_told":
      return before.news.length > 0 ? { news: [] } : undefined;
  }
}

/** The person's tick is about one result, so it outlasts only a run that gives the same again. */
function withRun({ runs, ticked }: Progress, run: Run): Partial<Progress> {
  const last = runs.find(({ command }) => command === run.command);
  const isSame = last?.exitCode === run.exitCode && last?.output === run.output;
  return {
    runs: [...runs.filter((each) => each !== last), run],
    ticked: isSame ? ticked : toggled(ticked, run.command, false),
  };
}

/** What changed since the last checkpoint belongs to the steps that are under way. */
function withCheckpoint(
  before: Progress,
  { id, by, step: ending }: Extract<WorkEvent, { type: "checkpointed" }>,
): Partial<Progress> | undefined {
  const { base, last = base, steps, verifying } = before;
  if (last === undefined) return { base: id, last: id };
  if (last === id) return undefined;
  const span = { from: last, to: id };
  if (by === "verification") return { last: id, verifying: [...verifying, span] };
  // Version 2 of the records had no checkpoint after the first, so the finished steps' changes are in this span too.
  if (by || (before.last === undefined && steps.some(isFinished))) return { last: id };

  const isGuessed = !steps.some(({ status }) => status === "started");
  const extended = steps.map((step): StepProgress => {
    if (isGuessed ? step.number !== ending : step.status !== "started") return step;
    const { spans = [] } = step;
    if (isGuessed) return { ...step, spans: [...spans, { ...span, isGuessed }] };
    const previous = spans.at(-1);
    const goesOn = previous?.to === last && !previous.isGuessed;
    return { ...step, spans: goesOn ? spans.with(-1, { ...previous, to: id }) : [...spans, span] };
  });
  return { last: id, steps: extended };
}

function withTouched({ steps, touched }: Progress, path: string): Partial<Progress> | undefined {
  const gains = ({ status, files }: StepProgress): boolean => status === "started" && !files.includes(path);
  if (touched.includes(path) && !steps.some(gains)) return undefined;
  return {
    touched: toggled(touched, path, true),
    steps: steps.map((step) => (gains(step) ? { ...step, files: [...step.files, path] } : step)),
  };
}

/** A model that never heard of the undoing need not hear of its reversal. */
function withRedo({ undos, news }: Progress): Partial<Progress> {
  const undo = undos.at(-1);
  if (!undo) throw new Refusal("Nothing has been undone.");
  const isUntold = news.at(-1) === newsOf(undo);
  return { undos: undos.slice(0, -1), news: isUntold ? news.slice(0, -1) : [...news, `I brought back ${undo.what}.`] };
}

function newsOf({ what }: Undo): string {
  return `I undid ${what}.`;
}

function without<Entry extends { path: string }>(entries: readonly Entry[], path: string): Entry[] {
  return entries.filter((entry) => entry.path !== path);
}

function toggled(list: string[], item: string, isIn: boolean): string[] {
  if (list.includes(item) === isIn) return list;
  return isIn ? [...list, item] : list.filter((each) => each !== item);
}
