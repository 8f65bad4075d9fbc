/** A value that is shared across sessions. It lives on `globalThis`, because Pi may reload our modules for each. */
export function processWide<Value>(name: string): { value?: Value } {
  const slots = globalThis as Record<symbol, { value?: Value } | undefined>;
  const key = Symbol.for(`pi-plan-review.${name}`);
  slots[key] ??= {};
  return slots[key];
}
