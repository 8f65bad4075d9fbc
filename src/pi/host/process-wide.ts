/** A value that reaches the next session's copy of the extension, for which Pi may load every module anew. */
export function processWide<Value>(name: string): { value?: Value } {
  const slots = globalThis as Record<symbol, { value?: Value } | undefined>;
  const key = Symbol.for(`pi-plan-review.${name}`);
  slots[key] ??= {};
  return slots[key];
}
