import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { following, pathsOf } from "../../support/checkpoints.js";
import { committedWith, folderWith, shell } from "../../support/workspace.js";

const LINES = "one\ntwo\nthree\nfour\n";

test("only what changed after the checkpoint counts, also once it is committed", async () => {
  const folder = committedWith({ clean: "a", dirty: "b", staged: "c", reverted: "d", gone: "e", same: "f" });
  shell(folder, "printf B > dirty; printf C > staged; git add staged; printf D > reverted; rm gone");
  shell(folder, "printf u > untracked; printf v > later");
  const { listed } = await following(folder);
  expect(await listed()).toEqual({});

  shell(folder, "printf A > clean; printf V > later; git checkout reverted; printf n > new; touch same dirty");
  const expected = { clean: "modified: a→A", later: "modified: v→V", new: "added: →n", reverted: "modified: D→d" };
  expect(await listed()).toEqual(expected);
  shell(folder, "git add -A; git commit -m work");
  expect(await listed()).toEqual(expected);
  shell(folder, "git rm --cached same; git commit --amend -m again; git checkout -b other");
  expect(await listed()).toEqual(expected);
});

test("each step has its own changes and line counts, and a state keeps its name", async () => {
  const folder = committedWith({ a: LINES, b: LINES, ".gitattributes": "b linguist-generated\n" });
  const { take, changes, fresh, id } = await following(folder);
  shell(folder, "echo five >> a; echo five >> b");
  const step = await take();
  shell(folder, "echo six >> a; echo seven >> a; git commit -am work");
  const [early, late, all] = [await fresh().compare(id, step), await changes(step), await changes()];
  expect(late.files).toMatchObject([{ path: "a", lines: { added: 2, removed: 0 }, before: early.files[0].after }]);
  expect(all.files[0].lines).toEqual({ added: 3, removed: 0 });
  expect(all.files[1]).toMatchObject({ after: early.files[1].after, isGenerated: true });
});

test("renames, deletions, modes, links, binary and huge files and odd names", async () => {
  const folder = committedWith({
    moved: "m",
    edited: LINES,
    gone: "g",
    tool: "t",
    ends: "a\n",
    "is dir": "f",
    "was/a": "w",
  });
  shell(
    folder,
    "for name in before still moved; do echo $name > big-$name; dd if=/dev/null of=big-$name bs=1 seek=17000000; done",
  );
  const { listed } = await following(folder);
  shell(folder, "mv moved 'there é'; mv edited renamed; echo five >> renamed; rm gone; chmod +x tool; ln -s tool link");
  shell(
    folder,
    "printf 'a\\r\\n' > ends; printf '\\0' > binary; echo >> big-before; mv big-moved big-there; mkfifo pipe",
  );
  shell(folder, "rm 'is dir'; mkdir 'is dir'; printf x > 'is dir/-x'; printf 1 > 'a\nb'; printf 2 > __proto__");
  shell(folder, "rm -r was; ln -s 'is dir' was; touch big-still");
  if (process.platform === "linux") shell(folder, `printf 3 > "$(printf 'latin\\351')"`);
  expect(await listed()).toEqual({
    "there é": "from moved: m→m",
    renamed: `from edited: ${LINES}→${LINES}five\n`,
    gone: "deleted: g→",
    tool: "modified: now executable",
    link: "added: →tool",
    ends: "modified: line ends LF → CRLF",
    binary: "added: binary",
    "big-before": "modified: over 4 MiB",
    "big-there": "from big-moved: over 4 MiB",
    "is dir": "deleted: f→",
    "is dir/-x": "added: →x",
    was: "added: →is dir",
    "was/a": "deleted: w→",
    "a\nb": "added: →1",
    ["__proto__"]: "added: →2",
    ...(process.platform === "linux" && { "latin\ufffd": "added: →3" }),
  });
});

test("a file has moved when a link takes the place of its folder", async () => {
  const folder = committedWith({ a: "a" });
  shell(folder, "mkdir old; printf f > old/file");
  const { listed } = await following(folder);
  shell(folder, "mv old new; ln -s new old");
  expect(await listed()).toEqual({ "new/file": "from old/file: f→f", old: "added: →new" });
});

test.each(["sha1", "sha256"])("a %s repository with no commit, seen from a folder inside it", async (format) => {
  const folder = folderWith({ "app/kept": "k", "app/edited": "e", top: "t" });
  shell(folder, `git init --object-format=${format}; git add top`);
  const { listed } = await following(join(folder, "app"));
  shell(folder, "printf E > app/edited; printf T > top; git add -A; git commit -m first");
  expect(await listed()).toEqual({ edited: "modified: e→E", "../top": "modified: t→T" });
});

