import type { FileChange, LineCounts } from "../../../core/file-changes.js";
import { joined, type Phrase, span } from "../../../text/phrase.js";
import type { CheckedFile, Verdict } from "../../../work/verdict/verdict.js";
import { nameOf } from "../../decide/scope-words.js";

/** A file in the diff of the work. */
export interface Entry {
  readonly path: string;
  /** Missing for a file that is only listed for the sake of its threads. */
  readonly change?: FileChange | undefined;
  /** Missing if the file is as it was at the approval. */
  readonly checked?: CheckedFile | undefined;
  readonly group: string;
  /** Set if the person never saw the file as it was at their last look, so that it is shown from the approval. */
  readonly missed?: "changed again" | "as it was" | undefined;
}

export type Listed = Pick<Entry, "path" | "change" | "missed">;

const LOCK_OR_BUILT = /(?:\.lockb?|[-.]lock\.(?:json|ya?ml|hcl)|(?:^|\/)go\.sum|\.min\.(?:js|css)|\.(?:js|css)\.map)$/;

/** What needs attention comes first, and then each step with its files. A file stands under the first step that has it. */
export function entriesOf(verdict: Verdict, changes: readonly Listed[], discussed: readonly string[]): Entry[] {
  const checkedFiles = new Map(verdict.files.map((file) => [file.path, file]));
  const changed = new Set(changes.flatMap(({ path, change }) => [path, change?.from]));
  const files: Listed[] = [
    ...changes,
    ...[...new Set(discussed)].flatMap((path) => (changed.has(path) ? [] : { path })),
  ];
  const steps = new Map(verdict.steps.map((step) => [step.number, nameOf(step)]));
  const last = Number.MAX_SAFE_INTEGER;

  function groupOf({ change, missed }: Listed, checked: CheckedFile | undefined): [rank: number, name: string] {
    if (missed === "as it was") return [last, "Earlier changes that you have not seen"];
    if (!change) return [last - 1, "Unchanged, with your comments"];
    if (!checked?.change) return [last - 3, "Changed back"];
    if (checked.status === "other_commits") return [last - 2, "Came with other commits"];
    if (checked.status === "not_in_plan" && !verdict.namesNone) return [-2, "Not in the plan"];
    if (checked.status === "ahead") return [-1, "Ahead of the approval"];
    const [step = 0] = checked.steps;
    const name = steps.get(step);
    return name ? [step, name] : [last - 4, verdict.namesNone || steps.size === 0 ? "Changed files" : "Other files"];
  }

  return files
    .map((file) => {
      const checked = checkedFiles.get(file.path);
      const [rank, group] = groupOf(file, checked);
      return { ...file, checked, group, rank };
    })
    .sort((a, b) => a.rank - b.rank || Number(isNoise(a)) - Number(isNoise(b)));
}

/** Whether few people would want to read it, so that it starts folded. */
export function isNoise({ path, change, checked }: Omit<Entry, "group">): boolean {
  if (!change) return false;
  const isGenerated = change.isGenerated === true || checked?.reason?.startsWith("generated") === true;
  return isGenerated || checked?.status === "other_commits" || LOCK_OR_BUILT.test(path);
}

/** Such as "+3 −1" or "+3". */
export function countOf({ added, removed }: LineCounts = { added: 0, removed: 0 }): Phrase | undefined {
  const counts = [added > 0 && span("added", `+${added}`), removed > 0 && span("removed", `−${removed}`)];
  return added + removed > 0 ? joined(counts, " ") : undefined;
}

/** Names one state of a file. */
export function stateOf(path: string, version = "deleted"): string {
  return `${version} ${path}`;
}

/** What a viewed mark is tied to. */
export function versionOf({ after }: FileChange): string {
  return after ?? "deleted";
}
