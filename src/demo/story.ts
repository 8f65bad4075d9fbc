import { FIRST_PLAN, SECOND_PLAN } from "../cli/sample-plan.js";
import { type ChatRequest, type Reply, textOf } from "./scripted-model.js";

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

/** In the plan itself, because the review covers the rest of the screen. */
const DISCLAIMER = "> This demo's model is scripted.";

const proposal = (lead: string, plan: string): Reply => ({
  text: `${lead}\n\n<proposed_plan>\n${plan.replace("\n", `\n\n${DISCLAIMER}\n`)}\n</proposed_plan>`,
});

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
      return { text: "Done: see src/retry.js and src/upload.js. That ends the script; Ctrl+D leaves the demo." };
    const retry = approved.includes("double the delay") ? retrySource(5, 200, 2) : retrySource(3, 1000, 1);
    const edits = [
      { oldText: 'network.js";\n', newText: 'network.js";\nimport { withRetry } from "./retry.js";\n' },
      { oldText: "return send(file);", newText: "return withRetry(() => send(file));" },
    ];
    return {
      text: "Approved, so now I may write.",
      calls: [
        { name: "write", input: { path: "src/retry.js", content: retry } },
        { name: "edit", input: { path: "src/upload.js", edits } },
      ],
    };
  }
  if (said("assistant", "<proposed_plan>")) {
    return proposal(
      "Being scripted, I make the same changes whatever you wrote. Press ] to step through them, d for the diff, a to approve.",
      SECOND_PLAN,
    );
  }
  if (followsTools)
    return proposal(
      "Plan Mode refused my write, as it should. In the review, try c to comment and f to send feedback.",
      FIRST_PLAN,
    );
  return {
    text: "I am a scripted model. I will look at the code, and try to write too early.",
    calls: [
      { name: "bash", input: { command: "cd src && cat upload.js" } },
      { name: "write", input: { path: "src/retry.js", content: "// too early\n" } },
    ],
  };
}