test("the files of submodules and of new repositories count like any others", async () => {
  const library = committedWith({ a: "a", b: "b", ".gitignore": "local\n" });
  const folder = committedWith({ main: "m" });
  const add = (name) => shell(folder, `git -c protocol.file.allow=always submodule add ${library} ${name}`);
  for (const name of ["clean", "dirty"]) add(name);
  shell(folder, "git commit -m modules; printf early > dirty/a; printf l > clean/local; mkdir app; printf o > app/old");
  const { listed, note } = await following(folder);
  await note("clean/local");
  shell(
    folder,
    "printf B > dirty/b; git init app; printf n > app/new; cd clean; printf A > a; git commit -am inside; printf L > local",
  );
  add("third");
  expect(await listed()).toEqual({
    ".gitmodules": expect.stringContaining("third"),
    "clean/a": "modified: a→A",
    "clean/local": "modified: l→L",
    "dirty/b": "modified: b→B",
    "app/new": "added: →n",
    third: "added: a submodule or nested repository",
  });
});

describe("what git does not show", () => {
  test("an ignored file is listed if a tool wrote it or the plan names it, also behind a link", async () => {
    const folder = committedWith({ ".gitignore": ".env*\nlocal.json\nnode_modules/\n", "config/a": "a" });
    shell(folder, "printf secret > .env; printf 1 > config/local.json; printf s > .env.same");
    shell(folder, "mkdir -p node_modules/.pnpm/x; ln -s .pnpm/x node_modules/x; printf i > node_modules/x/index.js");
    const { listed, note, changes } = await following(folder, { watch: ["local.json", ".env.same", "node_modules"] });
    for (const path of [".env", ".env.new", "node_modules/x/index.js"]) await note(path);
    shell(
      folder,
      "printf other > .env; printf n > .env.new; printf I > node_modules/x/index.js; printf 2 > config/local.json",
    );
    shell(folder, "printf unseen > .env.other");
    expect(await listed()).toEqual({
      ".env": "modified: secret→other",
      ".env.new": "added: →n",
      "config/local.json": "modified: 1→2",
      "node_modules/x/index.js": "modified: i→I",
    });
    expect((await changes()).unknown).toEqual([{ path: "node_modules", cause: "git ignores it" }]);
  });

  test("a change of the ignore rules changes no other file", async () => {
    const folder = committedWith({ ".gitignore": "build/\n" });
    shell(folder, "mkdir build; printf o > build/old; printf e > build/edited; printf l > log");
    const { changes } = await following(folder);
    shell(folder, "echo log > .gitignore; printf E > build/edited");
    const { files, unknown } = await changes();
    expect(pathsOf(files)).toEqual([".gitignore"]);
    expect(pathsOf(unknown)).toEqual(["build/edited"]);
  });

  test("hooks, and files that git was told to overlook, are listed", async () => {
    const folder = committedWith({ skipped: "s", assumed: "a", late: "l", same: "x", gone: "g" });
    shell(folder, "git update-index --skip-worktree skipped same gone; git update-index --assume-unchanged assumed");
    shell(folder, "printf local > same; mkdir -p .git/hooks");
    const { listed } = await following(folder);
    shell(folder, "printf S > skipped; printf A > assumed; printf h > .git/hooks/pre-commit; rm gone");
    shell(folder, "git update-index --assume-unchanged late; printf L > late");
    expect(await listed()).toEqual({
      ".git/hooks/pre-commit": "added: →h",
      assumed: "modified: a→A",
      gone: "deleted: g→",
      late: "modified: l→L",
      skipped: "modified: s→S",
    });
  });

  test("a file outside the workspace is listed, without its earlier contents", async () => {
    const [folder, outside] = [committedWith({ a: "a" }), folderWith({ rc: "old" })];
    const { listed, fresh, id } = await following(folder);
    await fresh().note(id, join(outside, "rc"));
    shell(outside, "printf new > rc");
    expect(await listed()).toEqual({ [join(outside, "rc")]: "modified: its earlier contents were not kept" });
  });

  test("outside git the shell's changes are seen too, also after git init", async () => {
    const folder = folderWith({ a: "a", moved: LINES, ".gitignore": "dist\n" });
    const { listed } = await following(folder);
    shell(folder, "printf A > a; mv moved there; mkdir dist node_modules; touch dist/a node_modules/a");
    const expected = { a: "modified: a→A", there: `from moved: ${LINES}→${LINES}` };
    expect(await listed()).toEqual(expected);
    shell(folder, "git init; git add a; git commit -m first");
    expect(await listed()).toEqual(expected);
  });

  test("so they are in a folder that the repository around it ignores", async () => {
    const folder = committedWith({ ".gitignore": "scratch/\n" });
    shell(folder, "mkdir scratch; printf a > scratch/a");
    const { listed } = await following(join(folder, "scratch"));
    shell(folder, "printf A > scratch/a");
    expect(await listed()).toEqual({ a: "modified: a→A" });
  });
});

