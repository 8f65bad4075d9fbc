import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Snapshot } from "../../src/io/changes/snapshot.js";
import { committedWith, fingerprintOf, folderWith, shell } from "../support/workspace.js";

const LINES = "one\ntwo\nthree\nfour\n";

async function snapshotOf(folder: string, signal?: AbortSignal) {
  const home = folderWith({});
  const snapshot = new Snapshot(home, "first", folder);
  await snapshot.take(signal);
  // Another process, as after a crash, has only what is on disk.
  const changes = (touched: string[] = []) => new Snapshot(home, "first", folder).changes(touched);
  const listed = async (touched?: string[]) => {
    const { files } = await changes(touched);
    const entries = files.map(async ({ path, kind, from, read }) => {
      const texts = await read();
      return [path, [from ? `from ${from}` : kind, "why" in texts ? texts.why : `${texts.before}→${texts.after}`]];
    });
    return Object.fromEntries(await Promise.all(entries));
  };
  return { home, snapshot, changes, listed };
}

test("only what changed after the snapshot counts, also once it is committed", async () => {
  const folder = committedWith({ clean: "a", dirty: "b", staged: "c", reverted: "d", gone: "e", same: "f" });
  shell(folder, "printf B > dirty; printf C > staged; git add staged; printf D > reverted; rm gone");
  shell(folder, "printf u > untracked; printf v > later");
  const { listed } = await snapshotOf(folder);
  expect(await listed()).toEqual({});

  shell(folder, "printf A > clean; printf V > later; git checkout reverted; printf n > new; touch same dirty");
  const expected = {
    clean: ["modified", "a→A"],
    later: ["modified", "v→V"],
    new: ["added", "→n"],
    reverted: ["modified", "D→d"],
  };
  expect(await listed()).toEqual(expected);
  shell(folder, "git add -A; git commit -m work");
  expect(await listed()).toEqual(expected);
  shell(folder, "git rm --cached same; git commit --amend -m again; git checkout -b other");
  expect(await listed()).toEqual(expected);
});

test("the repository is not written to, and none of its hooks runs", async () => {
  const folder = committedWith({ a: "a", b: "b" });
  shell(folder, "printf A > a; printf u > untracked; touch b");
  shell(folder, `printf '#!/bin/sh\\ntouch "${folder}/.git/ran"\\n' > .git/hooks/post-index-change`);
  shell(folder, "chmod +x .git/hooks/post-index-change; git config core.fsmonitor .git/hooks/post-index-change");
  const before = fingerprintOf(join(folder, ".git"));
  const { listed } = await snapshotOf(folder);
  shell(folder, "printf B > b");
  expect(await listed()).toEqual({ b: ["modified", "b→B"] });
  expect(fingerprintOf(join(folder, ".git"))).toEqual(before);
});

test("renames, deletions, modes, links, binary and huge files and odd names", async () => {
  const folder = committedWith({ moved: "m", edited: LINES, gone: "g", tool: "t", ends: "a\n", "is dir": "f" });
  shell(folder, "head -c 3000000 /dev/zero > big-before; head -c 3000001 /dev/zero > big-still");
  const { listed } = await snapshotOf(folder);
  shell(folder, "mv moved 'there é'; mv edited renamed; echo five >> renamed; rm gone; chmod +x tool; ln -s tool link");
  shell(folder, "printf 'a\\r\\n' > ends; printf '\\0' > binary; echo >> big-before; mkfifo pipe");
  shell(folder, "rm 'is dir'; mkdir 'is dir'; printf x > 'is dir/-x'; printf 1 > 'a\nb'; printf 2 > __proto__");
  if (process.platform === "linux") shell(folder, `printf 3 > "$(printf 'latin\\351')"`);
  expect(await listed()).toEqual({
    "there é": ["from moved", "m→m"],
    renamed: ["from edited", `${LINES}→${LINES}five\n`],
    gone: ["deleted", "g→"],
    tool: ["modified", "only its mode changed"],
    link: ["added", "→tool"],
    ends: ["modified", "only its line ends or BOM changed"],
    binary: ["added", "binary"],
    "big-before": ["modified", "unreadable, or over 2 MiB"],
    "is dir": ["deleted", "f→"],
    "is dir/-x": ["added", "→x"],
    "a\nb": ["added", "→1"],
    ["__proto__"]: ["added", "→2"],
    ...(process.platform === "linux" && { "latin\ufffd": ["added", "→3"] }),
  });
});

