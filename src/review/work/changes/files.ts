import { plural } from "../../../core/plan-text.js";
import { hasNewReply } from "../../../core/threads.js";
import { CONTEXT_LINES } from "../../../text/diff/hunks.js";
import { joined, type Phrase, phrase, span } from "../../../text/phrase.js";
import { languageOf } from "../../../text/references/source-file.js";
import { visibleLine } from "../../../text/visible.js";
import { type DiffFile, GROUP, HEADING, pageLine } from "../../diff/diff-file.js";
import type { Section } from "../../kit/outline-screen.js";
import { type CodeThread, placeThread } from "./code-threads.js";
import type { Comparison, Contents } from "./comparison.js";
import { countOf, type Entry, isNoise, stateOf, versionOf } from "./entries.js";

/** A file of the work, as the diff screen shows it. */
export interface WorkFile extends DiffFile {
  readonly entry: Entry;
  readonly isViewed: boolean;
  readonly isUnread: boolean;
}

export interface Marks {
  readonly threads: readonly CodeThread[];
  readonly viewed: readonly { readonly path: string; readonly version: string }[];
  /** What the person folded or unfolded, by `foldKeyOf`. */
  readonly chosen: ReadonlyMap<string, boolean>;
}

/** The person's choice holds until the file changes again. */
export function foldKeyOf({ path, change }: Entry): string {
  return change ? stateOf(path, change.after) : path;
}

export function filesOf(comparison: Comparison, { threads, viewed, chosen }: Marks): WorkFile[] {
  const versions = new Map(viewed.map(({ path, version }) => [path, version]));
  const byPath = new Map<string, CodeThread[]>();
  for (const thread of threads) {
    const path = comparison.editsSince(thread.file)?.path ?? thread.file.path;
    byPath.set(path, [...(byPath.get(path) ?? []), thread]);
  }
  return comparison.entries.map((entry, index): WorkFile => {
    const { path, change, group } = entry;
    const contents = comparison.contentsOf(entry);
    const diff = contents && "lines" in contents && contents.added + contents.removed > 0 ? contents : undefined;
    const placings = (byPath.get(path) ?? []).map((thread) =>
      placeThread(thread, diff, comparison.editsSince(thread.file)),
    );
    const open = placings.filter(({ placed }) => !placed.thread?.isResolved);
    const isViewed = change !== undefined && versions.get(path) === versionOf(change);
    const hasNews = open.some(({ placed: { thread } }) => thread && hasNewReply(thread));
    const isAside = (isNoise(entry) || entry.missed === "as it was") && open.length === 0;
    const isFolded = chosen.get(foldKeyOf(entry)) ?? (!hasNews && (isViewed || isAside));
    return {
      key: path,
      entry,
      diff,
      language: languageOf(path),
      group: group === comparison.entries[index - 1]?.group ? undefined : phrase(visibleLine(group)),
      heading: () => headingOf(entry, contents, isViewed, isFolded ? open.length : 0),
      notice: diff || !change ? claimOn(entry) : noticeFor(entry, contents),
      isFolded,
      isViewed,
      isUnread: change !== undefined && contents === undefined,
      comments: placings.map(({ placed }) => placed),
      alsoShown: open.flatMap(({ lines }) =>
        lines ? { start: lines.start - CONTEXT_LINES, end: lines.end + CONTEXT_LINES } : [],
      ),
    };
  });
}

/** The list of files, under the names of their groups. */
export function sectionsOf(files: readonly WorkFile[]): Section[] {
  return files.flatMap(({ entry: { path, change, group }, group: startsGroup, isViewed, comments }, index) => [
    ...(startsGroup
      ? [{ line: pageLine(index, GROUP), title: visibleLine(group), depth: 0, changes: 0, comments: 0, isLabel: true }]
      : []),
    {
      line: pageLine(index, HEADING),
      title: visibleLine(path),
      depth: 1,
      changes: 0,
      comments: comments.filter(({ thread }) => !thread?.isResolved).length,
      get facts() {
        return isViewed ? phrase(span("good", "✓")) : (countOf(change?.lines) ?? []);
      },
    },
  ]);
}

function headingOf(
  { path, change, checked, missed }: Entry,
  contents: Contents | undefined,
  isViewed: boolean,
  hiddenComments: number,
): Phrase {
  const facts = [
    countOf(change?.lines),
    change?.kind === "added" && span("quiet", "new"),
    change?.kind === "deleted" && span("quiet", "deleted"),
    change?.from && span("quiet", `was ${visibleLine(change.from)}`),
    contents && "also" in contents && contents.also && span("changed", contents.also),
    checked?.status === "ahead" && span("warning", "its step is not approved yet"),
    checked?.reason && span(checked.isAlarm ? "warning" : "quiet", visibleLine(checked.reason)),
    missed === "changed again" && span("quiet", "not seen before, so shown whole"),
    hiddenComments > 0 && span("quiet", plural(hiddenComments, "comment")),
    isViewed && span("good", "✓ viewed"),
  ];
  return phrase(span("strong", visibleLine(path)), facts.some(Boolean) && "  ", joined(facts, span("quiet", " · ")));
}

function claimOn({ checked }: Entry): string | undefined {
  return checked?.claim && `The model says: ${checked.claim}`;
}

function noticeFor({ change }: Entry, contents: Contents | undefined): string {
  if (!contents) return "Reading…";
  if ("why" in contents) return `No lines to compare: ${contents.why}.`;
  return change?.kind === "added" || change?.kind === "deleted" ? "An empty file." : "No line has changed.";
}
