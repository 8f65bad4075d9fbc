import { realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { changesSince } from "../../io/changes/since-commit.js";
import { DiskWorkspace } from "../../io/workspace.js";
import { stepsOf } from "../../text/plan/steps.js";
import { visible } from "../../text/visible.js";
import { checkFiles } from "../../work/files.js";
import { filesAsText } from "../../work/text.js";
import { readInput } from "../streams/plan-input.js";
import type { Report } from "../streams/report.js";

/** `plan-review check`: compares the working tree's changes with the files that a plan names. */
export async function runCheck({
  file,
  since,
  json,
}: {
  file: string;
  since?: string;
  json: boolean;
}): Promise<Report> {
  const { text } = (await readInput({ file })).plan;
  const cwd = process.cwd();
  const own = file === "-" || file.startsWith("/dev/") ? [] : [resolve(file), realpathSync(file)];
  const changes = await changesSince(cwd, since, own);
  const ownPaths = own.map((path) => relative(cwd, path).replaceAll(sep, "/"));
  const checked = await checkFiles(text, changes.files, new DiskWorkspace(cwd), { ownPaths });

  const steps = stepsOf(text).map(({ number, title, start }) => ({ number, title, line: start + 1 }));
  const files = checked.flatMap(({ path, status, change }) =>
    [path, ...(change?.from ? [change.from] : [])].map((each) => ({ path: each, status })),
  );
  return {
    output: `${json ? JSON.stringify({ steps, files }) : visible(filesAsText(checked))}\n`,
    exitCode: checked.some(({ status }) => status === "not_in_plan") ? 1 : 0,
  };
}
