// What the lines of the check's first screen are made of.
import { joined, type Phrase, type Role, type Span, span, type Words } from "../../text/phrase.js";
import { kindOf } from "../../work/report/words.js";
import type { CheckedCommand, CheckedFile, CheckedStep, ManualCheck, StepFile } from "../../work/verdict/verdict.js";
import { countOf } from "./changes/entries.js";

/** One thing to put the cursor on, or a heading. */
export interface Entry {
  /** It names the same thing in the next verdict. */
  readonly key: string;
  /** The indent and a sign. Further rows start where it ends. */
  readonly lead?: Words;
  /** A column before the words. Where there is room, their further rows start after it. */
  readonly head?: Words;
  readonly words: Phrase;
  /** Rows under it, such as what the model says of it. */
  readonly details?: readonly Words[];
  /** The cursor passes over a heading. A section has a blank row above it. */
  readonly heading?: "section" | "phase";
  readonly needsAttention?: boolean;
  readonly file?: CheckedFile;
  readonly step?: CheckedStep;
  readonly command?: CheckedCommand;
  readonly manualCheck?: ManualCheck;
}

export type Look = readonly [sign: string, role: Role];

export const NOT_DUE: Look = ["·", "quiet"];

/** How names and files are shown throughout one screen. */
export interface Style {
  /** Pads a name, so that the facts after it line up. */
  named(name: string, indent: number): string;
  isViewed(file: CheckedFile): boolean;
  /** Words of the model. Those that it gave for several things are written out only the first time. */
  claimed(words: string | undefined): Words;
}

export function sizeOf(file: CheckedFile, lines: StepFile["lines"], style: Style): Words {
  if (!file.change) return undefined;
  const count = countOf(lines);
  const kind =
    (file.change.kind !== "modified" || !count) && quiet(file.change.kind === "added" ? "new" : kindOf(file));
  return joined([count, kind, style.isViewed(file) && quiet("viewed")], " ");
}

export function signOf([sign, role]: Look): Span {
  return span(role, `${sign} `);
}

export function columns(...parts: Words[]): Phrase {
  return joined(parts, "  ");
}

export function quiet(text: string): Span | undefined {
  return text ? span("quiet", text) : undefined;
}
