import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync, watch, writeFileSync } from "node:fs";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { messageOf, Refusal } from "../core/refusal.js";
import { stampOf } from "./presence.js";
import { decodeText, readTextFile, type TextFile } from "./text-file.js";

/** Room for an edit that is over the plan limit, so that it comes back to be shortened. */
const LARGEST_EDIT = 8 * 1024 * 1024;
/** A command that ends this soon has most likely handed the file to a window, as `code` does without `--wait`. */
const LAUNCHER_MS = 3000;

export interface ExternalEdit {
  readonly text: string;
  /** Set when the editor did not end well; `text` is then whatever it had saved. */
  readonly failure?: string;
}

/** Releases the terminal while `use` runs, and passes it the terminal's file descriptors. */
export type LendTerminal = <Result>(use: (stdio: readonly number[]) => Promise<Result>) => Promise<Result>;

export interface EditOptions {
  /** Pi's `externalEditor` setting. */
  readonly setting?: string;
  /** Gets the text each time the editor saves, so that it can be stored before the editor ends. */
  readonly onSaved?: (text: string) => void;
}

export async function editExternally(
  text: string,
  lendTerminal: LendTerminal,
  { setting, onSaved }: EditOptions = {},
): Promise<ExternalEdit> {
  const editor = chosenEditor(setting);
  const folder = await mkdtemp(join(tmpdir(), `${folderPrefix()}${process.pid}-`));
  const path = join(folder, "plan.md");
  await writeFile(path, text, { mode: 0o600 });
  const written = statSync(path).mtimeMs;
  // Most editors add a final line break, which must not count as an edit.
  const textOf = (file: TextFile): string => (text.endsWith("\n") ? file.text : file.text.replace(/\n$/, ""));

  const markStored = (content: string | Buffer): void => writeFileSync(join(folder, ".stored"), content);
  markStored(text);
  const stopWatching = watchSaves(path, (bytes) => {
    if (!onSaved) return;
    onSaved(textOf(decodeText(bytes, path)));
    markStored(bytes);
  });
  const dismissSweeper = sweepIfKilled(folder);
  const started = performance.now();
  const failure = await lendTerminal((stdio) => runEditor(editor, [path], stdio))
    .finally(stopWatching)
    .finally(dismissSweeper);
  const saved = await readTextFile(path, "The edited file", LARGEST_EDIT).catch((error) => {
    throw new Refusal(`${messageOf(error)} It is kept at ${path}`);
  });
  const isUntouched = textOf(saved) === text && statSync(path).mtimeMs === written;
  if (!failure && isUntouched && performance.now() - started < LAUNCHER_MS) {
    throw new Refusal(
      `"${editor}" returned at once, with nothing saved. If it is still open, its file is kept at ${path}. ` +
        `To make it wait, set ${setting ? "Pi's externalEditor" : "$VISUAL"} to a command like "code --wait".`,
    );
  }
  await rm(folder, { recursive: true, force: true });
  return { text: textOf(saved), failure };
}

/** Names, once, the files in which an editor left text after the review that had opened it here was killed. */
export async function abandonedEdits(): Promise<string[]> {
  const prefix = folderPrefix();
  const names = await readdir(tmpdir()).catch(() => []);
  const orphans = names.filter(
    (name) => name.startsWith(prefix) && !stampOf(Number.parseInt(name.slice(prefix.length), 10)),
  );
  const found = await Promise.all(orphans.map((name) => unstoredIn(join(tmpdir(), name)).catch(() => [])));
  return found.flat();
}

async function unstoredIn(folder: string): Promise<string[]> {
  const names = await readdir(folder);
  if (names.includes(".told")) return [];
  const stored = names.includes(".stored") ? await readFile(join(folder, ".stored")) : undefined;
  const unstored: string[] = [];
  for (const path of names.map((name) => join(folder, name))) {
    if (!stored?.equals(await readFile(path))) unstored.push(path);
  }
  if (unstored.length > 0) await writeFile(join(folder, ".told"), "");
  return unstored;
}

