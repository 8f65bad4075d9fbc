// A verdict as the lines of the check's first screen.

import { plural } from "../../core/plan-text.js";
import type { Implementation } from "../../core/state.js";
import { capitalized, stepsNamed } from "../../core/step-names.js";
import { hasNewReply } from "../../core/threads.js";
import { padEnd, widthOf } from "../../text/cells.js";
import { joined, phrase, span, type Words } from "../../text/phrase.js";
import { visibleLine } from "../../text/visible.js";
import { verdictLine } from "../../work/report/verdict-line.js";
import { endingOf, STATUS_WORDS, sourcesOf } from "../../work/report/words.js";
import type { CheckedCommand, CheckedFile, CheckedStep, ManualCheck, Verdict } from "../../work/verdict/verdict.js";
import type { ScreenContext } from "../kit/screen.js";
import { versionOf } from "./changes/entries.js";
import { hasNews } from "./changes/looks.js";
import { columns, type Entry, type Look, NOT_DUE, quiet, type Style, signOf, sizeOf } from "./entry.js";
import { fileEntry, stepEntries } from "./step-entries.js";
import { isFailure } from "./verifying.js";

const COMMAND_LOOKS: Record<CheckedCommand["status"], Look> = {
  passed: ["✓", "good"],
  failed: ["✗", "removed"],
  unclear: ["?", "warning"],
  stale: ["○", "warning"],
  not_run: ["○", "warning"],
};
const TICKED: Look = ["☑", "good"];
/** A line that has these breaks only at them, if it can. */
export const SEPARATOR = span("quiet", " · ");
/** A longer name does not push the facts of the others to the right. */
const MOST_NAME_CELLS = 44;

/** What needs attention comes first. Every file of the verdict is listed, except those that other commits brought. */
export function entriesOf(verdict: Verdict, work: Implementation, context: ScreenContext): Entry[] {
  const { commands, manualChecks, files, steps, limit } = verdict;
  const names = [...files.map(({ path }) => path), ...commands.map(({ command }) => command)];
  const cells = names
    .map((name) => widthOf(visibleLine(name)))
    .reduce((most, each) => (each > MOST_NAME_CELLS ? most : Math.max(most, each)), 0);
  const viewed = new Map(work.viewed.map(({ path, version }) => [path, version]));
  const said = new Set<string>();
  const style: Style = {
    named: (name, indent) => padEnd(visibleLine(name), cells + 4 - indent),
    isViewed: ({ path, change }) => change !== undefined && viewed.get(path) === versionOf(change),
    claimed(words) {
      if (!words || said.has(words)) return undefined;
      said.add(words);
      return phrase(quiet("The model says: "), span("own", words));
    },
  };

  const unknown = files.filter(({ status }) => status === "unknown");
  const departures = files.filter(({ status, isAlarm, isAccepted }) => status !== "unknown" && (isAlarm || isAccepted));
  const listed = new Set([...unknown, ...departures, ...steps.flatMap((step) => step.files.map(({ file }) => file))]);
  const others = files.filter((file) => !listed.has(file) && file.status !== "other_commits");
  const brought = files.filter(({ status }) => status === "other_commits").length;
  const blind: Entry[] = limit
    ? [{ key: "limit", lead: signOf(["?", "warning"]), words: [span("warning", limit)] }]
    : [];
  const isReported = steps.some(({ source }) => source === "model");
  return [
    verdictEntry(verdict, work, context),
    ...section("Verification", "as measured", [
      ...commands.map((command) => commandEntry(command, style)),
      ...manualChecks.map(manualEntry),
    ]),
    ...section(
      "Departures from the plan",
      "as measured",
      departures.map((file) => departureEntry(file, steps, style)),
    ),
    ...section("Not known", "could not be measured", [
      ...blind,
      ...unknown.map((file) => departureEntry(file, steps, style)),
    ]),
    ...section(
      "Steps",
      isReported ? "as the model reports; their files as measured" : "judging by their files",
      stepEntries(steps, work.scope?.phases ?? [], style),
    ),
    ...section(steps.length > 0 ? "Other files" : "Files", "as measured", [
      ...others.map((file) => fileEntry({ file, lines: file.change?.lines }, "other", 2, style)),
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

/** The names that the one line gives in brackets are listed right under it here. */
function verdictEntry(verdict: Verdict, work: Implementation, context: ScreenContext): Entry {
  const parts = verdictLine(verdict, { isUnderWay: context.session.isRunning }).parts.map(({ text, tone }) => {
    const short = text.replace(/ \(.*\)$/, "");
    return tone === "plain" ? short : span(tone, short);
  });
  const later = verdict.steps.filter(({ state }) => state === "not_due");
  const offer = (fact: string, command: "diff" | "remaining", effect: string): Words => [
    quiet(`${fact}: `),
    span("accent", context.keyOf(command)),
    quiet(` ${effect}.`),
  ];
  const replies = work.round.comments.filter((thread) => thread.file?.isDiff && hasNewReply(thread)).length;
  const news = [hasNews(verdict, work) && "Changes", replies > 0 && plural(replies, "reply", "replies")].filter(
    Boolean,
  );
  const waiting = `${capitalized(stepsNamed(later, "–"))} not approved yet`;
  return {
    key: "verdict",
    words: joined(parts, SEPARATOR),
    details: [
      news.length > 0 && offer(`${news.join(" and ")} since your last look`, "diff", "shows what is new"),
      later.length > 0 && offer(waiting, "remaining", "approves more"),
    ],
  };
}

function section(title: string, source: string, entries: readonly Entry[]): Entry[] {
  const heading: Entry = {
    key: title,
    heading: "section",
    words: phrase(span("strong", title), span("quiet", `  ${source}`)),
  };
  return entries.length > 0 ? [heading, ...entries] : [];
}

function commandEntry(command: CheckedCommand, style: Style): Entry {
  const { status, isDue, run, expects, changedScripts } = command;
  const isLater = !isDue && !run;
  const look: Look = isLater ? NOT_DUE : status === "passed" && command.isTicked ? TICKED : COMMAND_LOOKS[status];
  const facts = [
    status === "stale" ? `${command.lastResult}, but files changed since` : status !== "passed" && endingOf(command),
    ...(status === "stale" ? [] : sourcesOf(command)),
  ].filter(Boolean);
  return {
    key: `command:${command.command}`,
    command,
    needsAttention: isFailure(command),
    lead: signOf(look),
    words: columns(
      style.named(command.command, 2),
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
    lead: signOf(isTicked ? TICKED : ["☐", isDue ? "accent" : "quiet"]),
    words: columns(text, quiet(isTicked ? "ticked by you" : isDue ? "for you to try" : "not due")),
  };
}

function departureEntry(file: CheckedFile, steps: readonly CheckedStep[], style: Style): Entry {
  const { path, status, reason, isAccepted, isAlarm, claim } = file;
  const doubted = steps.find(({ doubts }) => doubts.includes(path));
  const what = doubted ? `not touched by ${doubted.label.toLowerCase()}` : (reason ?? STATUS_WORDS[status]);
  return {
    key: `departure:${path}`,
    file,
    needsAttention: isAlarm,
    lead: signOf(isAccepted ? ["✓", "quiet"] : [status === "unknown" ? "?" : "!", "warning"]),
    words: columns(
      style.named(path, 2),
      sizeOf(file, file.change?.lines, style),
      isAccepted ? quiet(`${what} · accepted`) : span("warning", what),
    ),
    details: [style.claimed(claim)],
  };
}