describe("what only looks like a change", () => {
  test("a stash and pop, of a large file or under autocrlf, and a commit that is reverted", async () => {
    const folder = committedWith({ big: "b", text: "a\n", other: "o" });
    shell(folder, "git config core.autocrlf true; yes | head -c 3000000 > big; printf 'a\\nb\\n' > text");
    const { listed } = await following(folder);
    shell(folder, "git stash; git stash pop; grep -q \"$(printf '\\r')\" text");
    shell(folder, "printf O > other; git commit -m change other; git revert --no-edit HEAD");
    expect(await listed()).toEqual({});
  });

  test("line ends that git would convert, in a file that it has with CRLF", async () => {
    const folder = committedWith({ 'a "b"\n': "1\r\n2\r\n" });
    shell(folder, "git config core.autocrlf true");
    const { changes } = await following(folder);
    shell(folder, `printf '3\\r\\n' >> 'a "b"\n'`);
    expect((await changes()).files).toMatchObject([{ lines: { added: 1, removed: 0 } }]);
  });

  test("modes on a disk that has none, and a file that git stops tracking", async () => {
    const folder = committedWith({ a: "a", ".env": "e" });
    shell(folder, "git config core.fileMode false; chmod +x a .env; echo .env > .gitignore");
    const { changes } = await following(folder);
    shell(folder, "printf A > a; git rm --cached .env");
    const { files } = await changes();
    expect(pathsOf(files)).toEqual(["a"]);
    expect(await files[0].read()).toEqual({ before: "a", after: "A" });
  });

  test("an empty .git folder", async () => {
    const folder = committedWith({ "src/a": "a", "src/b": "b" });
    shell(folder, "mkdir src/.git");
    const { listed } = await following(join(folder, "src"));
    shell(folder, "printf A > src/a");
    expect(await listed()).toEqual({ a: "modified: a→A" });
  });

  test("a filter's pointer is not what is counted or shown", async () => {
    const folder = committedWith({ ".gitattributes": "*.csv filter=pointer\n" });
    const clean = "cat > .git/file; git hash-object -w --no-filters .git/file";
    shell(
      folder,
      `git config filter.pointer.clean '${clean}'; git config filter.pointer.smudge 'git cat-file blob $(cat)'`,
    );
    shell(folder, "printf 'a\\nb\\n' > data.csv; git add data.csv; git commit -m data");
    const { changes } = await following(folder);
    shell(folder, "echo c >> data.csv");
    const [file] = (await changes()).files;
    expect(file.lines).toEqual({ added: 1, removed: 0 });
    expect(await file.read()).toEqual({ before: "a\nb\n", after: "a\nb\nc\n" });
  });
});

describe("a blind checkpoint", () => {
  test.each([
    ["is skipped", () => committedWith({ a: "a" }), AbortSignal.abort(), "it was skipped"],
    ["fails", () => folderWith({ a: "a", ".git": "nonsense" }), undefined, "git status failed: invalid gitfile"],
  ])("that %s names the cause, and still compares what is watched", async (_, create, signal, cause) => {
    const folder = create();
    const { blind, changes, listed, note } = await following(folder, { signal, watch: ["named"] });
    for (const name of ["a", "new"]) await note(name);
    shell(folder, "printf A > a; printf n > new; printf p > named; printf s > unseen");
    await note("a");
    expect(blind).toContain(cause);
    expect(await listed()).toEqual({ a: "modified: a→A", named: "added: →p", new: "added: →n" });
    expect((await changes()).limit).toContain(cause);
  });

  test("in the middle calls nothing deleted, and does not spoil the later ones", async () => {
    const folder = committedWith({ a: "a", b: "b" });
    shell(folder, "printf B > b");
    const { fresh, id } = await following(folder);
    shell(folder, "printf A > a");
    const skipped = await fresh().take({ owner: "first", after: id, signal: AbortSignal.abort() });
    const last = await fresh().take({ owner: "first", after: skipped.id });
    expect(await fresh().compare(id, skipped.id)).toMatchObject({
      files: [],
      limit: expect.stringContaining("skipped"),
    });
    expect(pathsOf((await fresh().compare(id, last.id)).files)).toEqual(["a"]);
  });
});

test("past the budget a change is still seen, and nothing else is", { tags: ["slow"], timeout: 180_000 }, async () => {
  const folder = folderWith(Object.fromEntries(Array.from({ length: 10_003 }, (_, n) => [`f${10_000 + n}`, `${n}`])));
  shell(folder, "git init");
  const { listed } = await following(folder);
  shell(folder, "printf changed > f20002; rm f20001; printf n > a-new");
  const expected = {
    "a-new": "added: →n",
    f20001: "deleted: its earlier contents were not kept",
    f20002: "modified: its earlier contents were not kept",
  };
  expect(await listed()).toEqual(expected);
  shell(folder, "git add -A; git -c gc.auto=0 commit -qm all");
  expect(await listed()).toEqual(expected);
});
