import { cpSync, existsSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { Checkpoints } from "../../../src/io/checkpoints/checkpoints.js";
import { listOf } from "../../support/checkpoints.js";
import { folderWith, shell } from "../../support/workspace.js";

const FIXTURE = fileURLToPath(new URL("../../fixtures/formats/snapshot-v1", import.meta.url));
const ID = "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a5b";

function workInProgress() {
  const [cwd, home] = [folderWith({}), folderWith({})];
  cpSync(join(FIXTURE, ID), join(home, ID), { recursive: true });
  shell(cwd, `. ${FIXTURE}/project.sh`);
  shell(cwd, "printf CLEAN > clean; printf DIRTY > dirty; mv untracked moved; echo 5 >> moved");
  shell(cwd, "printf other > .env; printf INNER > inner/file");
  const checkpoints = new Checkpoints({ cwd, home });
  const changes = async () =>
    checkpoints.compare(ID, (await checkpoints.take({ owner: "session", after: ID, watch: [".env"] })).id);
  return { checkpoints, changes, snapshot: join(home, ID) };
}

test("a snapshot of release 0.2.0 gives what that release gave", async () => {
  const { files, unknown, limit } = await workInProgress().changes();
  expect(await listOf(files)).toEqual({
    ".env": "modified: secret→other",
    clean: "modified: clean→CLEAN",
    dirty: "modified: dirty work→DIRTY",
    "inner/file": "modified: inner→INNER",
    moved: "from untracked: 1\n2\n3\n4\n→1\n2\n3\n4\n5\n",
  });
  expect(unknown).toEqual([]);
  expect(limit).toBeUndefined();
});

test("one that was given up still has the files that tools wrote", async () => {
  const { changes, snapshot } = workInProgress();
  const lack = "No snapshot was taken at the handoff (it took too long).";
  writeFileSync(join(snapshot, "snapshot.json"), JSON.stringify({ v: 1, takenAt: 1, lack }));
  const { files, limit } = await changes();
  expect(await listOf(files)).toEqual({ ".env": "modified: secret→other" });
  expect(limit).toContain("it took too long");
});

test("it is deleted with its last owner, or after a month without use", async () => {
  const [owned, unused] = [workInProgress(), workInProgress()];
  for (const owner of ["session", "fork"]) owned.checkpoints.keep(ID, owner);
  await owned.checkpoints.release(ID, "fork");
  await owned.checkpoints.sweep();
  expect(existsSync(owned.snapshot)).toBe(true);
  await owned.checkpoints.release(ID, "session");
  expect(existsSync(owned.snapshot)).toBe(false);

  utimesSync(unused.snapshot, 0, 0);
  await unused.checkpoints.sweep();
  expect(existsSync(unused.snapshot)).toBe(false);
});
