import type { StepProgress } from "../../core/events.js";
import { hasReports } from "../../core/implementation.js";
import type { Implementation } from "../../core/state.js";
import { joined, type Phrase, phrase, type Role, type Span, span } from "../../text/phrase.js";
import type { WorkCheck } from "../../work/check.js";
import type { CheckedFile, FileStatus } from "../../work/files.js";
import { kindOf, NO_REPORTS, oneLine, STATUS_WORDS } from "../../work/text.js";

/** One line of what the check sets above the plan or under a step. Without words, it is a gap. */
export interface ReportLine {
  readonly words: Phrase;
  readonly indent?: number;
  /** Stands at the start of each of its rows, to tell them from the plan's own. */
  readonly bar?: Span;
  readonly file?: CheckedFile;
}

/** For each path, how many lines changed, or why they cannot be counted. */
export type Sizes = ReadonlyMap<string, Phrase>;

const STATES: Record<NonNullable<StepProgress["status"]> | "none", readonly [sign: string, role: Role]> = {
  done: ["✓", "good"],
  started: ["▸", "accent"],
  skipped: ["–", "warning"],
  blocked: ["✗", "removed"],
  none: ["○", "quiet"],
};
const STATUS_ROLES: Record<FileStatus, Role> = { not_in_plan: "warning", not_touched: "accent", changed: "good" };
const GAP: ReportLine = { words: [] };

/** What stands above the plan: the model's claims, and then our measurement. */
export function summaryOf(implementation: Implementation, { files, limit }: WorkCheck, sizes: Sizes): ReportLine[] {
  const marks = implementation.steps.map(({ number, status }) => {
    const [sign, role] = STATES[status ?? "none"];
    return span(role, sign + number);
  });
  const steps = hasReports(implementation)
    ? phrase(span("strong", "Steps"), span("quiet", ", as the model reports  "), joined(marks, " "))
    : phrase(span("quiet", NO_REPORTS));
  const filesWith = (status: FileStatus): CheckedFile[] => files.filter((file) => file.status === status);
  // The longer list goes last, or the untouched files of a long plan would push the changed ones out of view.
  const planned = (["not_touched", "changed"] as const).toSorted((a, b) => filesWith(a).length - filesWith(b).length);
  const groups = (["not_in_plan", ...planned] as const).flatMap((status): ReportLine[] => {
    const group = filesWith(status);
    const heading = phrase(span(STATUS_ROLES[status], `${group.length} ${STATUS_WORDS[status]}`));
    return group.length > 0 ? [{ words: heading }, ...group.map((file) => fileLine(file, sizes))] : [];
  });
  return [
    ...(marks.length > 0 ? [{ words: steps }, GAP] : []),
    { words: phrase(span("strong", "Files"), span("quiet", ", as measured since the handoff")) },
    ...(limit ? [{ words: phrase(span("warning", limit)) }] : []),
    ...groups,
    ...(files.some(({ change }) => change) ? [] : [{ words: phrase(span("quiet", "No file has changed.")) }]),
    GAP,
  ];
}

/** What stands under a step's first item. */
export function linesUnder({ status, note, files }: StepProgress, check: WorkCheck, sizes: Sizes): ReportLine[] {
  const [sign, role] = STATES[status ?? "none"];
  const state = phrase(span(role, `${sign} ${status ?? "not reported"}`), note && span("quiet", ` · Model: ${note}`));
  const edited = files.map((path): ReportLine => {
    const file = check.files.find(({ change }) => change?.path === path || change?.from === path);
    if (!file) return { indent: 2, words: phrase(oneLine(path), span("quiet", "  no longer differs")) };
    const line = fileLine(file, sizes);
    const stray = file.status === "not_in_plan" && span("warning", `  ${STATUS_WORDS.not_in_plan}`);
    return { ...line, words: phrase(line.words, stray) };
  });
  return [{ words: state }, ...edited].map((line) => ({ ...line, bar: span(role, "┆ ") }));
}

function fileLine(file: CheckedFile, sizes: Sizes): ReportLine {
  const kind = file.change && file.change.kind !== "modified" && span("quiet", kindOf(file));
  return { indent: 2, file, words: joined([oneLine(file.path), kind, sizes.get(file.path)], "  ") };
}
