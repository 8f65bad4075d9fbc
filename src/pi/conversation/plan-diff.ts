// Loaded on demand, so that starting Pi does not load the diff library.
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from "diff";
import type { Revision } from "../../core/state.js";

const SEARCH_MILLISECONDS = 500;

/** The exact unified diff, or nothing when so much has changed that the whole plan is easier to read. */
export function diffForModel(from: Revision, to: Revision): string | undefined {
  const [oldName, newName] = [`revision ${from.number}`, `revision ${to.number}`];
  const options = { context: 2, timeout: SEARCH_MILLISECONDS };
  const patch = structuredPatch(oldName, newName, `${from.text}\n`, `${to.text}\n`, undefined, undefined, options);
  if (!patch) return undefined;
  const added = patch.hunks.flatMap(({ lines }) => lines.filter((line) => line.startsWith("+")));
  return added.join("").length > to.text.length / 2 ? undefined : formatPatch(patch, FILE_HEADERS_ONLY).slice(0, -1);
}
