// @module-tag slow
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../faults/seed.js";
import { following } from "../../support/checkpoints.js";
import { committedWith, shell } from "../../support/workspace.js";

const NAMES = ["a", "b", "c d", "in/e", "in/deep/f", "é"];
const name = fc.constantFrom(...NAMES);
const lines = fc.array(fc.constantFrom("one\n", "two\n", "three\n", "four\n"), { maxLength: 6 });
const command = fc.oneof(
  name.map((path) => `rm '${path}'`),
  name.map((path) => `chmod +x '${path}'`),
  name.map((path) => `git add '${path}'`),
  name.map((path) => `git rm --cached '${path}'`),
  name.map((path) => `git update-index --assume-unchanged '${path}'`),
  fc.tuple(name, name).map(([from, to]) => `mv '${from}' '${to}'`),
  fc.constantFrom("git add -A; git commit -m all", "git commit -m staged", "git commit -a --amend -m again"),
  fc.constantFrom("git stash", "git stash -u", "git stash pop"),
  fc.constantFrom("git switch -c side", "git switch -", "git merge --no-edit side", "git rebase side"),
  fc.constantFrom("git reset --hard HEAD~1", "git reset HEAD~1", "git revert --no-edit HEAD"),
);
const actions = fc.array(fc.oneof(command, command, fc.record({ path: name, lines })), { maxLength: 8, size: "max" });

function act(folder, action) {
  if (typeof action === "string") return shell(folder, `(${action}) || true`);
  mkdirSync(dirname(join(folder, action.path)), { recursive: true });
  writeFileSync(join(folder, action.path), action.lines.join(""));
}

function copyOf(folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => !path.startsWith(".git"));
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  const stateOf = (file) => ({ text: readFileSync(file, "utf8"), runs: statSync(file).mode & 0o100 });
  return new Map(files.map((path) => [path, stateOf(join(folder, path))]));
}

test("any two checkpoints differ as copies of the folder do", { timeout: 300_000 }, async () => {
  const property = fc.asyncProperty(actions, actions, actions, async (early, ...steps) => {
    const folder = committedWith({ a: "one\ntwo\n", b: "three\n", "in/e": "four\nfour\n" });
    for (const action of early) act(folder, action);
    const { id, take, fresh } = await following(folder);
    const moments = [{ id, copy: copyOf(folder) }];
    for (const step of steps) {
      for (const action of step) act(folder, action);
      moments.push({ id: await take(), copy: copyOf(folder) });
    }

    for (const [from, to] of [moments.slice(0, 2), moments.slice(1), [moments[0], moments[2]]]) {
      const { files, fromOtherCommits, unknown, limit } = await fresh().compare(from.id, to.id);
      expect(limit).toBeUndefined();
      expect(unknown).toEqual([]);
      const changes = [...files, ...fromOtherCommits];
      const differing = NAMES.filter(
        (path) => JSON.stringify(from.copy.get(path)) !== JSON.stringify(to.copy.get(path)),
      );
      expect(changes.flatMap((change) => [change.path, change.from ?? []].flat()).sort()).toEqual(differing.sort());
      for (const change of changes) {
        const [before, after] = [from.copy.get(change.from ?? change.path), to.copy.get(change.path)];
        expect(change.kind).toBe(change.from ? "renamed" : !before ? "added" : after ? "modified" : "deleted");
        const isModeOnly = change.kind === "modified" && before.text === after.text;
        const texts = { before: before?.text ?? "", after: after?.text ?? "" };
        expect(await change.read()).toMatchObject(isModeOnly ? { why: expect.stringMatching(/^now /) } : texts);
      }
    }
  });
  await fc.assert(property, seeded(25));
});
