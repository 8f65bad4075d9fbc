import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { Refusal } from "../core/refusal.js";
import { replaceFile } from "./replace-file.js";
import { type Settings, settingsSchema } from "./settings-schema.js";
import { causeOf, decodeText, encodeLike, type TextFile } from "./text-file.js";

export interface LoadedSettings {
  readonly path: string;
  readonly values: Settings;
  /** One sentence for each fault, naming the file and the key. */
  readonly problems: readonly string[];
}

/** A mistake must never loosen the gate, so these two do not fall back to their defaults. */
const STRICTEST: Partial<Settings> = { policy: "strict", sandbox: "require" };

/** `checkKeys` comes from the review, which alone knows its commands. */
export function loadSettings(agentDir: string, checkKeys: (settings: Settings) => readonly string[]): LoadedSettings {
  const path = join(agentDir, "plan-review.json");
  const defaults = v.parse(settingsSchema, {});
  let written: Record<string, unknown>;
  try {
    written = readSettingsFile(path).json;
  } catch (error) {
    const problem = `${path} cannot be used (${causeOf(error)}), so policy is "strict" and sandbox is "require".`;
    return { path, values: { ...defaults, ...STRICTEST }, problems: [problem] };
  }

  const values: Record<string, unknown> = defaults;
  const problems: string[] = [];
  for (const [name, value] of Object.entries(written)) {
    if (!Object.hasOwn(settingsSchema.entries, name)) {
      if (name !== "$schema") problems.push(`${path}: "${name}" is not a setting.`);
      continue;
    }
    const key = name as keyof Settings;
    const { success, output, issues } = v.safeParse(settingsSchema.entries[key], value);
    values[key] = success ? output : (STRICTEST[key] ?? defaults[key]);
    if (!success)
      problems.push(`${path}: "${key}" is wrong (${issues[0].message}), so it is ${JSON.stringify(values[key])}.`);
  }
  problems.push(...checkKeys(values as Settings).map((problem) => `${path}: ${problem}`));
  return { path, values: values as Settings, problems };
}

/** The `externalEditor` of Pi's own user settings. Reporting a fault in that file is left to Pi. */
export function piEditorSetting(agentDir: string): string | undefined {
  try {
    return editorIn(readSettingsFile(join(agentDir, "settings.json")).json);
  } catch {
    return undefined;
  }
}

export function editorIn(piSettings: object): string | undefined {
  const { externalEditor } = piSettings as { externalEditor?: unknown };
  return (typeof externalEditor === "string" && externalEditor.trim()) || undefined;
}

/** Adds one entry to a list in the file, and leaves every other key as it is. */
export function addToSetting(path: string, key: "allowTools" | "allowCommands", entry: string): void {
  try {
    const { json, file } = readSettingsFile(path);
    const list = json[key] ?? [];
    if (!Array.isArray(list)) throw new Error(`"${key}" is not a list`);
    const text = `${JSON.stringify({ ...json, [key]: [...list, entry] }, null, 2)}\n`;
    mkdirSync(dirname(path), { recursive: true });
    // Settings are often a link into a dotfiles repository.
    replaceFile(file ? realpathSync(path) : path, file ? encodeLike(file, text) : text);
  } catch (error) {
    throw new Refusal(`Cannot save to ${path}: ${causeOf(error)}.`);
  }
}

export function readSettingsFile(path: string): { json: Record<string, unknown>; file?: TextFile } {
  if (!existsSync(path)) return { json: {} };
  const file = decodeText(readFileSync(path), "it");
  const json = JSON.parse(file.text.trim() || "{}");
  if (typeof json !== "object" || json === null || Array.isArray(json))
    throw new Error("it does not hold a JSON object");
  return { json, file };
}
