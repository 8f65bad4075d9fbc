import { existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { digestOf } from "../../core/plan-text.js";
import { stateFolder } from "../../io/history/state-folder.js";
import { replaceFile } from "../../io/replace-file.js";
import { decodeText } from "../../io/text-file.js";

/** The way back from a text that `setup` wrote. It holds none of the settings, which may have keys in them. */
interface Undo {
  readonly digest: string;
  /** The stretches of the text that were there before, as start and end. There are none if there was no file. */
  readonly kept?: readonly [number, number][];
  /** What a file with no JSON in it held. */
  readonly blank?: string;
}

/** An agent's settings on disk. A link, as into a dotfiles repository, stays a link. */
export class SettingsFile {
  /** Without the BOM. Undefined if there is no file. */
  readonly text: string | undefined;
  private readonly bom: string = "";
  private readonly target: string;
  private readonly undoPath: string;

  constructor(path: string) {
    this.target = targetOf(path);
    this.undoPath = join(stateFolder(), "setup", `${digestOf(path).slice(0, 32)}.json`);
    if (!existsSync(this.target)) return;
    const bytes = readFileSync(this.target);
    this.bom = decodeText(bytes, "it").bom;
    this.text = bytes.toString().slice(this.bom.length);
  }

  /** `before` is the text without our hooks, which `text` only adds to. */
  install(text: string, before: string | undefined): void {
    this.write(text);
    const past = before?.trim() ? { kept: keptIn(text, before) } : { blank: before };
    try {
      mkdirSync(dirname(this.undoPath), { recursive: true, mode: 0o700 });
      replaceFile(this.undoPath, JSON.stringify({ digest: digestOf(text), ...past } satisfies Undo));
    } catch {
      // Without it, removing the hooks may also take an empty `"hooks": {}` along.
    }
  }

  /** The file as it was before `install`, if nothing has changed it since. Only this tells `{}` from `{"hooks": {}}`. */
  beforeInstall(): { text: string | undefined } | undefined {
    const { text } = this;
    if (text === undefined || !existsSync(this.undoPath)) return undefined;
    const { digest, kept, blank }: Undo = JSON.parse(readFileSync(this.undoPath, "utf8"));
    if (digest !== digestOf(text)) return undefined;
    return { text: kept ? kept.map((range) => text.slice(...range)).join("") : blank };
  }

  uninstall(text: string | undefined): void {
    if (text === undefined) rmSync(this.target);
    else this.write(text);
    if (existsSync(this.undoPath)) rmSync(this.undoPath);
  }

  private write(text: string): void {
    mkdirSync(dirname(this.target), { recursive: true });
    replaceFile(this.target, this.bom + text);
  }
}

/** Where a link leads, even if nothing is there yet. */
function targetOf(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
  }
}

/** Stretches of `text` that spell `before`. */
function keptIn(text: string, before: string): [number, number][] {
  const kept: [number, number][] = [];
  let end = 0;
  for (const character of before) {
    const start = text.indexOf(character, end);
    const from = start === end ? (kept.pop()?.[0] ?? 0) : start;
    end = start + character.length;
    kept.push([from, end]);
  }
  return kept;
}
