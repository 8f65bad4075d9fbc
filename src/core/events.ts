import * as v from "valibot";
import { scopeSchema } from "./scope.js";
import { progress, snapshotId, workEvents } from "./work-events.js";

const text = v.string();
const digest = v.pipe(text, v.regex(/^[0-9a-f]{64}$/));
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const names = v.array(text);

/** Lines of a workspace file, from 0, inclusive, and what they said. With `isDiff`, each quoted line has its sign. */
const filePassage = v.object({
  path: text,
  start: count,
  end: count,
  quote: text,
  isDiff: v.optional(v.boolean()),
  /** The state of the workspace that the lines were counted in. */
  checkpoint: v.optional(text),
});

const comment = v.object({
  id: text,
  revision: count,
  /** Source lines of that revision, from 0, inclusive. */
  start: count,
  end: count,
  heading: text,
  text,
  sent: v.boolean(),
  /** Set when the comment is about a file. `start` and `end` are then the plan's lines that cite it. */
  file: v.optional(filePassage),
});

/** A comment and the conversation under it. */
const thread = v.object({
  ...comment.entries,
  /** From 1, in the order of writing. It never changes within a round, and the model knows the comment by it. */
  number: count,
  /** Oldest first. `isNew` if it is the model's, and the person has not read it yet. */
  replies: v.array(v.object({ author: v.picklist(["model", "person"]), text, isNew: v.boolean() })),
  /** The person's unsent answer. It joins the replies when the next feedback goes out. */
  answer: v.optional(text),
  /** Unlike `sent`, it stays true when the comment is edited. */
  wasSent: v.boolean(),
  isResolved: v.boolean(),
  /** It was written while the plan was being built. */
  isOnWork: v.optional(v.boolean()),
});

/** Half-typed text. A draft of the plan or of a comment remembers what it was written against. */
const anchor = {
  revision: count,
  lines: v.optional(v.object({ start: count, end: count })),
  file: v.optional(filePassage),
};
const draft = v.object({ text, ...anchor });

/** The UTF-16 units of a text from `start` up to `end`, and what replaces them. */
export const splice = v.object({ start: count, end: count, insert: text });

/** What an approval covers. */
const terms = {
  notes: text,
  scope: v.optional(scopeSchema),
  /** The last step that is approved, unless all are. */
  through: v.optional(count),
  /** Whether we run the scope's commands when the model stops, and send a failure back. */
  verifies: v.optional(v.boolean()),
};

const approval = v.object({
  ...terms,
  digest,
  token: text,
  target: v.picklist(["current", "fresh"]),
  /** The ids of the threads on the work that went along in the notes. */
  sends: v.optional(names),
  /** Version 2 has these in place of a scope. */
  steps: v.optional(v.array(v.object({ number: count, title: text }))),
});

const revision = {
  digest,
  text,
  author: v.picklist(["model", "person"]),
  kind: v.picklist(["draft", "complete"]),
  at: text,
  /** The passages of the previous revision that the person dropped to make this one. */
  dropped: v.optional(names),
};

/** What planning changed in the host, so that leaving can undo it, even in a later process. */
const baseline = v.object({
  tools: v.optional(v.object({ added: names, removed: names })),
  model: v.optional(text),
  thinkingLevel: v.optional(text),
});

/**
 * `interim` text came between tool calls. `standalone` text came outside a run, as from `--note`, and stays with the
 * latest revision. A `replacement` is the last remark again, without the plan that `/plan last` took from it.
 */
const remarkRole = v.picklist(["interim", "standalone", "replacement"]);

/** Every change of plan state. These shapes are stored: see docs/formats.md before changing one. */
export const planEvent = v.variant("type", [
  v.object({ type: v.literal("started"), round: text, at: text }),
  v.object({ type: v.literal("resumed") }),
  v.object({ type: v.literal("exited") }),
  v.object({ type: v.literal("revised"), ...revision }),
  v.object({ type: v.literal("said"), text, role: v.optional(remarkRole) }),
  v.object({ type: v.literal("messaged") }),
  v.object({ type: v.literal("continued") }),
  v.object({ type: v.literal("readied") }),
  v.object({ type: v.literal("approved"), approval }),
  v.object({ type: v.literal("accepted"), token: text, session: v.optional(text) }),
  v.object({ type: v.literal("handoff_cancelled") }),
  v.object({
    type: v.literal("inherited"),
    ...terms,
    round: text,
    number: count,
    digest,
    text,
    at: text,
    author: v.optional(revision.author),
    dropped: revision.dropped,
    threads: v.optional(v.array(thread)),
    /** Version 2 has the unsent comments in place of `threads`. */
    comments: v.optional(v.array(comment)),
    earlier: v.optional(v.array(v.object({ number: count, ...revision }))),
    work: v.optional(v.object({ ...progress.entries, snapshot: v.optional(snapshotId) })),
    file: v.optional(v.object({ path: text, publications: v.record(text, digest) })),
  }),
  v.object({ type: v.literal("carried"), work: progress, threads: v.array(thread) }),
  ...workEvents,
  v.object({ type: v.literal("seen"), revision: count, line: v.optional(count) }),
  v.object({ type: v.literal("commented"), comment }),
  v.object({ type: v.literal("comment_deleted"), id: text }),
  v.object({
    type: v.literal("feedback_sent"),
    comments: names,
    answers: v.optional(names),
    revision: v.optional(count),
  }),
  v.object({ type: v.literal("replied"), id: text, text }),
  v.object({ type: v.literal("replies_read"), id: text }),
  v.object({ type: v.literal("answered"), id: text, text }),
  v.object({ type: v.literal("resolved"), id: text }),
  v.object({ type: v.literal("reopened"), id: text }),
  v.object({ type: v.literal("drafted"), field: text, draft: v.optional(draft) }),
  v.object({
    type: v.literal("typed"),
    field: text,
    ...anchor,
    ...splice.entries,
    further: v.optional(v.array(splice)),
  }),
  v.object({ type: v.literal("path_chosen"), path: text }),
  v.object({ type: v.literal("published"), path: text, digest, fileDigest: digest }),
  v.object({ type: v.literal("allowed"), call: text }),
  v.object({ type: v.literal("tools_chosen"), names }),
  v.object({ type: v.literal("baseline_set"), baseline }),
  v.object({ type: v.literal("void") }),
]);

export type PlanEvent = v.InferOutput<typeof planEvent>;
export type EventOf<Type extends PlanEvent["type"]> = Extract<PlanEvent, { type: Type }>;
export type Comment = v.InferOutput<typeof comment>;
export type FilePassage = v.InferOutput<typeof filePassage>;
export type Draft = v.InferOutput<typeof draft>;
export type Splice = v.InferOutput<typeof splice>;
export type Approval = v.InferOutput<typeof approval>;
export type Thread = Readonly<v.InferOutput<typeof thread>>;
export type Baseline = v.InferOutput<typeof baseline>;
export type HandoffTarget = Approval["target"];
