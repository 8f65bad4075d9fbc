import type { FileChange, FileChanges } from "../core/file-changes.js";
import { Refusal } from "../core/refusal.js";
import type { PlanSession } from "../core/session.js";
import type { Implementation } from "../core/state.js";
import { memo } from "../review/kit/memo.js";
import { diffTexts } from "../text/diff/lines.js";
import type { LiveWork } from "../work/live-work.js";
import { scopeOf } from "../work/scope/read-scope.js";
import { judge } from "../work/verdict/judge.js";
import { placeFiles } from "../work/verdict/place-files.js";

function change(path: string, before: string, after: string): FileChange {
  const { added, removed } = diffTexts(before, after);
  const kind = before ? "modified" : "added";
  return { path, kind, after: "sample", lines: { added, removed }, read: async () => ({ before, after }) };
}

const PACKAGE = '{\n  "name": "backup",\n  "type": "module"\n}\n';
const RETRY =
  'import retry from "p-retry";\n\nexport function withRetry(action) {\n  return retry(action, { retries: 5 });\n}\n';
const RETRY_TEST = `import { withRetry } from "../src/retry.js";

test("it gives back the result", async () => {
  expect(await withRetry(async () => "sent")).toBe("sent");
});
`;
const FAILURE = `> backup@1.0.0 test
> vitest run

 ✓ test/retry.test.js (1 test)
 ✗ test/upload.test.js > an upload that fails twice still arrives
   Error: connection reset
    at upload (src/upload.js:4:10)

 Tests  1 failed | 1 passed (2)`;

/** A dependency that the plan never asked for, and no change where step 2 promised one. */
const CHANGES: FileChanges = {
  files: [
    change(
      "package.json",
      PACKAGE,
      PACKAGE.replace('"module"', '"module",\n  "dependencies": { "p-retry": "^6.2.0" }'),
    ),
    change("src/retry.js", "", RETRY),
    change("test/retry.test.js", "", RETRY_TEST),
  ],
  fromOtherCommits: [],
  unknown: [],
};

/** Takes a session through its approval and some scripted work, all in memory. With `through` it stops after step 1. */
export function implementSample(session: PlanSession, through?: 1): LiveWork {
  const ticket = session.openApproval();
  const scope = scopeOf(ticket.revision.text);
  session.messageStarted(session.approve(ticket, { target: "current", withNotes: false, scope, through }).message);
  session.dispatch({ type: "progressed", step: 1, status: "done", note: "The delay doubles from 200 ms." });
  session.dispatch({ type: "explained", path: "package.json", text: "I used a library for the delays." });
  const run = { command: "npm test", exitCode: 1, output: FAILURE, by: "review", checkpoint: "now" } as const;
  const verify = async (): Promise<void> => session.dispatch({ type: "verified", run });
  if (!through) {
    session.dispatch({ type: "progressed", step: 2, status: "done" });
    void verify();
  }

  const placement = placeFiles(scope, CHANGES.files);
  const measurement = {
    from: "approval",
    to: "now",
    scope,
    changes: CHANGES,
    placement,
    spans: new Map(),
    changedScripts: new Map(),
  };
  const verdictOn = memo((work: Implementation) => judge(work, measurement));
  const refuse = (): Promise<never> => Promise.reject(new Refusal("The sample has no files to change."));
  return {
    get verdict() {
      return verdictOn(session.implementation as Implementation);
    },
    subscribe: () => () => {},
    refresh: async () => {},
    compare: async () => CHANGES,
    verify,
    undo: refuse,
    redo: refuse,
  };
}
