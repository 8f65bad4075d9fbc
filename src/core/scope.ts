import { posix } from "node:path";
import * as v from "valibot";

const text = v.string();
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const flag = v.optional(v.literal(true));
/** The numbers of steps. None means the plan as a whole. */
const steps = v.array(count);
/** A line of the plan's source, from 0. */
const line = count;

const step = v.object({
  /** What the model reports and `--implement` takes. The numbers ascend, but may start at 0 and have gaps. */
  number: count,
  /** The plan's own word and number, such as "Phase 2" or "T004". Absent for a plain "Step 2". */
  label: v.optional(text),
  title: text,
  /** A short digest of its whole text, which tells whether an amendment changed it. */
  wording: v.optional(text),
  line,
  isOptional: flag,
  /** The plan's own file marks it as done. */
  isTicked: flag,
  /** An index into `phases`. */
  phase: v.optional(count),
});

const phase = v.object({ label: text, title: text, line });

const paths = {
  /** From the working folder, without a slash at its end. */
  path: text,
  /** A `name` stands for every file whose path ends with it, and a `pattern` is a glob. */
  kind: v.picklist(["file", "folder", "name", "pattern"]),
  /** The file that a link points to, which is the one that git sees change. */
  target: v.optional(text),
  line,
};

const file = v.object({
  ...paths,
  /** Every step that may change it. */
  steps,
  /** The steps that must change it. Empty if only the plan as a whole promises that, and absent if nothing does. */
  promisedBy: v.optional(steps),
  isNew: flag,
});

const command = v.object({
  /** As the plan writes it. */
  command: text,
  /** Where the plan's words say to run it, from the working folder. It needs no quoting. */
  folder: v.optional(text),
  steps,
  /** The plan's words, where exit code 0 alone would not show what it expects. */
  expects: v.optional(text),
  /** Those words are about the output, so another exit code is still a failure. */
  expectsOutput: flag,
});

/** What an approval covers. It is stored with the approval, so nothing later depends on how a release reads prose. */
export const scopeSchema = v.object({
  steps: v.array(step),
  phases: v.array(phase),
  files: v.array(file),
  ruledOut: v.array(v.object(paths)),
  /** The classes and functions that the work names. One that it only uses has `isNew`, and stands for added files alone. */
  symbols: v.array(v.object({ name: text, steps, isNew: flag })),
  /** The words of the work that is given no file. */
  described: v.optional(v.array(v.object({ words: text, steps }))),
  /** Files outside the scope whose change the plan's words would explain. `isNew` is for added files alone. */
  implied: v.optional(v.array(v.object({ ...paths, steps, reason: text, isNew: flag }))),
  commands: v.array(command),
  manualChecks: v.array(v.object({ text, steps })),
  /** The plan's own file, from the working folder. */
  planPath: v.optional(text),
});

export type Scope = v.InferOutput<typeof scopeSchema>;
export type ScopeStep = Scope["steps"][number];
export type ScopeFile = Scope["files"][number];
export type ScopePaths = Scope["ruledOut"][number];
export type ScopeCommand = Scope["commands"][number];

/** What a note names has no line of the plan, so it stands at the first. */
export function isFromNotes({ line, path }: ScopePaths, notes: string): boolean {
  return line === 0 && notes.includes(posix.basename(path));
}

/**
 * A further part keeps the scope of the first, and adds what its own note says. What an earlier note ruled out ends with
 * that approval. A file that it allowed stays, since it may have been changed.
 */
export function scopeOfFurtherPart(scope: Scope, earlierNotes: string, note: Scope): Scope {
  const known = new Set(scope.files.map(({ path }) => path));
  return {
    ...scope,
    files: [...scope.files, ...note.files.filter(({ path }) => !known.has(path))],
    ruledOut: [...scope.ruledOut.filter((ruling) => !isFromNotes(ruling, earlierNotes)), ...note.ruledOut],
  };
}

/** What is shown, approved and run. */
export function shellLineOf({ command, folder }: ScopeCommand): string {
  return folder ? `cd ${folder} && ${command}` : command;
}

/** Such as "Step 2" or "Phase 2". */
export function labelOfStep({ label, number }: Pick<ScopeStep, "label" | "number">): string {
  return label ?? `Step ${number}`;
}
