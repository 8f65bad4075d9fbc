import { fstatSync, writeFileSync } from "node:fs";
import { explainError } from "../../io/bug-log.js";
import { stateFolder } from "../../io/history/state-folder.js";
import { causeOf } from "../../io/text-file.js";
import { visible, visibleWithTabs } from "../../text/visible.js";
import { EXIT_CODES, type Result } from "./result.js";

/** What a run of the command ends with. */
export interface Report {
  readonly output: string;
  readonly exitCode: number;
  /** For standard error, one line each. */
  readonly notices?: readonly string[];
  /** Set if the output holds the person's work. It is called with whether the write succeeded, and returns a notice. */
  readonly settle?: (isDelivered: boolean) => string;
}

/** How a review ends, whether of a plan or of the work. Without `words` the output is the result as JSON. */
export function reportOn(result: Result, words: string | undefined, notices: readonly string[]): Report {
  const output = words ?? `${JSON.stringify(result)}\n`;
  return {
    // A program gets the exact bytes, but a terminal must not get a file's escapes.
    output: process.stdout.isTTY ? visibleWithTabs(output) : output,
    exitCode: EXIT_CODES[result.decision],
    notices: result.decision === "cancelled" ? [...notices, "Cancelled."] : notices,
  };
}

/** A file that the system will not let us use is no bug. */
export function causeFor(error: unknown): string {
  const { syscall, path } = error as NodeJS.ErrnoException;
  return syscall ? `Cannot use ${path ?? "a file"}: ${causeOf(error)}.` : explainError(error, stateFolder());
}

/** Writes the report, and returns the exit code. */
export async function deliver({ output, exitCode, notices = [], settle }: Report): Promise<number> {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const error = output === "" ? undefined : await writeOutput(output);
  // A reader that has seen enough, such as `head`, closes the pipe. That is a failure only if work would be lost.
  const hasFailed = error && (settle || (error as NodeJS.ErrnoException).code !== "EPIPE");
  const lines = [...notices, ...(hasFailed ? [`Cannot write the result: ${causeOf(error)}.`] : [])];
  const parting = settle?.(!hasFailed);
  const words = [
    ...lines.map((line) => visible(line).replaceAll("\n", " ")),
    ...(parting ? [visibleWithTabs(parting)] : []),
  ];
  await new Promise((done) => process.stderr.write(words.map((each) => `plan-review: ${each}\n`).join(""), done));
  return hasFailed ? EXIT_CODES.error : exitCode;
}

/** Returns the error, if there was one. */
async function writeOutput(output: string): Promise<unknown> {
  try {
    // Node's stream overlooks a short write to a file, which is how a disk fills up.
    if (fstatSync(1).isFile()) return writeFileSync(1, output);
    return await new Promise((done) => process.stdout.write(output, done));
  } catch (error) {
    return error;
  }
}
