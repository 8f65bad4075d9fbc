import { Refusal } from "../core/refusal.js";
import { readTextFile, readTextStream, type TextFile } from "../io/text-file.js";
import type { FileArguments } from "./arguments.js";

export interface PlanInput {
  readonly plan: TextFile;
  readonly old?: TextFile;
}

export async function readInput({ file, against }: FileArguments): Promise<PlanInput> {
  return { plan: await readPlan(file), old: against === undefined ? undefined : await readPlan(against) };
}

export async function readPlan(path: string): Promise<TextFile> {
  const name = path === "-" ? "Standard input" : path;
  const file = await (path === "-" ? readTextStream(process.stdin, name) : readTextFile(path));
  if (file.text.trim() === "") throw new Refusal(`${name} is empty.`);
  return file;
}
