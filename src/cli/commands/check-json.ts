import { type Scope, shellLineOf } from "../../core/scope.js";
import type { Verdict } from "../../work/verdict/verdict.js";

/** What `check --json` prints. Lines count from 1, and a renamed file is listed under both of its names. */
export function checkAsJson(verdict: Verdict, scope: Scope | undefined): string {
  const json = JSON.stringify({
    steps: (scope?.steps ?? []).map(({ number, title, line }) => ({ number, title, line: line + 1 })),
    files: verdict.files.flatMap(({ path, status, reason, change }) =>
      [path, ...(change?.from ? [change.from] : [])].map((each) => ({
        path: each,
        status: status === "related" ? "changed" : status,
        reason,
      })),
    ),
    verification: verdict.commands.map(({ command, status }) => {
      const written = scope?.commands.find((each) => shellLineOf(each) === command);
      return { command: written?.command ?? command, folder: written?.folder, status };
    }),
  });
  // JSON escapes only the first 32 control characters, and a terminal obeys others too.
  return json.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}
