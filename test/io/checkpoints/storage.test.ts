import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { Checkpoints } from "../../../src/io/checkpoints/checkpoints.js";
import { following } from "../../support/checkpoints.js";
import { committedWith, fingerprintOf, folderWith, shell } from "../../support/workspace.js";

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
  for (let count = 0; count < 5; count++) await take();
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

test("a checkpoint that fails gives its space back", async () => {
  const folder = committedWith({ ".gitattributes": "z filter=full\n" });
  shell(
    folder,
    "git config filter.full.clean 'echo No space left on device >&2; false'; git config filter.full.required true",
  );
  shell(folder, "printf a > a; printf z > z");
  const { blind } = await following(folder);
  expect(blind).toContain("No space left on device");
  expect(keptIn(shelfOf(folder))).toEqual([]);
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
