// The scratch project of `npm run demo`, and the files that its scripted model writes there.
export const SAMPLE_PROJECT: Record<string, string> = {
  "package.json": '{ "name": "backup", "type": "module", "scripts": { "test": "node test/retry.test.js" } }\n',
  "src/upload.js": `import { send } from "./network.js";

export function upload(file) {
  return send(file);
}
`,
  "src/network.js": `export async function send(file) {
  if (Math.random() < 0.3) throw new Error("connection reset");
  return { stored: file };
}
`,
};

export const UPLOAD_EDITS = [
  { oldText: 'network.js";\n', newText: 'network.js";\nimport { withRetry } from "./retry.js";\n' },
  { oldText: "return send(file);", newText: "return withRetry(() => send(file));" },
];

/** Without `await`, a rejection passes the `catch` by, and nothing is retried. */
export const REPAIR = { oldText: "return action();", newText: "return await action();" };

export function faultyRetry(backsOff: boolean): string {
  return `import { setTimeout as wait } from "node:timers/promises";

export async function withRetry(action) {
  for (let attempt = 1; ; attempt++) {
    try {
      ${REPAIR.oldText}
    } catch (error) {
      if (attempt === ${backsOff ? 5 : 3}) throw error;
      await wait(${backsOff ? "200 * 2 ** (attempt - 1)" : "1000"});
    }
  }
}
`;
}

export const RETRY_TEST = `import { withRetry } from "../src/retry.js";

let tries = 0;
const failsTwice = async () => {
  if (++tries < 3) throw new Error("connection reset");
};
await withRetry(failsTwice).catch(() => {});
console.log(tries === 3 ? "✓ a failed call is tried again" : \`✗ expected 3 tries, got \${tries}\`);
process.exitCode = tries === 3 ? 0 : 1;
`;
