import { setTimeout as delay } from "node:timers/promises";

/** Waits for a condition, and returns what it gave. `describe` says what was there instead. */
export async function until<Value>(check: () => Value | Promise<Value>, describe: () => string = () => String(check)) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await delay(10)) {
    const value = await check();
    if (value) return value as Exclude<NonNullable<Awaited<Value>>, false>;
  }
  throw new Error(`Timed out waiting for ${describe()}`);
}
