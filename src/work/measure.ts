import type { FileChanges } from "../core/file-changes.js";
import { type Scope, shellLineOf } from "../core/scope.js";
import type { Implementation } from "../core/state.js";
import type { Span } from "../core/work-events.js";
import { changedScripts } from "./changed-scripts.js";
import { keyOf, type Measurement } from "./verdict/measurement.js";
import { type ChangedFile, needsText, placeFiles } from "./verdict/place-files.js";

interface Sources {
  compare(from: string, to: string): Promise<FileChanges>;
  scope(changes: FileChanges): Promise<Scope>;
}

const NO_BASE: FileChanges = {
  files: [],
  fromOtherCommits: [],
  unknown: [],
  limit: "No checkpoint was taken at the approval, so the files cannot be compared.",
};

/** Compares the checkpoint `to` with every earlier one that the verdict needs. */
export async function measure(work: Implementation, to: string, sources: Sources): Promise<Measurement> {
  const { base: from = "" } = work;
  const changes = from ? await sources.compare(from, to) : NO_BASE;
  const scope = await sources.scope(changes);

  const moments = [...work.runs.flatMap(({ checkpoint }) => checkpoint ?? []), ...work.looks];
  const wanted: Span[] = [
    ...work.steps.flatMap(({ spans = [] }) => spans),
    ...work.verifying,
    ...moments.map((moment) => ({ from: moment, to })),
  ];
  const spans = new Map<string, FileChanges>();
  for (const span of wanted)
    if (span.from !== span.to) spans.set(keyOf(span), await sources.compare(span.from, span.to));

  const scripts = new Map<string, string[]>();
  for (const command of scope.commands.map(shellLineOf))
    scripts.set(command, await changedScripts(command, changes.files));
  return { from, to, scope, changes, placement: await place(scope, changes), spans, changedScripts: scripts };
}

/** Reads only those files whose contents could make them related. */
async function place(scope: Scope, { files }: FileChanges): Promise<Measurement["placement"]> {
  const wanted = new Set(needsText(scope, files));
  const withTexts = files.map(async ({ path, from, kind, isGenerated, read }): Promise<ChangedFile> => {
    const texts = wanted.has(path) ? await read() : undefined;
    if (!texts || "why" in texts) return { path, from, kind, isGenerated };
    return { path, from, kind, text: kind === "deleted" ? texts.before : texts.after };
  });
  return placeFiles(scope, await Promise.all(withTexts));
}
