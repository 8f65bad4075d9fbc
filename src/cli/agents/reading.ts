// What the adapters share for reading events, transcripts and plan files.
import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as v from "valibot";
import { splitReplies } from "../../core/prose-replies.js";
import { Refusal } from "../../core/refusal.js";
import type { Answer, HookEvent } from "./agent.js";

/** How each message of ours that carries the person's words begins. */
export const FROM_USER = "The user has reviewed";

const TRANSCRIPT_LAG_MS = 3000;

export function checked<Schema extends v.GenericSchema>(schema: Schema, event: unknown): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, event);
  if (!success) throw new Refusal(`The event's ${v.getDotPath(issues[0]) ?? "form"} is wrong: ${issues[0].message}.`);
  return output;
}

export function unknownEvent({ hook_event_name }: HookEvent): Refusal {
  return new Refusal(`It does not know the event ${hook_event_name}.`);
}

/** The usual way to add to what the model reads next. */
export function contextFor({ hook_event_name: hookEventName }: HookEvent): (context: string) => Answer {
  return (additionalContext) => ({ hookSpecificOutput: { hookEventName, additionalContext } });
}

/**
 * The transcript's entries that fit a schema. The agent may be in the middle of writing the last line. Transcripts get
 * long, so only lines that match `hint` are parsed, and only those from the last one that has the words `after`.
 */
export function entriesOf<Schema extends v.GenericSchema>(
  { transcript_path: path }: HookEvent,
  schema: Schema,
  { hint, after }: { hint?: RegExp; after?: string } = {},
): v.InferOutput<Schema>[] {
  if (!path || !existsSync(path)) return [];
  const log = readFileSync(path);
  const mark = after === undefined ? 0 : log.lastIndexOf(after);
  if (mark < 0) return [];
  const line = v.pipe(v.string(), v.parseJson(), schema);
  return log
    .toString("utf8", log.lastIndexOf("\n", mark) + 1)
    .split("\n")
    .filter((text) => hint?.test(text) !== false)
    .map((text) => v.safeParse(line, text))
    .flatMap(({ success, output }) => (success ? [output] : []));
}

/** For an agent that writes its transcript a moment late. It gives up quietly, as the format may have changed. */
export async function untilWritten(isWritten: () => boolean): Promise<void> {
  for (const end = Date.now() + TRANSCRIPT_LAG_MS; !isWritten() && Date.now() < end; ) await delay(100);
}

/** Whether a tool's result carries our feedback, which starts a turn as a prompt does. */
export function isFeedback(result: unknown): boolean {
  return /Feedback on revision \d+ of the plan/.test(JSON.stringify(result));
}

/** A turn's last words, and any replies to comments before them. What it said along the way is left out. */
export function noteFrom(texts: readonly string[]): string {
  const said = [...new Set(texts.map((text) => text.trim()).filter(Boolean))];
  return said.filter((text) => text === said.at(-1) || splitReplies(text, () => true).replies.length > 0).join("\n\n");
}

/** The model can choose a plan's path, and we write to it, so it has to be a plain file in one of these folders. */
export function planFileIn(folders: readonly string[], path: string): string {
  if (path.includes("\0")) throw new Refusal("The plan's path has a NUL character in it.");
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!existsSync(dirname(path))) throw new Refusal(`The folder of ${path} does not exist.`);
  const real = join(realpathSync(dirname(path)), basename(path));
  const isInside = folders.filter(existsSync).some((folder) => {
    const inner = relative(realpathSync(folder), real);
    return inner.split(sep)[0] !== ".." && !isAbsolute(inner);
  });
  if (!isInside || stats?.isFile() === false) throw new Refusal(`${path} is not a file in the plans folder.`);
  return path;
}
