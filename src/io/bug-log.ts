import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { messageOf, Refusal } from "../core/refusal.js";
import { causeOf } from "./text-file.js";

/** Adds the error's stack to the log in `folder`, and returns the sentence for the person. It never throws. */
export function reportBug(error: unknown, folder: string): string {
  const path = join(folder, "plan-review.log");
  const sentence = `This is a bug in pi-plan-review: ${messageOf(error).replace(/\.$/, "")}.`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    appendFileSync(path, `${new Date().toISOString()} ${inspect(error)}\n\n`, { mode: 0o600 });
    return `${sentence} The details are in ${path}`;
  } catch (failure) {
    return `${sentence} The details could not be written to ${path} (${causeOf(failure)}).`;
  }
}

/** What to tell the person: a Refusal's own words, and for any other error that it is a bug. */
export function explainError(error: unknown, logFolder: string): string {
  return error instanceof Refusal ? error.message : reportBug(error, logFolder);
}
