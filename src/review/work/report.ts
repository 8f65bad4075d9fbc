// A verdict as the lines of the check's first screen.

import { plural } from "../../core/plan-text.js";
import { capitalized, stepsNamed } from "../../core/step-names.js";
import { padEnd, widthOf } from "../../text/cells.js";
import { joined, type Phrase, phrase, type Role, type Span, span, type Words } from "../../text/phrase.js";
import { visible } from "../../text/visible.js";
import { verdictLine } from "../../work/report/verdict-line.js";
import { endingOf, kindOf, oneLine, STATUS_WORDS, stateOf } from "../../work/report/words.js";
import type {
  CheckedCommand,
  CheckedFile,
  CheckedStep,
  ManualCheck,
  StepFile,
  Verdict,
} from "../../work/verdict/verdict.js";
import { titleOfStep } from "../decide/scope-words.js";
import type { ScreenContext } from "../kit/screen.js";

/** One thing to put the cursor on, or a heading. */
export interface Entry {
  /** It names the same thing in the next verdict. */
  readonly key: string;
  /** The indent and a sign. Further rows start where it ends. */
  readonly lead?: Words;
  readonly words: Phrase;
  /** Rows under it, such as what the model says of it. */
  readonly details?: readonly Words[];
  readonly isHeading?: boolean;
  readonly needsAttention?: boolean;
  readonly file?: CheckedFile;
  readonly step?: CheckedStep;
  readonly command?: CheckedCommand;
  readonly manualCheck?: ManualCheck;
}

type Look = readonly [sign: string, role: Role];

const COMMAND_LOOKS: Record<CheckedCommand["status"], Look> = {
  passed: ["✓", "good"],
  failed: ["✗", "removed"],
  unclear: ["?", "warning"],
  stale: ["○", "warning"],
  not_run: ["○", "warning"],
};
/** Green is kept for what we measured, so a step that is said to be done has none. */
const STEP_LOOKS: Record<CheckedStep["state"], Look> = {
  done: ["✓", "accent"],
  started: ["▸", "accent"],
  skipped: ["–", "warning"],
  blocked: ["✗", "removed"],
  open: ["○", "quiet"],
  not_due: ["·", "quiet"],
};
/** A line that has these breaks only at them, if it can. */
export const SEPARATOR = span("quiet", " · ");
/** A longer name does not push the facts of the others to the right. */
const MOST_NAME_CELLS = 36;

/** What needs attention comes first. Every file of the verdict is listed, except those that other commits brought. */
export function entriesOf(verdict: Verdict, context: Pick<ScreenContext, "keyOf">): Entry[] {
  const { commands, manualChecks, files, steps, limit } = verdict;
  const names = [...files.map(({ path }) => path), ...commands.map(({ command }) => command)];
  const cells = names
    .map((name) => widthOf(visible(name)))
    .reduce((most, each) => (each > MOST_NAME_CELLS ? most : Math.max(most, each)), 0);
  const named: Namer = (name, indent) => padEnd(visible(oneLine(name)), cells + 4 - indent);

  const unknown = files.filter(({ status }) => status === "unknown");
  const departures = files.filter(({ status, isAlarm, isAccepted }) => status !== "unknown" && (isAlarm || isAccepted));
  const listed = new Set([...unknown, ...departures, ...steps.flatMap((step) => step.files.map(({ file }) => file))]);
  const others = files.filter((file) => !listed.has(file) && file.status !== "other_commits");
  const brought = files.filter(({ status }) => status === "other_commits").length;
  const blind: Entry[] = limit
    ? [{ key: "limit", lead: signOf(["?", "warning"]), words: [span("warning", limit)] }]
    : [];
  const headCells = steps.reduce((most, step) => Math.max(most, headOf(step).length), 0);
  const isReported = steps.some(({ source }) => source === "model");
  return [
    verdictEntry(verdict, context),
    ...section("Verification", "as measured", [
      ...commands.map((command) => commandEntry(command, named)),
      ...manualChecks.map(manualEntry),
    ]),
    ...section(
      "Departures from the plan",
      "as measured",
      departures.map((file) => departureEntry(file, steps, named)),
    ),
    ...section("Not known", "could not be measured", [
      ...blind,
      ...unknown.map((file) => departureEntry(file, steps, named)),
    ]),
    ...section(
      "Steps",
      isReported ? "as the model reports; their files as measured" : "judging by their files",
      steps.flatMap((step) => stepEntries(step, headCells, named)),
    ),
    ...section(steps.length > 0 ? "Other files" : "Files", "as measured", [
      ...others.map((file) => fileEntry({ file, lines: file.change?.lines }, "other", 2, named)),
      ...(brought > 0
        ? [
            {
              key: "commits",
              lead: "  ",
              words: [span("quiet", `${plural(brought, "file")} ${STATUS_WORDS.other_commits}`)],
            },
          ]
        : []),
    ]),
  ];
}

/** Pads a name, so that the facts after it line up. */
type Namer = (name: string, indent: number) => string;

/** The names that the one line gives in brackets are listed right under it here. */
function verdictEntry(verdict: Verdict, context: Pick<ScreenContext, "keyOf">): Entry {
  const parts = verdictLine(verdict).parts.map(({ text, tone }) => {
    const short = text.replace(/ \(.*\)$/, "");
    return tone === "plain" ? short : span(tone, short);
  });
  const later = verdict.steps.filter(({ state }) => state === "not_due");
  const offer = (fact: string, command: "diff" | "remaining", effect: string): Words => [
    quiet(`${fact}: `),
    span("accent", context.keyOf(command)),
    quiet(` ${effect}.`),
  ];
  const waiting = `${capitalized(stepsNamed(later, "–"))} not approved yet`;
  return {
    key: "verdict",
    words: joined(parts, SEPARATOR),
    details: [
      verdict.lastLook && offer("Files changed since your last look", "diff", "shows how"),
      later.length > 0 && offer(waiting, "remaining", "approves more"),
    ],
  };
}

