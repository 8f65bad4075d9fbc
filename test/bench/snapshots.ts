import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Snapshot } from "../../src/io/changes/snapshot.js";
import { median, type Row } from "./support.js";

const run = promisify(execFile);
const RUNS = 11;

/** A repository of small files, 100 to a folder, of which ten are then modified, with ten more untracked. */
async function repositoryOf(folder: string, count: number) {
  const path = (index: number) => join(folder, `folder-${Math.floor(index / 100)}`, `file-${index}.ts`);
  for (let index = 0; index < count; index++) {
    if (index % 100 === 0) mkdirSync(join(path(index), ".."), { recursive: true });
    writeFileSync(path(index), `export const value = ${index % 100};\n`);
  }
  const settings = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
  for (const words of ["init -q", "add .", "commit -qm files"])
    await run("git", [...settings, ...words.split(" ")], { cwd: folder });
  for (let index = 0; index < count; index += count / 10) {
    for (const name of [path(index), `${path(index)}.new`]) writeFileSync(name, `// ${name}\n`.repeat(50));
  }
  // Git reads a file whole until it is a second older than the index.
  await run("sh", ["-c", "sleep 1.1; git status"], { cwd: folder });
}

async function timed(action: () => Promise<unknown>) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export async function snapshots(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const count of [1000, 100_000]) {
    const scratch = mkdtempSync(join(tmpdir(), "plan-review-bench-"));
    const cwd = join(scratch, "project");
    try {
      await repositoryOf(cwd, count);
      const [ours, baseline]: number[][] = [[], []];
      for (let index = 0; index < RUNS; index++) {
        const snapshot = new Snapshot(join(scratch, "snapshots"), `${index}`, cwd);
        baseline.push(await timed(() => run("git", ["status"], { cwd })));
        ours.push(await timed(() => snapshot.take()));
        const { files, limit } = await snapshot.changes([]);
        if (limit || files.length > 0) throw new Error(`The snapshot is not whole: ${limit}`);
      }
      const measure = `Snapshot of ${count.toLocaleString("en")} files, 20 dirty, against \`git status\``;
      rows.push({ measure, ours: median(ours), baseline: median(baseline), unit: "ms", ratio: 3 });
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  return rows;
}
