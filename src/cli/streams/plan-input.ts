import { Refusal } from "../../core/refusal.js";
import { readTextFile, readTextStream, type TextFile } from "../../io/text-file.js";

export interface FileArguments {
  readonly file: string;
  readonly against?: string;
  readonly note?: string;
}

export interface PlanInput {
  readonly plan: TextFile;
  readonly old?: TextFile;
  /** An agent's words about the plan. An agent may have had nothing to say. */
  readonly note?: string;
}

export async function readInput({ file, against, note }: FileArguments): Promise<PlanInput> {
  return {
    plan: await readPlan(file),
    old: against === undefined ? undefined : await readPlan(against),
    note: note === undefined ? undefined : (await read(note)).text,
  };
}

export async function readPlan(path: string): Promise<TextFile> {
  const file = await read(path);
  if (file.text.trim() === "") throw new Refusal(`${nameOf(path)} is empty.`);
  return file;
}

function read(path: string): Promise<TextFile> {
  return path === "-" ? readTextStream(process.stdin, nameOf(path)) : readTextFile(path);
}

function nameOf(path: string): string {
  return path === "-" ? "Standard input" : path;
}