function folderPrefix(): string {
  return `plan-review-${createHash("sha256").update(process.cwd()).digest("hex").slice(0, 8)}-`;
}

/**
 * Has another process remove the folder if this one is killed, as when the terminal closes. It keeps a save that we
 * had not stored, and any recovery file that the dying editor writes. Returns the way to call it off.
 */
function sweepIfKilled(folder: string): () => void {
  const script = 'read -r _; sleep 1; cd "$0" && cmp -s plan.md .stored && rm plan.md .stored && rmdir "$0"';
  const sweeper = spawn("/bin/sh", ["-c", script, folder], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  // Windows has no such shell, and its temp folder is left to the system.
  sweeper.on("error", () => {});
  return () => sweeper.kill();
}

/** Watches the folder, because many editors save by renaming. Returns the way to stop. */
function watchSaves(path: string, onSaved: (bytes: Buffer) => void): () => void {
  // The read is synchronous, so that it is done before a closing terminal ends this process.
  const read = (): void => {
    try {
      const { size } = statSync(path);
      if (size > 0 && size <= LARGEST_EDIT) onSaved(readFileSync(path));
    } catch {
      // The editor is in the middle of saving. A lasting fault is reported when it ends.
    }
  };
  try {
    const watcher = watch(dirname(path), (_event, name) => name === basename(path) && read()).on("error", read);
    return () => watcher.close();
  } catch {
    // The system has run out of watches. The text is still read when the editor ends.
    return () => {};
  }
}

/** Opens a file of the workspace, by its absolute path, at a line that counts from 0. */
export async function editFile(
  path: string,
  line: number,
  lendTerminal: LendTerminal,
  setting?: string,
): Promise<void> {
  const editor = chosenEditor(setting);
  if (process.platform === "win32" && /["%]/.test(path))
    throw new Refusal(`${path} cannot be passed to an editor safely.`);
  const failure = await lendTerminal((stdio) => runEditor(editor, argumentsFor(editor, path, line + 1), stdio));
  if (failure) throw new Refusal(failure);
}

/** Terminal editors take `+12 file`; the graphical ones each have a way of their own. */
function argumentsFor(editor: string, path: string, line: number): string[] {
  const isOneOf = (names: string): boolean =>
    new RegExp(`(?:^|[/\\\\])(?:${names})(?:\\.\\w+)?(?:["' ]|$)`).test(editor);
  if (isOneOf("code|code-insiders|codium|cursor|windsurf")) return ["--goto", `${path}:${line}`];
  if (isOneOf("subl|zed|hx")) return [`${path}:${line}`];
  if (isOneOf("idea|webstorm|pycharm|goland|mate|kate")) return ["--line", String(line), path];
  return isOneOf("notepad|open") ? [path] : [`+${line}`, path];
}

/** Picks the editor in the same order as Pi does. */
function chosenEditor(setting: string | undefined): string {
  return setting || process.env.VISUAL || process.env.EDITOR || (process.platform === "win32" ? "notepad" : "nano");
}

async function runEditor(
  editor: string,
  words: readonly string[],
  stdio: readonly number[],
): Promise<string | undefined> {
  // As with git, the setting is the person's own shell text, while the path is only ever an argument.
  const child =
    process.platform === "win32"
      ? spawn([editor, ...words.map((word) => `"${word}"`)].join(" "), { shell: true, stdio: [...stdio] })
      : spawn("/bin/sh", ["-c", `${editor} "$@"`, "editor", ...words], { stdio: [...stdio] });
  // Ctrl+C in the editor reaches this process too, and must not end it.
  const ignore = (): void => {};
  process.on("SIGINT", ignore);
  try {
    const [code, signal] = await once(child, "exit");
    if (code === 0) return undefined;
    return code === 127
      ? `The editor "${editor}" was not found. Name one in $VISUAL, $EDITOR or Pi's externalEditor setting.`
      : `The editor "${editor}" ended with ${signal ?? `code ${code}`}.`;
  } finally {
    process.off("SIGINT", ignore);
  }
}
