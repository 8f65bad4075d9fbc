import { FIRST_PLAN, SAMPLE_EDITS } from "./sample-plan.js";
import { type ChatRequest, type Reply, textOf } from "./scripted-model.js";

type Call = NonNullable<Reply["calls"]>[number];

export const TASK = "Retry uploads that fail";

const UPLOAD = `import { send } from "./network.js";

export function upload(file) {
  return send(file);
}
`;

export const SAMPLE_PROJECT: Record<string, string> = {
  "package.json": '{ "name": "backup", "type": "module" }\n',
  "src/upload.js": UPLOAD,
  "src/network.js":
    'export async function send(file) {\n  if (Math.random() < 0.3) throw new Error("connection reset");\n  return { stored: file };\n}\n',
};

function retrySource(tries: number, firstDelay: number, growth: number): string {
  return `import { setTimeout as wait } from "node:timers/promises";

export async function withRetry(action) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await action();
    } catch (error) {
      if (attempt === ${tries}) throw error;
      await wait(${firstDelay} * ${growth} ** (attempt - 1));
    }
  }
}
`;
}

const REPLY = "A real model would answer you here. Being scripted, I can only say: good point.";

/** Replies to each comment in the feedback, and the first time also edits the plan. */
function revision(feedback: string, isFirst: boolean): Reply {
  const numbers = [...feedback.matchAll(/^Comment (\d+), on /gm)].map(([, number]) => Number(number));
  const replies = numbers.map((comment) => ({ comment, text: REPLY }));
  const text = isFirst
    ? "Being scripted, I make the same edits whatever you wrote. Press ] to step through them, d for the diff, a to approve."
    : "My script has no more edits for this plan. Edit it yourself with e, or press a to approve.";
  const input = isFirst ? { edits: SAMPLE_EDITS, replies } : { replies };
  return isFirst || replies.length > 0 ? { text, calls: [{ name: "revise_plan", input }] } : { text };
}

/** The demo's fixed replies. It goes by where the conversation stands, and understands none of it. */
export function tellStory({ messages }: ChatRequest): Reply {
  const said = (role: string, words: string): string | undefined =>
    messages
      .filter((message) => message.role === role)
      .map(textOf)
      .findLast((text) => text.includes(words));
  const followsTools = messages.at(-1)?.role === "tool";

  if (!said("user", "<plan_mode_contract")?.includes('mode="planning"')) {
    const approved = said("user", "<approved_plan");
    if (!approved) return { text: `I am a scripted model, and know one task: /plan ${TASK}` };
    if (said("assistant", "Approved, so"))
      return {
        text: "Done, and I also left a file that the plan never mentions. /plan check finds it. That ends the script; Ctrl+D leaves the demo.",
      };
    const retry = approved.includes("double the delay") ? retrySource(5, 200, 2) : retrySource(3, 1000, 1);
    const edits = [
      { oldText: 'network.js";\n', newText: 'network.js";\nimport { withRetry } from "./retry.js";\n' },
      { oldText: "return send(file);", newText: "return withRetry(() => send(file));" },
    ];
    // The person may have dropped a step, and then there is none with that number.
    const asStep = (step: number, call: Call): Call[] => {
      const report = (status: string): Call => ({ name: "plan_progress", input: { step, status } });
      const isListed = approved.split("The plan's steps:")[1]?.includes(`\n${step}. `);
      return isListed ? [report("started"), call, report("done")] : [call];
    };
    return {
      text: "Approved, so now I may write.",
      calls: [
        ...asStep(1, { name: "write", input: { path: "src/retry.js", content: retry } }),
        ...asStep(2, { name: "edit", input: { path: "src/upload.js", edits } }),
        { name: "bash", input: { command: "echo 'try a longer delay?' > notes.txt" } },
      ],
    };
  }
  if (said("assistant", "<proposed_plan>")) {
    // The edits fail if the person has changed the same lines, and the replies then go out alone.
    const lastTurn = messages.findLastIndex(
      (each) => each.role === "assistant" && (!followsTools || each !== messages.at(-2)),
    );
    const feedback = messages
      .slice(lastTurn)
      .map(textOf)
      .find((text) => text.startsWith("Feedback on"));
    return revision(feedback ?? "", !said("assistant", "Being scripted"));
  }
  if (followsTools) {
    const note =
      "This demo's model is scripted. Plan Mode refused my write, as it should. Try c to comment, then f to send.";
    return { text: `${note}\n\n<proposed_plan>\n${FIRST_PLAN}\n</proposed_plan>` };
  }
  return {
    text: "I am a scripted model. I will look at the code, and try to write too early.",
    calls: [
      { name: "bash", input: { command: "cd src && cat upload.js" } },
      { name: "write", input: { path: "src/retry.js", content: "// too early\n" } },
    ],
  };
}
