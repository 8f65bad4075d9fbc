import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { Checkpoints } from "../../../src/io/checkpoints/checkpoints.js";
import { following, listOf } from "../../support/checkpoints.js";
import { committedWith, fingerprintOf, folderWith, shell } from "../../support/workspace.js";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, mkdirSync: vi.fn(fs.mkdirSync) };
});
afterEach(() => vi.unstubAllEnvs());

const shelfOf = (folder) => join(folder, ".git/plan-review");
const seriesOf = (id) => id.split(".")[0];

/** The contents of every file that is kept under a folder. */
function keptIn(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => /objects\/\w\w\/\w+$/.test(name))
    .flatMap((name) => /^blob \d+\0(.*)/s.exec(inflateSync(readFileSync(join(folder, name))).toString())?.[1] ?? []);
}

test("the repository's own files are not written to, and none of its hooks runs", async () => {
  const folder = committedWith({ a: "a", b: "b" });
  shell(folder, "git update-index --split-index; printf A > a; printf u > untracked; touch b; mkdir -p .git/hooks");
  shell(folder, `printf '#!/bin/sh\\ntouch "${folder}/.git/ran"\\n' > .git/hooks/post-index-change`);
  shell(folder, "chmod +x .git/hooks/post-index-change; git config core.fsmonitor .git/hooks/post-index-change");
  // Git renews the time of a shared index whenever it reads one.
  const own = () =>
    fingerprintOf(join(folder, ".git"))
      .filter((line) => !line.startsWith("plan-review/"))
      .map((line) => line.replace(/^(sharedindex\S+ \d+).*/, "$1"));
  const before = own();
  const { listed } = await following(folder);
  shell(folder, "printf B > b");
  expect(await listed()).toEqual({ b: "modified: b→B" });
  expect(own()).toEqual(before);
});

test("a file that does not change is stored once", async () => {
  const folder = committedWith({ a: "a" });
  shell(folder, "printf dirty > a");
  const { take } = await following(folder);
  for (let count = 0; count < 5; count++) {
    shell(folder, "touch a");
    await take();
  }
  expect(keptIn(shelfOf(folder))).toEqual(["dirty"]);
});

test("a repository of dotfiles around the host's folder gets nothing of ours", async () => {
  const dotfiles = committedWith({ rc: "rc" });
  const home = join(dotfiles, ".pi/agent/plan-review-snapshots");
  const project = committedWith({ ".gitignore": ".env\n" });
  shell(project, "printf creds > creds.json; printf env > .env");
  await following(project, { home, watch: [".env"] });
  expect(keptIn(home)).toEqual([]);
  await following(folderWith({ "creds.json": "creds" }), { home });
  expect(keptIn(home)).toEqual(["creds"]);
  expect(shell(dotfiles, "git add -A; git status --porcelain")).toBe("");
});

test("where the home folder hides its untracked files, only those of the working folder are kept", async () => {
  const home = committedWith({ rc: "rc" });
  vi.stubEnv("HOME", home);
  shell(
    home,
    "git config status.showUntrackedFiles no; mkdir .ssh app; printf key > .ssh/id_ed25519; printf a > app/a",
  );
  const { listed } = await following(join(home, "app"), { watch: ["~/.ssh/id_ed25519"] });
  shell(home, "printf A > app/a; printf RC > rc");
  expect(await listed()).toEqual({ a: "modified: a→A", "../rc": "modified: rc→RC" });
  await following(home);
  expect(keptIn(shelfOf(home))).not.toContain("key");
});

test("a home folder without git is not read", async () => {
  const folder = folderWith({ ".ssh/id_ed25519": "key" });
  vi.stubEnv("HOME", folder);
  const { blind, home } = await following(folder);
  expect(blind).toContain("this is the home folder");
  expect(keptIn(home)).toEqual([]);
});

test("a series lasts until its last owner lets go", async () => {
  const folder = committedWith({ a: "a" });
  const { id, fresh, listed } = await following(folder);
  fresh().keep(id, "fork");
  await fresh().release(id, "fork");
  shell(folder, "printf A > a");
  expect(await listed()).toEqual({ a: "modified: a→A" });
  await fresh().release(id, "first");
  expect(existsSync(shelfOf(folder))).toBe(false);
  expect((await fresh().compare(id, id)).limit).toContain("has been cleaned up");
});

