import { parse } from "unbash";
import type { Passage } from "./passages.js";
import { startsWithProgram } from "./purpose.js";
import { pattern, wordOf } from "./vocabulary.js";

/** Something that may be a command, with the plan's words before it and on what it should do. */
export interface Candidate {
  readonly command: string;
  readonly lead: string;
  readonly outcome: string;
  readonly folder?: string;
}

export const SPAN = /(?<!`)(`{1,3})([^`]{1,2000})\1/g;
const SHELL = /^(?:(?:ba|z)?sh|shell|console|shell-session|terminal|powershell|pwsh|cmd|text|)$/i;
export const PASSES = pattern(
  wordOf("pass(?:es|ing)? green succeeds? clean exits?_(?:with_)?(?:code_)?0", "(?<!不)通过 成功 통과"),
);
/** Such as "in `web/`" and "from the `web` folder". A bare word may as well be a branch or a container. */
const IN_FOLDER = String.raw`\b(?:in|from|inside) (?:the )?\x60(?:\./)?(\w[\w-]*(?:/\w[\w-]*)*)(?:/\x60|(?<=\w/[\w-]+)\x60|\x60(?= (?:folder|directory)))(?: folder| directory)?`;
const FOLDER_BEFORE = new RegExp(String.raw`(?:^\W*|[.;] |\brun )${IN_FOLDER}[,:]?(?: run)?:? ?$`, "i");
const FOLDER_AFTER = new RegExp(String.raw`^ \(?(?:run )?${IN_FOLDER}`, "i");
/** The commands of a series share their folder. */
const SERIES_AFTER = /^(?:(?:,|,? and|,? then) `[^`]+`)+/;
const SERIES_BEFORE = /(?:`[^`]+`(?:,|,? and|,? then) )+$/;
/** As in "Run the whole suite with npm test". */
const CLOSING_COMMAND =
  /(?<=\b(?:Run|Test|Verify) (?:[^`]{0,80} with )?)(?:npm|pnpm|yarn|bun) (?:test|run \w[\w:-]*)(?=\.?$)/;
/** The words around a command are read this far, which keeps the cost linear. */
const REACH = 300;

/** What looks like a command in a passage. An `Expected:` line after it is part of its outcome. */
export function candidatesAt(passages: readonly Passage[], index: number): Candidate[] {
  const { code, checks, text } = passages[index] as Passage;
  const next = passages[index + 1];
  const expected =
    next && /^(?:expect|预期|期望)/i.test(next.label ?? "")
      ? `Expected: ${next.text.replace(/^\W*expected\W+/i, "")}`
      : "";
  const above = passages[index - 1]?.text || passages[index - 2]?.text || "";
  return (code ? inBlock(code, above) : inProse(withBackticks(text, checks !== undefined)))
    .filter(({ command }) => startsWithProgram(command) || (checks === "given" && /^`[a-z-]+`$/.test(text)))
    .map((each) => ({ ...each, outcome: `${each.outcome} ${expected}`.trim() }));
}

function folderBetween(before: string, after: string): string | undefined {
  const found =
    FOLDER_AFTER.exec(after.replace(SERIES_AFTER, "")) ?? FOLDER_BEFORE.exec(before.replace(SERIES_BEFORE, ""));
  return found?.[1];
}

/** "Verify: npm test" gives a command, and "Verify: make sure that it builds" does not. */
function withBackticks(written: string, isAmongChecks: boolean): string {
  if (!isAmongChecks) return written.replace(CLOSING_COMMAND, "`$&`");
  const text = written.replace(/^Run: (?!.*`)/, "");
  const isCommand = /^(?:npm|pnpm|yarn|bun|npx|cargo|go|make|pytest|uv|\.\/\S+)(?: [ -_a-~]*[^.`])?$/.test(text);
  return isCommand && !PASSES.test(text) && !/ (?:sure|to|the|and) /.test(text) ? `\`${text}\`` : text;
}

function inProse(text: string): Candidate[] {
  const spans = [...text.matchAll(SPAN)];
  const blanked = text.replace(SPAN, (span) => "\0".repeat(span.length));
  return spans.map(({ 0: span, 2: code = "", index }, at) => {
    const nextCommand = spans.slice(at + 1, at + 6).find((each) => each[2]?.includes(" "));
    const end = index + span.length;
    return {
      command: code.trim().replace(/^\$ /, ""),
      lead: blanked.slice(Math.max(0, index - REACH), index).replace(/[\0*_]/g, ""),
      outcome: text.slice(end, Math.min(end + REACH, nextCommand?.index ?? text.length)).trim(),
      folder: folderBetween(text.slice(Math.max(0, index - REACH), index), text.slice(end, end + REACH)),
    };
  });
}

/** Each line that is a command, without its prompt and comment. A `cd` or an `export` goes with the lines after it. */
function inBlock({ info, lines }: NonNullable<Passage["code"]>, above: string): Candidate[] {
  const lead = above.replace(/[`*]/g, "");
  const folder = folderBetween(above.slice(-REACH), "");
  const source = lines
    .map((line) => line.trim())
    .join("\n")
    .replace(/ ?\\\n|(?<=&&|\|)\n/g, " ");
  if (!SHELL.test(info)) return [];
  // A script, or a block with a heredoc or a loop, cannot be taken apart line by line. It is only listed.
  if (/^#!|^set -\w*e|<<-? ?['"]?\w|^(?:done|fi|esac|\})$/m.test(source))
    return [{ command: `the script that begins: ${/^[^#\n].*/m.exec(source)?.[0]} …`, lead, outcome: "" }];
  const hasPrompts = /^\$ /m.test(source);
  const candidates: Candidate[] = [];
  let setUp: string[] = [];
  let comment = "";
  const all = source.split("\n");
  for (const [index, written] of all.entries()) {
    if (written === "" || written.startsWith("#")) comment = written;
    if (written === "" || written.startsWith("#") || (hasPrompts && !written.startsWith("$ "))) continue;
    const line = written.replace(/^\$ /, "");
    const script = parse(line);
    const end = script.errors?.length ? line.length : (script.commands.at(-1)?.end ?? 0);
    const command = /^\s*&/.test(line.slice(end)) ? line : line.slice(0, end).trim();
    if (/^(?:cd|export|source|\.) [^&;|]*$/.test(command)) {
      if (/^cd (?!\.\.)/.test(command)) setUp = setUp.filter((each) => !each.startsWith("cd "));
      setUp = [...setUp.slice(-4), command];
      continue;
    }
    const below = /^# ?(?:expect|should|→|=>)/i.test(all[index + 1] ?? "") ? all[index + 1] : "";
    const outcome = (line.slice(end).trim() || below || comment).replace(/^# ?/, "");
    const prefix = command.startsWith("cd ") ? setUp.filter((each) => !each.startsWith("cd ")) : setUp;
    if (startsWithProgram(command) && !/ (?:should|must) /.test(command))
      candidates.push({ command: [...prefix, command].join(" && "), lead, outcome, folder });
    comment = "";
  }
  return candidates;
}
