import { setTimeout as delay } from "node:timers/promises";

const PATIENCE_MS = Number(process.env.TEST_PATIENCE_MS ?? 30_000);

/** Waits for a condition, and returns what it gave. `describe` says what was there instead. */
export async function until<Value>(check: () => Value | Promise<Value>, describe: () => string = () => String(check)) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(10)) {
    const value = await check();
    if (value) return value as Exclude<NonNullable<Awaited<Value>>, false>;
  }
  throw new Error(`Timed out waiting for ${describe()}`);
}
