import type { FileChange } from "../../../core/file-changes.js";
import type { CheckedFile, Verdict } from "../../../work/verdict/verdict.js";

/** A file in the diff of the work. */
export interface Entry {
  readonly path: string;
  /** Missing for a file that is only listed for the sake of its threads. */
  readonly change?: FileChange | undefined;
  /** Missing if the file is as it was at the approval. */
  readonly checked?: CheckedFile | undefined;
  readonly group: string;
}

const LOCK_OR_BUILT = /(?:\.lockb?|[-.]lock\.(?:json|ya?ml|hcl)|(?:^|\/)go\.sum|\.min\.(?:js|css)|\.(?:js|css)\.map)$/;

/** What needs attention comes first, and then each step with its files. A file stands under the first step that has it. */
export function entriesOf(verdict: Verdict, changes: readonly FileChange[], discussed: readonly string[]): Entry[] {
  const checkedFiles = new Map(verdict.files.map((file) => [file.path, file]));
  const changed = new Set(changes.flatMap(({ path, from }) => (from ? [path, from] : path)));
  const files = [
    ...changes.map((change) => ({ path: change.path, change })),
    ...[...new Set(discussed)].flatMap((path) => (changed.has(path) ? [] : { path, change: undefined })),
  ];
  const steps = new Map(verdict.steps.map(({ number, label, title }) => [number, `${label}: ${title}`]));
  const last = Number.MAX_SAFE_INTEGER;

  function groupOf(change: FileChange | undefined, checked: CheckedFile | undefined): [rank: number, name: string] {
    if (!change) return [last, "Unchanged, with your comments"];
    if (!checked?.change) return [last - 2, "Changed back"];
    if (checked.status === "other_commits") return [last - 1, "Came with other commits"];
    if (checked.status === "not_in_plan" && !verdict.namesNone) return [-1, "Not in the plan"];
    const [step = 0] = checked.steps;
    const name = steps.get(step);
    return name ? [step, name] : [last - 3, verdict.namesNone || steps.size === 0 ? "Changed files" : "Other files"];
  }

  return files
    .map(({ path, change }) => {
      const checked = checkedFiles.get(path);
      const [rank, group] = groupOf(change, checked);
      return { path, change, checked, group, rank };
    })
    .sort((a, b) => a.rank - b.rank || Number(isNoise(a)) - Number(isNoise(b)));
}

/** Whether few people would want to read it, so that it starts folded. */
export function isNoise({ path, change, checked }: Omit<Entry, "group">): boolean {
  if (!change) return false;
  const isGenerated = change.isGenerated === true || checked?.reason?.startsWith("generated") === true;
  return isGenerated || checked?.status === "other_commits" || LOCK_OR_BUILT.test(path);
}

/** What a viewed mark is tied to. */
export function versionOf({ after }: FileChange): string {
  return after ?? "deleted";
}
