import { execFile } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Checkpoints } from "../../src/io/checkpoints/checkpoints.js";
import { ROOT } from "../support/hosts.js";
import { inTurns, type Row } from "./support.js";

const run = promisify(execFile);
const fileIn = (folder: string, index: number) => join(folder, `folder-${Math.floor(index / 100)}`, `file-${index}.ts`);

/** A repository of small files, 100 to a folder, with every one of them committed. */
async function inRepository<Result>(count: number, use: (cwd: string, home: string) => Promise<Result>) {
  const scratch = mkdtempSync(join(tmpdir(), "plan-review-bench-"));
  const cwd = join(scratch, "project");
  try {
    for (let index = 0; index < count; index++) {
      if (index % 100 === 0) mkdirSync(join(fileIn(cwd, index), ".."), { recursive: true });
      writeFileSync(fileIn(cwd, index), `export const value = ${index % 100};\n`);
    }
    const settings = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
    for (const words of ["init -q", "add .", "commit -qm files"])
      await run("git", [...settings, ...words.split(" ")], { cwd });
    // Git reads a file whole until it is a second older than the index.
    await run("sh", ["-c", "sleep 1.1; git status"], { cwd });
    return await use(cwd, join(scratch, "home"));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function timed(action: () => Promise<unknown>) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Ten files are modified and ten untracked. Before each later checkpoint, one of them changes again. */
export async function checkpoints(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [count, firstRatio, laterRatio] of [
    [1000, 4, 3],
    [100_000, 3, 2],
  ]) {
    const [baseline, first, later] = await inRepository(count, (cwd, home) => {
      for (let index = 0; index < count; index += count / 10)
        for (const name of [fileIn(cwd, index), `${fileIn(cwd, index)}.new`])
          writeFileSync(name, `// ${name}\n`.repeat(50));
      let latest: string;
      const take = (after?: string) =>
        timed(async () => {
          const { id, blind } = await new Checkpoints({ cwd, home }).take({ owner: "bench", after });
          if (blind || id === after) throw new Error(`The checkpoint is not whole: ${blind}`);
          latest = id;
        });
      const takeLater = () => {
        appendFileSync(fileIn(cwd, 0), "// more\n");
        return take(latest);
      };
      return inTurns(count > 1000 ? 11 : 41, [() => timed(() => run("git", ["status"], { cwd })), take, takeLater]);
    });
    const what = `checkpoint of ${count.toLocaleString("en")} files, 20 dirty, against \`git status\``;
    rows.push({ measure: `First ${what}`, ours: first, baseline, unit: "ms", ratio: firstRatio });
    rows.push({ measure: `Later ${what}`, ours: later, baseline, unit: "ms", ratio: laterRatio });
  }
  return rows;
}

export async function check(): Promise<Row[]> {
  const costs = (count: number) =>
    inRepository(count, (cwd, home) => {
      for (let index = 0; index < count; index++) appendFileSync(fileIn(cwd, index), `// changed ${index}\n`);
      const plan = join(cwd, "../PLAN.md");
      writeFileSync(plan, "# Plan\n\n1. Change `folder-0/file-0.ts`.\n2. Change the files in `folder-1/`.\n");
      const options = { cwd, maxBuffer: 2 ** 26, env: { ...process.env, XDG_STATE_HOME: home } };
      const ours = async () => {
        const { stdout } = await run(process.execPath, [`${ROOT}/dist/cli.mjs`, "check", plan], options).catch(
          (end) => end,
        );
        if (!stdout.includes(`file-${count - 1}.ts`)) throw new Error(`The check is not whole: ${stdout}`);
      };
      const [git, node] = [() => run("git", ["diff", "--stat"], options), () => run(process.execPath, ["-e", ""])];
      return inTurns(
        5,
        [ours, git, node].map((action) => () => timed(action)),
      );
    });
  const [[few], [many, git, node]] = [await costs(900), await costs(9000)];
  const measure = "`plan-review check` of 9,000 changed paths, against";
  return [
    {
      measure: `${measure} 5 times \`git diff --stat\` plus Node's start`,
      ours: many,
      baseline: 5 * git + node,
      unit: "ms",
      ratio: 1,
    },
    { measure: `${measure} 900`, ours: many, baseline: few, unit: "ms", ratio: 12 },
  ];
}
