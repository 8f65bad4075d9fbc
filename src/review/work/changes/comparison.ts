import { setImmediate } from "node:timers/promises";
import type { FilePassage } from "../../../core/events.js";
import type { FileChange, FileTexts } from "../../../core/file-changes.js";
import { messageOf } from "../../../core/refusal.js";
import { computeDiff, type TextDiff } from "../../../text/diff/lines.js";
import { loadLanguages } from "../../../text/markdown/libraries.js";
import { languageOf } from "../../../text/references/source-file.js";
import type { LiveWork } from "../../../work/live-work.js";
import { type Entry, entriesOf } from "./entries.js";
import { withMissed } from "./looks.js";

/** A file's diff, or why it has none. */
export type Contents = (TextDiff & { readonly also?: string }) | { readonly why: string };

/** What has happened to a commented file since the comment. */
export interface Edits {
  /** Its path now. */
  readonly path: string;
  readonly diff?: TextDiff;
}

interface Wanted {
  /** The checkpoint of a look. Without one, the comparison starts at the approval. */
  readonly since: string | undefined;
  readonly seen: readonly string[];
  /** The commented passages, which are followed to the present. */
  readonly passages: readonly FilePassage[];
  /** Those whose files are listed even if they are unchanged. */
  readonly listed: readonly FilePassage[];
}

/** Enough to fill any screen, so that the first frame does not wait for the rest. */
const NEARBY_LINES = 60;
/** What a file's heading and context add to its changed lines. */
const LINES_AROUND = 6;
/** After comparing so much text, keys are answered before the next file. */
const CHARACTERS_PER_TURN = 100_000;

/** The files that differ between two checkpoints. Their contents are read when they are asked for. */
export class Comparison {
  private readonly contents = new Map<string, Contents>();

  private constructor(
    readonly from: string,
    readonly to: string,
    /** Whether it starts at the last look, and not at the approval. */
    readonly isSinceLook: boolean,
    readonly entries: readonly Entry[],
    /** What could not be measured. */
    readonly limit: string | undefined,
    private readonly edits: ReadonlyMap<string, Edits>,
  ) {}

  static async of(work: LiveWork, { since, seen, passages, listed }: Wanted): Promise<Comparison> {
    const { verdict } = work;
    const [from, to] = [since ?? verdict.from, verdict.to];
    const all = verdict.files.flatMap(({ change, status }) =>
      since && status === "other_commits" ? [] : (change ?? []),
    );
    const news = since === undefined ? undefined : await work.compare(since, to);
    const files = news ? withMissed(news.files, all, seen) : all.map((change) => ({ path: change.path, change }));
    const { limit } = news ?? verdict;
    const edits = new Map<string, Edits>();
    for (const passage of passages) {
      const { path, checkpoint = to } = passage;
      if (checkpoint === to || edits.has(keyOfPassage(passage))) continue;
      const change = (await work.compare(checkpoint, to)).files.find((each) => (each.from ?? each.path) === path);
      const diff = change && contentsOf(await textsOf(change));
      if (change)
        edits.set(keyOfPassage(passage), { path: change.path, diff: diff && "lines" in diff ? diff : undefined });
    }
    const discussed = listed.map((passage) => edits.get(keyOfPassage(passage))?.path ?? passage.path);
    return new Comparison(from, to, since !== undefined, entriesOf(verdict, files, discussed), limit, edits);
  }

  contentsOf({ path }: Entry): Contents | undefined {
    return this.contents.get(path);
  }

  /** Undefined if the file is as it was when the passage was commented on. */
  editsSince(passage: FilePassage): Edits | undefined {
    return this.edits.get(keyOfPassage(passage));
  }

  /** Takes over what an earlier comparison has read of the files that are still the same on both sides. */
  inherit(earlier: Comparison): void {
    const known = new Map(earlier.entries.map((entry) => [entry.path, entry]));
    for (const { path, change } of this.entries) {
      const old = known.get(path);
      const contents = old && earlier.contentsOf(old);
      const isSame = change && old?.change && change.before === old.change.before && change.after === old.change.after;
      if (contents && isSame) this.contents.set(path, contents);
    }
  }

  /** The files that a screen can show together with one of them. */
  around(index: number): Entry[] {
    const reach = (entries: readonly Entry[]): Entry[] => {
      let lines = 0;
      return entries.filter(({ change }) => {
        const isNear = lines < NEARBY_LINES;
        lines += LINES_AROUND + (change?.lines?.added ?? 0) + (change?.lines?.removed ?? 0);
        return isNear;
      });
    };
    return [...reach(this.entries.slice(index)), ...reach(this.entries.slice(0, index).reverse())];
  }

  async read(entries: readonly Entry[]): Promise<void> {
    const unread = entries.flatMap(({ path, change }) => (change && !this.contents.has(path) ? change : []));
    await loadLanguages(unread.map(({ path }) => languageOf(path)));
    const texts = await Promise.all(unread.map(textsOf));
    let compared = 0;
    for (const [index, each] of texts.entries()) {
      if (compared > CHARACTERS_PER_TURN) {
        await setImmediate();
        compared = 0;
      }
      if ("after" in each) compared += each.before.length + each.after.length;
      const { path } = unread[index] as FileChange;
      if (!this.contents.has(path)) this.contents.set(path, contentsOf(each));
    }
  }
}

function keyOfPassage({ checkpoint, path }: FilePassage): string {
  return `${checkpoint} ${path}`;
}

/** One file that cannot be read must not hide the others. */
function textsOf(change: FileChange): Promise<FileTexts> {
  return change.read().catch((error: unknown) => ({ why: messageOf(error) }));
}

function contentsOf(texts: FileTexts): Contents {
  return "why" in texts ? texts : { ...computeDiff(texts.before, texts.after), also: texts.also };
}
