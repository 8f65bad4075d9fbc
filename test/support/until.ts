import { setTimeout as delay } from "node:timers/promises";

const PATIENCE_MS = Number(process.env.TEST_PATIENCE_MS ?? 30_000);

/** Waits for a condition, and returns what it gave. `describe` says what was there instead. */
export async function until<Value>(check: () => Value | Promise<Value>, describe: () => string = () => String(check)) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await delay(10)) {
    // The last look comes after the deadline, because this process may itself have been held up until then.
    const isLast = Date.now() > deadline;
    const value = await check();
    if (value) return value as Exclude<NonNullable<Awaited<Value>>, false>;
    if (isLast) throw new Error(`Timed out waiting for ${describe()}`);
  }
}