test("a submodule's files are compared like any others, and a new repository is one entry", async () => {
  const library = committedWith({ a: "a", b: "b" });
  const folder = committedWith({ main: "m" });
  for (const name of ["clean", "dirty"])
    shell(folder, `git -c protocol.file.allow=always submodule add ${library} ${name}`);
  shell(folder, "git commit -m modules; printf early > dirty/a");
  const { listed } = await snapshotOf(folder);
  shell(folder, "printf B > dirty/b; git init inner; cd clean; printf A > a; git commit -am inside");
  expect(await listed()).toEqual({
    "clean/a": ["modified", "a→A"],
    "dirty/b": ["modified", "b→B"],
    inner: ["added", "a submodule or nested repository"],
  });
});

test.each(["sha1", "sha256"])("a %s repository with no commit, seen from a folder inside it", async (format) => {
  const folder = folderWith({ "app/kept": "k", "app/edited": "e", top: "t" });
  shell(folder, `git init --object-format=${format}; git add top`);
  const { listed } = await snapshotOf(join(folder, "app"));
  shell(folder, "printf E > app/edited; printf T > top; git add -A; git commit -m first");
  expect(await listed()).toEqual({ edited: ["modified", "e→E"], "../top": ["modified", "t→T"] });
});

test("an ignored file counts only if a tool call changed it, also when its rule goes", async () => {
  const folder = committedWith({ ".gitignore": ".env\nbuild/\n", tracked: "t" });
  shell(folder, "printf secret > .env; mkdir build; printf old > build/old; sleep 0.02");
  const { snapshot, listed } = await snapshotOf(folder);
  for (const name of [".env", "tracked"]) snapshot.keepOriginal(join(folder, name));
  shell(folder, "printf other > .env; echo .env > .gitignore");
  expect(await listed([".env", "tracked"])).toEqual({
    ".env": ["modified", "secret→other"],
    ".gitignore": ["modified", ".env\nbuild/\n→.env\n"],
  });
});

test.each([
  ["outside git", () => folderWith({ a: "a" }), undefined, "not in a git repository"],
  ["when it is too slow", () => committedWith({ a: "a" }), AbortSignal.abort(), "it took too long"],
  ["when git fails", () => folderWith({ a: "a", ".git": "nonsense" }), undefined, "git status failed: fatal"],
])("%s, the tool calls are all that is seen, and the check says so", async (_, create, signal, why) => {
  const folder = create();
  const { snapshot, changes, listed } = await snapshotOf(folder, signal);
  for (const name of ["a", "new"]) snapshot.keepOriginal(join(folder, name));
  shell(folder, "printf A > a; printf n > new; printf s > unseen");
  snapshot.keepOriginal(join(folder, "a"));
  expect(await listed(["a", "new"])).toEqual({ a: ["modified", "a→A"], new: ["added", "→n"] });
  expect((await changes()).limit).toMatch(new RegExp(`${why}.* Only the model's edit and write calls are seen`));
});

test("past the limit of copies a change is still seen, without its diff", async () => {
  const folder = folderWith(Object.fromEntries(Array.from({ length: 2001 }, (_, n) => [`f${1000 + n}`, `${n}`])));
  execFileSync("git", ["init", "-q"], { cwd: folder });
  const { listed } = await snapshotOf(folder);
  shell(folder, "printf changed > f3000");
  expect(await listed()).toEqual({ f3000: ["modified", "its earlier content was not kept, or is too large"] });
});

test("a snapshot is removed on request, or after a month without use", async () => {
  const folder = committedWith({ a: "a" });
  const { home, changes } = await snapshotOf(folder);
  const [second, third] = ["second", "third"].map((id) => new Snapshot(home, id, folder));
  await second.take();
  utimesSync(join(home, "first"), 0, Date.now() / 1000 - 31 * 24 * 60 * 60);
  await third.take();
  expect(readdirSync(home)).toEqual(["second", "third"]);
  second.remove();
  expect(existsSync(join(home, "second"))).toBe(false);
  expect((await changes()).limit).toContain("has been cleaned up");
});
