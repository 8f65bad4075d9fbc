import { realpathSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Checkpoints } from "../../../src/io/checkpoints/checkpoints.js";
import { following, listOf, pathsOf } from "../../support/checkpoints.js";
import { committedWith, folderWith, shell } from "../../support/workspace.js";

const FILES = { mine: "m\n", "far/theirs": "t\n", gone: "g\n", both: "b\n" };
const THEIR_WORK = "echo T > far/theirs; git rm -q gone; echo n > far/new; git add -A; git commit -m theirs";
const THEIRS = ["far/new", "far/theirs", "gone"];

describe("other people's commits", () => {
  test.each([
    ["merge", "git merge --no-edit theirs"],
    ["merge that is not committed yet", "git merge --no-commit theirs"],
    ["rebase", "git rebase theirs"],
    ["switch", "git reset HEAD~1; git switch theirs"],
  ])("are set apart after a %s, and the model's own still count", async (_, command) => {
    const folder = committedWith(FILES);
    shell(folder, `git switch -c theirs; ${THEIR_WORK}; git switch -`);
    const { changes } = await following(folder);
    shell(folder, `echo M > mine; git commit -am mine; ${command}; echo u > uncommitted`);
    const { files, fromOtherCommits } = await changes();
    expect(pathsOf(files)).toEqual(["mine", "uncommitted"]);
    expect(pathsOf(fromOtherCommits)).toEqual(THEIRS);
  });

  test.each(["--no-rebase", "--rebase"])("are set apart after a pull %s, though they are newer", async (how) => {
    const [origin, folder] = [committedWith(FILES), folderWith({})];
    shell(folder, `git clone ${origin} .`);
    const { changes } = await following(folder);
    shell(origin, `export GIT_AUTHOR_DATE='${Math.ceil(Date.now() / 1000) + 60} +0000'; ${THEIR_WORK}`);
    shell(folder, `echo M > mine; git commit -am mine; git pull --no-edit ${how}`);
    const { files, fromOtherCommits } = await changes();
    expect(pathsOf(files)).toEqual(["mine"]);
    expect(pathsOf(fromOtherCommits)).toEqual(THEIRS);
  });

  test.each([
    ["a background fetch", "git fetch --no-write-fetch-head; git merge @{upstream}"],
    ["a push into this repository", "git -C $(git remote get-url origin) push $PWD HEAD:theirs; git merge theirs"],
  ])("are set apart if they are newer and came by %s", async (_, command) => {
    const [origin, folder] = [committedWith(FILES), folderWith({})];
    shell(folder, `git clone ${origin} .`);
    const { changes } = await following(folder);
    shell(origin, `export GIT_AUTHOR_DATE='${Math.ceil(Date.now() / 1000) + 60} +0000'; ${THEIR_WORK}`);
    shell(folder, command);
    expect(pathsOf((await changes()).fromOtherCommits)).toEqual(THEIRS);
  });

  test("do not include the model's commits from before a checkpoint that could not be stored", async () => {
    const folder = committedWith(FILES);
    const { id, fresh } = await following(folder);
    shell(folder, "echo M > mine; git commit -am mine");
    const later = await fresh().take({ owner: "first", after: `${id}lost` });
    expect(pathsOf((await fresh().compare(id, later.id)).files)).toEqual(["mine"]);
  });

  test("do not hide a later edit, or the settling of a conflict", async () => {
    const folder = committedWith(FILES);
    shell(
      folder,
      `git switch -c theirs; echo 1 > both; ${THEIR_WORK}; git switch -; echo 2 > both; git commit -am early`,
    );
    const { changes } = await following(folder);
    shell(folder, "git merge theirs || true");
    expect(pathsOf((await changes()).files)).toEqual(["both"]);
    shell(folder, "echo 3 > both; git commit -am merged; echo edit >> far/theirs");
    expect(pathsOf((await changes()).files)).toEqual(["both", "far/theirs"]);
  });

  test("do not include a commit that a reset throws away", async () => {
    const folder = committedWith(FILES);
    shell(folder, "echo M > mine; git commit -am early");
    const { listed } = await following(folder);
    shell(folder, "git reset --hard HEAD~1");
    expect(await listed()).toEqual({ mine: "modified: M\n→m\n" });
  });

  test("delete nothing that a sparse checkout leaves out, while their merge is not committed", async () => {
    const folder = committedWith(FILES);
    shell(folder, `git switch -c theirs; ${THEIR_WORK}; git switch -`);
    const { changes } = await following(folder, { watch: ["far/theirs"] });
    shell(folder, "git sparse-checkout set --cone near; git merge --no-ff --no-commit theirs");
    const { files, fromOtherCommits } = await changes();
    expect(files).toEqual([]);
    expect(fromOtherCommits.map(({ kind }) => kind)).toEqual(["added", "modified", "deleted"]);
  });

  test.each(["--no-sparse-index", "--sparse-index"])("delete nothing in a sparse checkout with %s", async (flag) => {
    const folder = committedWith(FILES);
    shell(folder, `git switch -c theirs; ${THEIR_WORK}; git switch -; git sparse-checkout set --cone ${flag} near`);
    const { changes } = await following(folder);
    shell(folder, "git merge theirs; echo M > mine");
    const { files, fromOtherCommits } = await changes();
    expect(pathsOf(files)).toEqual(["mine"]);
    expect(fromOtherCommits.map(({ kind }) => kind)).toEqual(["added", "modified", "deleted"]);
  });
});

