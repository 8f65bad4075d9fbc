import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, Refusal } from "../core/refusal.js";
import { readTextFile } from "./text-file.js";

/** Room for an edit that is over the plan limit, so that it comes back to be shortened. */
const LARGEST_EDIT = 8 * 1024 * 1024;

export interface ExternalEdit {
  readonly text: string;
  /** Set when the editor did not end well; `text` is then whatever it had saved. */
  readonly failure?: string;
}

/** Gives the terminal up for as long as `use` runs, passing the descriptors that reach it. */
export type LendTerminal = <Result>(use: (stdio: readonly number[]) => Promise<Result>) => Promise<Result>;

export async function editExternally(text: string, lendTerminal: LendTerminal): Promise<ExternalEdit> {
  const editor = chosenEditor();
  const folder = await mkdtemp(join(tmpdir(), "plan-review-"));
  const path = join(folder, "plan.md");
  await writeFile(path, text, { mode: 0o600 });
  const failure = await lendTerminal((stdio) => runEditor(editor, [path], stdio));
  const saved = await readTextFile(path, "The edited file", LARGEST_EDIT).catch((error) => {
    throw new Refusal(`${messageOf(error)} It is kept at ${path}`);
  });
  await rm(folder, { recursive: true, force: true });
  // Most editors end the last line, which is no edit of the person's.
  return { text: text.endsWith("\n") ? saved.text : saved.text.replace(/\n$/, ""), failure };
}

/** Opens a file of the workspace, by its absolute path, at a line that counts from 0. */
export async function editFile(path: string, line: number, lendTerminal: LendTerminal): Promise<void> {
  const editor = chosenEditor();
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

function chosenEditor(): string {
  const editor = process.env.VISUAL || process.env.EDITOR;
  if (!editor) throw new Refusal("Set $VISUAL or $EDITOR to use an editor of your own.");
  return editor;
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
      ? `The editor "${editor}" was not found.`
      : `The editor "${editor}" ended with ${signal ?? `code ${code}`}.`;
  } finally {
    process.off("SIGINT", ignore);
  }
}
