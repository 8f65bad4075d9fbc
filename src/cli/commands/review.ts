import { realpathSync, statSync } from "node:fs";
import { messageOf } from "../../core/refusal.js";
import { historyNamed, historyOfFile, historyOfPipe } from "../../io/history/histories.js";
import { DiskPlanFiles } from "../../io/plan-files.js";
import type { FileArguments, PlanInput } from "../streams/plan-input.js";
import { type Report, reportOn } from "../streams/report.js";
import { EXIT_CODES, markdownOf, resultOf } from "../streams/result.js";
import { FollowedFile } from "../terminal/followed-file.js";
import { showReview } from "../terminal/show-review.js";
import { StoredReview } from "../terminal/stored-review.js";
import { Terminal } from "../terminal/terminal.js";

export interface ReviewArguments extends FileArguments {
  readonly id?: string;
  readonly json: boolean;
  readonly write: boolean;
}

export async function reviewFile(
  { file: path, id, json, write }: ReviewArguments,
  { plan, old, note }: PlanInput,
): Promise<Report> {
  const terminal = new Terminal();
  const isPiped = path === "-" || /^\/dev\/(?!shm\/)/.test(path);
  const unnamed = isPiped ? historyOfPipe(plan.text) : historyOfFile(path);
  const history = id === undefined ? unnamed : historyNamed("id", id);
  const stored = new StoredReview({ history, name: isPiped ? "This plan" : path, isFile: !isPiped });
  const { session } = stored;
  const notice = stored.begin({ text: plan.text, old: old?.text, note });
  const file = !isPiped && statSync(path).isFile() ? new FollowedFile(path, plan, session) : undefined;
  const { outcome, notices } = await showReview(terminal, { session, notice, file });

  const { round, revision } = session.requirePlan();
  const result = resultOf(outcome, round, revision);
  const onDisk = file?.content ?? plan;
  if (write && revision.text !== onDisk.text && result.decision !== "cancelled") {
    try {
      await new DiskPlanFiles(".", ".").write(realpathSync(path), revision.text, onDisk.fileDigest);
    } catch (error) {
      const settle = (): string => stored.settle(outcome, false);
      return { output: "", exitCode: EXIT_CODES.error, notices: [messageOf(error)], settle };
    }
  }
  const wasEdited = revision.author === "person" && (revision.text !== plan.text || revision.text !== onDisk.text);
  return {
    ...reportOn(result, json ? undefined : markdownOf(outcome, revision, wasEdited), notices),
    settle: (isDelivered) => stored.settle(outcome, isDelivered),
  };
}
