import type { PlanStore } from "./journal.js";
import type { PlanRecord } from "./records.js";

/** A store for front ends that act on an approval at once, and so need nothing to outlive the process. */
export function createMemoryStore(): PlanStore & { readonly records: PlanRecord[] } {
  const records: PlanRecord[] = [];
  return {
    records,
    append: (record) => void records.push(record),
    isDurable: () => true,
    confirm: () => {},
  };
}
