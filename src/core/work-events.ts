import * as v from "valibot";

const text = v.string();
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const names = v.array(text);

/** Version 2 named a snapshot's folder, which is later deleted, so this must never be a path. */
export const snapshotId = v.pipe(text, v.uuid());

/** The time between two checkpoints. */
const span = v.object({ from: text, to: text });

export const STEP_STATUSES = ["started", "done", "skipped", "blocked"] as const;
const stepStatus = v.picklist(STEP_STATUSES);

const stepProgress = v.object({
  number: count,
  label: v.optional(text),
  title: text,
  wording: v.optional(text),
  status: v.optional(stepStatus),
  note: v.optional(text),
  /** It counts as done because the plan's own file says so. */
  isTicked: v.optional(v.boolean()),
  /** It was finished before the first checkpoint, so its files need not change. */
  isBeforeBase: v.optional(v.boolean()),
  /** The promised files that were unchanged at the last measurement, although it is said to be done. */
  doubts: v.optional(names),
  /** The files of the edit and write calls while it was `started`. They stand in where there is no checkpoint. */
  files: names,
  /** When it was worked on. `isGuessed` if the model reported only its end. */
  spans: v.optional(v.array(v.object({ ...span.entries, isGuessed: v.optional(v.literal(true)) }))),
});

/** One run of a verification command. Without `exitCode` it was ended at the time limit. */
const run = v.object({
  command: text,
  exitCode: v.optional(v.number()),
  output: text,
  by: v.picklist(["review", "model"]),
  /** The workspace just after it. */
  checkpoint: v.optional(text),
});

/** A change that the person took back. `id` lets the checkpoints bring it back, and `what` names it to the model. */
const undo = v.object({ id: text, path: text, what: text });

/** What has happened since the first approval. It outlasts an amendment, a further part and a change of session. */
export const progress = v.object({
  steps: v.array(stepProgress),
  /** The files of all edit and write calls. */
  touched: names,
  /** The checkpoint of the first approval, and the newest one. */
  base: v.optional(text),
  last: v.optional(text),
  /** The latest run of each command. */
  runs: v.optional(v.array(run), []),
  /** When a verification command changed files. */
  verifying: v.optional(v.array(span), []),
  /** The departures that the model was told of. */
  flagged: v.optional(names, []),
  /** Those that it was told of since its last report. */
  asked: v.optional(names, []),
  /** Its reasons for them. */
  reasons: v.optional(v.array(v.object({ path: text, text })), []),
  /** The paths of the departures that the person accepts, and the manual checks and unclear commands that they ticked. */
  accepted: v.optional(names, []),
  ticked: v.optional(names, []),
  /** The files that the person has viewed, with the contents that they had then. */
  viewed: v.optional(v.array(v.object({ path: text, version: text })), []),
  /** The checkpoints of the person's last two looks at the diff, newest first. */
  looks: v.optional(names, []),
  /** Each state of a file that was on screen during any look. */
  seen: v.optional(names, []),
  /** Oldest first. */
  undos: v.optional(v.array(undo), []),
  /** What the model has yet to be told about undone changes. */
  news: v.optional(names, []),
});

/** The events that apply only to an approved plan. */
export const workEvents = [
  v.object({ type: v.literal("snapshot_started"), id: snapshotId }),
  v.object({
    type: v.literal("checkpointed"),
    id: text,
    /** Who made the changes since the last one, if not the model. `approval` marks the first of a series. */
    by: v.optional(v.picklist(["approval", "verification", "person"])),
    /** The step whose end is about to be reported. */
    step: v.optional(count),
  }),
  v.object({ type: v.literal("progressed"), step: count, status: stepStatus, note: v.optional(text) }),
  v.object({ type: v.literal("doubted"), step: count, paths: names }),
  v.object({ type: v.literal("touched"), path: text }),
  v.object({ type: v.literal("flagged"), departures: names }),
  v.object({ type: v.literal("explained"), path: text, text }),
  v.object({ type: v.literal("departure_accepted"), path: text, isAccepted: v.boolean() }),
  v.object({ type: v.literal("ticked"), text, isTicked: v.boolean() }),
  v.object({ type: v.literal("verified"), run }),
  v.object({ type: v.literal("repair_asked") }),
  v.object({ type: v.literal("turn_ended"), line: text, checkpoint: text }),
  v.object({ type: v.literal("viewed"), path: text, version: v.optional(text) }),
  v.object({ type: v.literal("looked"), checkpoint: text, seen: v.optional(names) }),
  v.object({ type: v.literal("undone"), undo }),
  v.object({ type: v.literal("redone") }),
  v.object({ type: v.literal("news_told") }),
  v.object({ type: v.literal("amended") }),
  v.object({ type: v.literal("closed") }),
  v.object({ type: v.literal("released") }),
] as const;

const WORK_EVENT_TYPES: ReadonlySet<string> = new Set(workEvents.map(({ entries }) => entries.type.literal));

export function isWorkEvent(event: { type: string }): event is WorkEvent {
  return WORK_EVENT_TYPES.has(event.type);
}

export type WorkEvent = v.InferOutput<(typeof workEvents)[number]>;
export type Progress = Readonly<v.InferOutput<typeof progress>>;
export type StepProgress = Readonly<v.InferOutput<typeof stepProgress>>;
export type StepStatus = (typeof STEP_STATUSES)[number];
export type Span = v.InferOutput<typeof span>;
export type Run = v.InferOutput<typeof run>;
export type Undo = v.InferOutput<typeof undo>;
