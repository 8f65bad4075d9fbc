import { paragraphs } from "../../core/messages.js";
import { Refusal } from "../../core/refusal.js";
import { readTextFile } from "../../io/text-file.js";
import { visible } from "../../text/visible.js";
import { filesAsText, verificationAsText } from "../../work/report/text.js";
import type { Verdict } from "../../work/verdict/verdict.js";
import type { Work } from "../../work/work.js";
import type { Report } from "../streams/report.js";
import { checkAsJson } from "./check-json.js";
import { type SubjectArguments, subjectOf } from "./check-subject.js";

export interface CheckArguments extends SubjectArguments {
  readonly json: boolean;
  readonly strict: boolean;
  /** For a review, the file with the agent's replies to the comments. */
  readonly note?: string;
}

/** `plan-review check`: holds the changes in the working tree against a plan. */
export async function runCheck(asked: CheckArguments): Promise<Report> {
  const note = asked.note === undefined ? undefined : await readTextFile(asked.note);
  // Without a terminal, a review is refused before anything is stored for it.
  const terminal = asked.review && new (await import("../terminal/terminal.js")).Terminal();
  const subject = await subjectOf(asked);
  const { session, work } = subject;
  if (note) session.modelSaid(note.text);
  await work.refresh();
  if (asked.verify) await verify(work);
  if (terminal) return (await import("./check-review.js")).reviewWork(terminal, subject, asked.json);

  await subject.close();
  const { verdict } = work;
  // An exit code of 0 would say that nothing is wrong.
  if (verdict.limit) throw new Refusal(verdict.limit);
  const text = asked.json
    ? checkAsJson(verdict, session.work?.scope)
    : visible(paragraphs(filesAsText(verdict), verificationAsText(verdict), asked.verify ? failuresOf(verdict) : ""));
  return { output: `${text}\n`, exitCode: fails(verdict, asked) ? 1 : 0 };
}

async function verify(work: Work): Promise<void> {
  await work.verify(work.verdict.commands.flatMap(({ command, isDue }) => (isDue ? command : [])));
}

function failuresOf({ commands }: Verdict): string {
  const failed = commands.filter(({ status }) => status === "failed" || status === "unclear");
  return paragraphs(...failed.map(({ command, run }) => `$ ${command}\n${run?.output.trimEnd()}`));
}

function fails({ files, commands }: Verdict, { strict, verify }: CheckArguments): boolean {
  if (files.some(({ status, isAccepted }) => status === "not_in_plan" && !isAccepted)) return true;
  if (strict && files.some(({ status, isAccepted }) => status === "not_touched" && !isAccepted)) return true;
  return verify && commands.some(({ status }) => status === "failed");
}