test("a sweep from anywhere removes what has no owner, or was not used for a month", async () => {
  const folder = committedWith({ a: "a" });
  const { home, id: old } = await following(folder);
  const { id: ownerless } = await following(folder, { home });
  const { id: used } = await following(folder, { home });
  utimesSync(join(shelfOf(folder), seriesOf(old)), 0, Date.now() / 1000 - 31 * 24 * 60 * 60);
  // This is what a kill in the middle of a release leaves.
  shell(shelfOf(folder), `rm ${seriesOf(ownerless)}.*.owner`);
  await new Checkpoints({ cwd: folderWith({}), home }).sweep();
  expect(readdirSync(shelfOf(folder)).map(seriesOf)).toEqual([seriesOf(used), seriesOf(used)]);
});

test("a checkpoint that fails gives its space back, and spoils no other", async () => {
  const folder = committedWith({ a: "a" });
  shell(folder, "printf early > a");
  const { id, fresh, listed } = await following(folder);
  // The folder for the last file's object cannot be made.
  const blob = shell(folder, "printf A > a; printf z > z; git hash-object z");
  const obstacle = join(shelfOf(folder), seriesOf(id), "objects", blob.slice(0, 2));
  writeFileSync(obstacle, "");
  const { blind } = await fresh().take({ owner: "first", after: id });
  expect(blind).toBe("not a directory");
  expect(keptIn(shelfOf(folder))).toEqual(["early"]);
  rmSync(obstacle);
  expect(await listed()).toEqual({ a: "modified: early→A", z: "added: →z" });
});

test("a series is still found after git init in the working folder", async () => {
  const folder = join(committedWith({ "app/a": "a" }), "app");
  const { listed } = await following(folder);
  shell(folder, "git init; printf A > a");
  expect(await listed()).toEqual({ a: "modified: a→A" });
});

test("uncommitted work outlasts a prune of the stash or the index that had it", async () => {
  const folder = committedWith({ "in/a": "a" });
  shell(folder, "printf early > in/a; git stash; git stash apply; git add in");
  const { listed } = await following(folder);
  shell(folder, "git stash drop; printf A > in/a; git add in; git gc --prune=now");
  expect(await listed()).toEqual({ "in/a": "modified: early→A" });
});

test("when a commit has been pruned, what has an entry or a note is still compared", async () => {
  const folder = committedWith({ dirty: "d", noted: "n", clean: "c" });
  shell(folder, "printf early > dirty");
  const { changes, note } = await following(folder);
  await note("noted");
  shell(folder, "printf X | tee dirty noted clean; git commit --amend -am again");
  shell(folder, "git reflog expire --expire=now --all; git gc --prune=now");
  const { files, limit } = await changes();
  expect(await listOf(files)).toEqual({ dirty: "modified: early→X", noted: "modified: n→X" });
  expect(limit).toContain("no longer in the repository");
});

test("a repository that git distrusts gets git's own remedy", async () => {
  const folder = committedWith({ a: "a" });
  vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  const { blind, fresh } = await following(folder);
  expect(blind).toContain("git config --global --add safe.directory");
  await expect(fresh().ofRevision("HEAD", "check")).rejects.toThrow("git config --global --add safe.directory");
});

test("when nothing at all can be written, a later process still learns why", async () => {
  const folder = committedWith({ a: "a" });
  shell(folder, "touch .git/plan-review");
  const { blind, changes } = await following(folder);
  expect(blind).toBe("file already exists");
  expect((await changes()).limit).toContain("file already exists");
});

test("the host's own files are not copied, and do not make a new checkpoint", async () => {
  const cwd = committedWith({ a: "a" });
  const checkpoints = new Checkpoints({ cwd, home: folderWith({}), leftOut: [join(cwd, "session.jsonl")] });
  shell(cwd, "echo one > session.jsonl");
  const { id } = await checkpoints.take({ owner: "first" });
  shell(cwd, "echo two >> session.jsonl");
  expect((await checkpoints.take({ owner: "first", after: id })).id).toBe(id);
  expect(keptIn(shelfOf(cwd))).toEqual([]);
});

test("a series begins although another process has just swept the empty shelf away", async () => {
  const [folder, home] = [committedWith({ a: "a" }), folderWith({})];
  // To the next call, a folder that was made and removed is one that was never made.
  vi.mocked(mkdirSync).mockImplementationOnce(() => undefined);
  expect((await following(folder, { home })).blind).toBeUndefined();
});
