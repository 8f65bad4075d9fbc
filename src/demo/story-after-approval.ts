// The scripted model builds what was approved, with a fault and a stray file, and mends the fault when it is told of it.
import { faultyRetry, REPAIR, RETRY_TEST, UPLOAD_EDITS } from "./sample-project.js";
import type { Reply } from "./scripted-model.js";

type Call = NonNullable<Reply["calls"]>[number];

export const ANY_ANSWER = "A real model would answer you here. Being scripted, I can only say: good point.";

const [BUILDING, REPAIRING] = ["Approved, so now I may write.", "I left out an `await`, so nothing was retried."];
const END = "That ends the script; Ctrl+D leaves the demo.";

export interface Conversation {
  /** The latest message of this role that has these words. */
  said(role: string, words: string): string | undefined;
  /** What the person has sent since the model last spoke. */
  readonly news: string;
  readonly lastWords: string;
  readonly followsTools: boolean;
}

export function commentsIn(feedback: string): number[] {
  return [...feedback.matchAll(/^Comment (\d+), on /gm)].map(([, number]) => Number(number));
}

export function afterApproval({ said, news, lastWords, followsTools }: Conversation, plan: string): Reply {
  const approval = said("user", "The plan's steps:") ?? "";
  const next = approval.includes("[not approved yet]") ? "r in the check approves the rest." : END;
  if (followsTools) {
    if (lastWords.includes(REPAIRING)) return { text: `Mended: /plan and T will show it. ${next}` };
    const isFaulty = isToDo(approval, 1);
    return {
      text: isFaulty
        ? "Done, and all tests pass. Or so I say: /plan opens the check, and T runs them."
        : `Done. ${next}`,
    };
  }
  if (news.includes("The plan's steps:")) return { text: BUILDING, calls: build(approval, plan) };

  const answers = commentsIn(news).map((number) => `Comment ${number}: ${ANY_ANSWER}`);
  if (!news.includes("Verification failed") || said("assistant", REPAIRING))
    return { text: answers.join("\n\n") || `My script has no answer to that. ${next}` };
  const calls = [{ name: "edit", input: { path: "src/retry.js", edits: [REPAIR] } }];
  return { text: [REPAIRING, ...answers].join("\n\n"), calls };
}

/** A step that is done, or not approved yet, has that in brackets. One that the person dropped is not listed. */
function isToDo(approval: string, step: number): boolean {
  return new RegExp(`^${step}\\. .*[^\\]\\n]$`, "m").test(approval.split("The plan's steps:")[1] ?? "");
}

function build(approval: string, plan: string): Call[] {
  const steps: Call[][] = [
    [
      { name: "write", input: { path: "src/retry.js", content: faultyRetry(plan.includes("double the delay")) } },
      { name: "write", input: { path: "test/retry.test.js", content: RETRY_TEST } },
      { name: "bash", input: { command: "echo 'try a longer delay?' > notes.txt" } },
    ],
    [{ name: "edit", input: { path: "src/upload.js", edits: UPLOAD_EDITS } }],
  ];
  return steps.flatMap((calls, index) => {
    const report = (status: string): Call => ({ name: "plan_progress", input: { step: index + 1, status } });
    return isToDo(approval, index + 1) ? [report("started"), ...calls, report("done")] : [];
  });
}