function section(title: string, source: string, entries: readonly Entry[]): Entry[] {
  const heading = { key: title, isHeading: true, words: phrase(span("strong", title), span("quiet", `  ${source}`)) };
  return entries.length > 0 ? [heading, ...entries] : [];
}

function commandEntry(command: CheckedCommand, named: Namer): Entry {
  const { status, isDue, run, expects, changedScripts } = command;
  const isLater = !isDue && !run;
  const look: Look = isLater ? STEP_LOOKS.not_due : COMMAND_LOOKS[status];
  const facts = [
    status === "stale" && "files changed since",
    status !== "passed" && endingOf(command),
    run?.by === "model" && "run by the model",
  ].filter(Boolean);
  return {
    key: `command:${command.command}`,
    command,
    needsAttention: status === "failed" || status === "unclear",
    lead: signOf(look),
    words: columns(
      named(command.command, 2),
      span(look[1], isLater ? "not due" : status.replace("_", " ")),
      quiet(facts.join(" · ")),
    ),
    details: [
      expects && quiet(`The plan expects: ${expects}`),
      changedScripts.length > 0 && span("warning", `The work changed what it runs: ${changedScripts.join(", ")}`),
    ],
  };
}

function manualEntry(manualCheck: ManualCheck): Entry {
  const { text, isDue, isTicked } = manualCheck;
  return {
    key: `manual:${text}`,
    manualCheck,
    lead: signOf(isTicked ? ["☑", "good"] : ["☐", isDue ? "accent" : "quiet"]),
    words: columns(text, quiet(isTicked ? "ticked by you" : isDue ? "for you to try" : "not due")),
  };
}

function departureEntry(file: CheckedFile, steps: readonly CheckedStep[], named: Namer): Entry {
  const { path, status, reason, isAccepted, isAlarm, claim } = file;
  const doubted = steps.find(({ doubts }) => doubts.includes(path));
  const what = doubted ? `not touched, but ${doubted.label} is called done` : (reason ?? STATUS_WORDS[status]);
  return {
    key: `departure:${path}`,
    file,
    needsAttention: isAlarm,
    lead: signOf(isAccepted ? ["✓", "quiet"] : [status === "unknown" ? "?" : "!", "warning"]),
    words: columns(
      named(path, 2),
      sizeOf(file, file.change?.lines),
      isAccepted ? quiet(`${what} · accepted`) : span("warning", what),
    ),
    details: [claimed(claim)],
  };
}

/** Such as "Step 2 done". */
function headOf(step: CheckedStep): string {
  const isTicked = step.source === "plan" && step.doubts.length === 0;
  return `${step.label} ${isTicked ? "ticked in the plan" : stateOf(step)}`;
}

function stepEntries(step: CheckedStep, headCells: number, named: Namer): Entry[] {
  const { number, state, note, doubts, files } = step;
  const title = titleOfStep(step);
  const look: Look = doubts.length > 0 ? ["!", "warning"] : STEP_LOOKS[state];
  const entry: Entry = {
    key: `step:${number}`,
    step,
    needsAttention: state === "blocked",
    lead: signOf(look),
    words: columns(span(look[1], headOf(step).padEnd(headCells)), state === "not_due" ? quiet(title) : title),
    details: [!files.some(({ file }) => note && file.claim === note) && claimed(note)],
  };
  const own = files.filter(
    ({ file }) => file.status !== "unknown" && !(file.status === "not_in_plan" && (file.isAlarm || file.isAccepted)),
  );
  return [entry, ...own.map((file) => fileEntry(file, entry.key, 4, named))];
}

function fileEntry({ file, lines, isEarly }: StepFile, within: string, indent: number, named: Namer): Entry {
  const { path, status, reason, isAlarm } = file;
  const name = named(path, indent);
  const state =
    status === "related" ? `related: ${reason}` : status !== "changed" && status !== "not_due" && STATUS_WORDS[status];
  return {
    key: `${within}:${path}`,
    file,
    lead: " ".repeat(indent),
    words: columns(
      file.change && status !== "related" ? name : quiet(name),
      sizeOf(file, lines),
      state && span(isAlarm ? "warning" : "quiet", state),
      isEarly && span("warning", "changed before its step"),
    ),
  };
}

function sizeOf(file: CheckedFile, lines: StepFile["lines"]): Words {
  if (!file.change) return undefined;
  const counts = [
    lines?.added && span("added", `+${lines.added}`),
    lines?.removed && span("removed", `−${lines.removed}`),
  ];
  const kind =
    (file.change.kind !== "modified" || !lines) && quiet(file.change.kind === "added" ? "new" : kindOf(file));
  return joined([...counts.map((count) => count || undefined), kind], " ");
}

function claimed(words: string | undefined): Words {
  return words && phrase(quiet("The model says: "), span("own", words));
}

function signOf([sign, role]: Look): Span {
  return span(role, `${sign} `);
}

function columns(...parts: Words[]): Phrase {
  return joined(parts, "  ");
}

function quiet(text: string): Span | undefined {
  return text ? span("quiet", text) : undefined;
}