describe("a linked worktree", () => {
  test.each([
    ["inside the project", () => ".worktrees/task"],
    ["beside it", () => join(folderWith({}), "task")],
  ])("that the model makes %s is checked, and named", async (_, where) => {
    const [folder, path] = [committedWith(FILES), where()];
    const { changes } = await following(folder, { watch: ["mine"] });
    const tree = shell(folder, `git worktree add -q ${path}; cd ${path}; pwd -P`).trim();
    shell(tree, "echo M > mine; git commit -qam mine; echo n > new");
    const { files, worktree } = await changes();
    expect(await listOf(files)).toEqual({ mine: "modified: m\n→M\n", new: "added: →n\n" });
    expect(files[0].location).toBe(join(tree, "mine"));
    expect(worktree).toBe(tree);

    shell(folder, "git merge task");
    expect(pathsOf((await changes()).files)).toEqual(["mine", "new"]);
  });

  test("that was there before counts from the checkpoint on", async () => {
    const [folder, tree] = [committedWith(FILES), realpathSync(folderWith({}))];
    shell(folder, `git worktree add -b task ${tree}; cd ${tree}; ${THEIR_WORK}; echo early > both`);
    const { changes, fresh, id } = await following(folder);
    await fresh().note(id, join(tree, "mine"));
    shell(tree, "echo M > mine");
    expect(await changes()).toMatchObject({ files: [{ path: "mine" }], fromOtherCommits: [], worktree: tree });
  });

  test.each([true, false])(
    "that is merged and removed leaves only its work (measured there: %s)",
    async (isMeasured) => {
      const folder = committedWith(FILES);
      const { id, take, fresh, listed, note } = await following(folder);
      shell(folder, "git worktree add trees/task");
      await note("trees/task/mine");
      shell(folder, "cd trees/task; echo M > mine; git commit -am mine");
      const step = isMeasured ? await take() : id;
      shell(folder, "git merge task; git worktree remove trees/task; git branch -d task");
      expect(await listed()).toEqual({ mine: "modified: m\n→M\n" });
      expect(await listed(step)).toEqual({ mine: "modified: m\n→M\n" });
      expect(pathsOf((await fresh().compare(id, step)).files)).toEqual(isMeasured ? ["mine"] : []);
    },
  );

  test("is checked beside another in which a tool wrote", async () => {
    const folder = committedWith(FILES);
    const { listed, note } = await following(folder);
    shell(folder, "git worktree add trees/one; git worktree add trees/two");
    for (const path of ["trees/one/mine", "trees/two/both"]) await note(path);
    shell(folder, "echo M > trees/one/mine; echo B > trees/two/both; rm trees/two/gone");
    expect(Object.keys(await listed())).toEqual(["both", "gone", "mine"]);
  });

  test("with somebody else's work is left alone", async () => {
    const [folder, tree] = [committedWith(FILES), folderWith({})];
    const { changes } = await following(folder, { watch: ["mine"] });
    shell(folder, `git worktree add -b other ${tree}; echo B > ${tree}/both`);
    expect(await changes()).toMatchObject({ files: [], worktree: undefined });
    shell(folder, `echo M > mine; echo other > ${tree}/mine`);
    expect(await listOf((await changes()).files)).toEqual({ mine: "modified: m\n→M\n" });
  });

  test("can be the working folder", async () => {
    const folder = committedWith(FILES);
    shell(folder, "git worktree add trees/task");
    const { changes, fresh, id } = await following(join(folder, "trees/task"), { watch: ["mine"] });
    await fresh().note(id, join(folderWith({}), "scratch"));
    shell(folder, "echo M > trees/task/mine; echo B > both");
    expect(await changes()).toMatchObject({ files: [{ path: "mine" }], worktree: undefined });

    await fresh().note(id, join(folder, "gone"));
    shell(folder, "rm gone");
    expect(pathsOf((await changes()).files)).toEqual(["both", "gone", "mine"]);
  });
});

describe("a revision", () => {
  async function since(cwd, range) {
    const checkpoints = new Checkpoints({ cwd, home: folderWith({}) });
    const { from, to } = await checkpoints.ofRevision(range, "check");
    const end = to ?? (await checkpoints.take({ owner: "check", after: from })).id;
    return pathsOf((await checkpoints.compare(from, end)).files);
  }

  test("or a range is compared as git would", async () => {
    const folder = committedWith(FILES);
    shell(
      folder,
      `git branch -M main; git branch work; ${THEIR_WORK}; git switch work; echo M > mine; git commit -am mine`,
    );
    shell(folder, "echo B > both; mkdir -p .git/hooks; touch .git/hooks/pre-push");
    expect(await since(folder, undefined)).toEqual(["both"]);
    expect(await since(folder, "main...HEAD")).toEqual(["both", "mine"]);
    expect(await since(folder, "main...work")).toEqual(["mine"]);
    expect(await since(folder, "main..")).toEqual(["both", ...THEIRS, "mine"]);
    await expect(since(folder, "nope...HEAD")).rejects.toThrow('This repository has no commit "nope".');
    await expect(since(folder, "HEAD@{99}")).rejects.toThrow('This repository has no commit "HEAD@{99}".');
  });

  test("is compared with nothing of an ignored working folder", async () => {
    const folder = committedWith({ ".gitignore": "dist\n" });
    shell(folder, "mkdir dist; touch dist/built");
    const checkpoints = new Checkpoints({ cwd: join(folder, "dist"), home: folderWith({}) });
    const { from } = await checkpoints.ofRevision(undefined, "check");
    const { id } = await checkpoints.take({ owner: "check", after: from });
    expect(await checkpoints.compare(from, id)).toMatchObject({ files: [], unknown: [] });
  });
});
