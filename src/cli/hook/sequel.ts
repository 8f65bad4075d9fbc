// The events between the review of a plan and the start of the work.
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { replaceFile } from "../../io/replace-file.js";
import type { Question, Sequel } from "../agents/agent.js";
import { type Call, type Reply, SILENCE } from "./call.js";
import { recallAll, remember } from "./memory.js";
import { sequelFor } from "./messages.js";

const DECLINED =
  "You closed the review without approving this plan, so plan-review held this prompt back. " +
  "Send it again to implement the plan anyway, without your unsent edits and comments.";

const isSame = (a: string, b: string): boolean => a.trim() === b.trim();

export function answerQuestion(call: Call, question: Question): Reply {
  const { approval } = call.memory.decision ?? {};
  return approval?.mode && isSame(approval.plan, question.plan) ? { answer: question.yes(approval.mode) } : SILENCE;
}

export function passOn(call: Call, sequel: Sequel): Reply {
  if (sequel.startedFrom) takeOver(call, sequel.startedFrom);
  const { decision } = call.memory;
  if (!decision) return SILENCE;
  const { proposed, approval } = decision;
  const onDelivered = (): void => call.remember({ decision: undefined });
  if (!approval) return { answer: (sequel.goesAhead && sequel.refuse?.(DECLINED)) || {}, onDelivered };

  const hasOtherMode = approval.mode && sequel.mode && sequel.mode !== approval.mode;
  const notices = [
    sequel.file && sequel.goesAhead && putBack(sequel.file, approval.plan, proposed),
    hasOtherMode && `${call.agent.title} did not take the mode "${approval.mode}", and is in "${sequel.mode}".`,
  ];
  const context = sequelFor(proposed, approval, sequel);
  const systemMessage = notices.filter(Boolean).join(" ");
  return { answer: { ...(context ? sequel.tell(context) : {}), systemMessage }, onDelivered };
}

export function savePlan(file: string, plan: string): void {
  if (!existsSync(file) || !readFileSync(file).equals(Buffer.from(plan))) replaceFile(file, plan);
}

/** A session that was started from a plan goes on with the history of the one that proposed it. */
function takeOver(call: Call, proposed: string): void {
  const earlier = recallAll().find(
    ({ memory: { cwd, decision } }) => cwd === call.event.cwd && decision && isSame(decision.proposed, proposed),
  );
  if (!earlier || earlier.key === call.key) return;
  call.remember(earlier.memory);
  remember(earlier.key, undefined);
}

/** Only the approved text may be implemented. What else was written there is kept, and the result says where. */
function putBack(file: string, plan: string, proposed: string): string | undefined {
  const found = existsSync(file) ? readFileSync(file, "utf8") : plan;
  const isKnown = isSame(found, plan) || isSame(found, proposed);
  const copy = `${file.replace(/\.md$/, "")}.unreviewed-${Date.now()}.md`;
  if (!isKnown) copyFileSync(file, copy);
  savePlan(file, plan);
  if (isKnown) return undefined;
  return `The plan file changed after your approval, so the approved text was put back. The changed text is in ${copy}`;
}
