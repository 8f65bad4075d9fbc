import type { ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";

interface Stretch {
  /** The entry that the branch ends in. By default that is the active one. */
  readonly leaf?: string;
  readonly after?: string | null;
}

/** A branch's entries, oldest first. Pi 0.73's own `getBranch` takes quadratic time. */
export function branchOf({ sessionManager }: ExtensionContext, { leaf, after }: Stretch = {}): SessionEntry[] {
  const entries: SessionEntry[] = [];
  let entry = leaf ? sessionManager.getEntry(leaf) : sessionManager.getLeafEntry();
  while (entry && entry.id !== after) {
    entries.push(entry);
    entry = entry.parentId ? sessionManager.getEntry(entry.parentId) : undefined;
  }
  return entries.reverse();
}
