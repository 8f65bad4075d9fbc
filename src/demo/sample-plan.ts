import { applyEdits, type Edit } from "../core/edits.js";

/** The plan of the demo scenes and of the scripted demo, before and after one round of feedback. */
export const FIRST_PLAN = `# Plan: retry failed uploads

Uploads fail for good on a brief network error. Retry them, so that a nightly backup survives a dropped connection.

## Steps

1. Add \`withRetry()\` in \`src/retry.js\`.
   - Try 3 times, with a fixed delay of 1 second.
   - Retry on **every** error.
2. Wrap the \`send()\` call in \`src/upload.js\`:
   \`\`\`js
   return withRetry(() => send(file));
   \`\`\`
3. Log each failed try with its cause.

## Files

| File | Change | Risk |
| --- | --- | --- |
| \`src/retry.js\` | New helper | low |
| \`src/upload.js\` | Call the helper | low |

## Risks

- A slow server makes each upload take longer to fail.
- A repeated upload could be stored twice.

## Verification

- [ ] \`npm test\` passes
- [ ] An upload that fails twice still arrives

## Left out

Resuming a partly sent file.`;

export const SAMPLE_EDITS: readonly Edit[] = [
  { oldText: "3 times, with a fixed delay of 1 second.", newText: "5 times, and double the delay after each try." },
  {
    oldText: "on **every** error.",
    newText: "on **every** error.\n   - Start at 200 ms, so that one hiccup costs little.",
  },
  { oldText: "3. Log each failed try with its cause.\n", newText: "" },
  { oldText: "Call the helper | low", newText: "Call the helper | medium" },
];

export const SECOND_PLAN = applyEdits(FIRST_PLAN, SAMPLE_EDITS);
