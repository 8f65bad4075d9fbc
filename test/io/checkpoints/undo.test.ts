import { existsSync, readFileSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutHunk } from "../../../src/io/checkpoints/revert-hunk.js";
import { computeDiff } from "../../../src/text/diff/lines.js";
import { seeded } from "../../faults/seed.js";
import { following } from "../../support/checkpoints.js";
import { committedWith, folderWith, shell } from "../../support/workspace.js";

async function undoing(folder, options = {}) {
  const work = await following(folder, options);
  const undo = async (path, hunk?) => work.fresh().undo({ from: work.id, to: await work.take(), path, hunk });
  return {
    ...work,
    undo,
    redo: (id) => work.fresh().redo(id),
    read: (path) => readFileSync(join(folder, path), "utf8"),
  };
}

/** Each run of changed lines. */
function hunksOf(before, after) {
  const hunks = [];
  const { lines } = computeDiff(before, after);
  for (const [index, { kind, oldLine, newLine }] of lines.entries()) {
    if (kind === "same") continue;
    if (index === 0 || lines[index - 1].kind === "same")
      hunks.push({ oldStart: oldLine, oldCount: 0, newStart: newLine, newCount: 0 });
    hunks.at(-1)[kind === "added" ? "newCount" : "oldCount"]++;
  }
  return hunks;
}

test("a file gets back its earlier uncommitted work, its BOM, line ends and mode", async () => {
  const folder = committedWith({ a: "committed\n" });
  writeFileSync(join(folder, "a"), "\ufeffearly\r\nwork\n");
  shell(folder, "git config core.autocrlf input; chmod 640 a");
  const { undo, redo, read, listed } = await undoing(folder);
  shell(folder, "echo model > a; chmod 755 a");
  const id = await undo("a");
  expect(read("a")).toBe("\ufeffearly\r\nwork\n");
  expect(statSync(join(folder, "a")).mode & 0o777).toBe(0o640);
  expect(await listed()).toEqual({});
  expect(await redo(id)).toBe("a");
  expect(read("a")).toBe("model\n");
  expect(statSync(join(folder, "a")).mode & 0o777).toBe(0o755);
});

test.each([
  ["input", "a\r\nb\r\n"],
  ["true", "a\nb\n"],
  ["true", "a\r\nb\r\n"],
])("a clean file gets back the line ends that it had on disk, under autocrlf=%s: %j", async (setting, text) => {
  const folder = folderWith({ a: text });
  shell(folder, `git init; git config core.autocrlf ${setting}; git add a; git commit -m first`);
  const { undo, read } = await undoing(folder);
  shell(folder, "echo model > a; git commit -am model");
  await undo("a");
  expect(read("a")).toBe(text);
});

test("bytes that cannot be known are not guessed", async () => {
  const folder = folderWith({ a: "a\r\nb\nc\n", noted: "a\r\nb\nc\n" });
  shell(folder, "git init; git config core.autocrlf input; git add .; git commit -m first");
  const { undo, read, note } = await undoing(folder);
  await note("noted");
  shell(folder, "echo model | tee a noted");
  await expect(undo("a")).rejects.toThrow("The exact bytes that a had were not kept");
  await undo("noted");
  expect(read("noted")).toBe("a\r\nb\nc\n");
});

test("added, deleted, renamed and ignored files and links are undone, and brought back", async () => {
  const folder = committedWith({ "old/gone": "g", moved: "1\n2\n3\n4\n", ".gitignore": ".env" });
  shell(folder, "ln -s moved link; printf secret > .env; chmod +x old/gone; git commit -am mode");
  const { undo, redo, listed } = await undoing(folder, { watch: [".env"] });
  shell(
    folder,
    "rm -r old; mkdir new; printf n > new/file; mv moved there; echo 5 >> there; ln -sf there link; rm .env",
  );
  const work = await listed();
  const ids = [];
  for (const path of Object.keys(work)) ids.push(await undo(path));
  expect(await listed()).toEqual({});
  expect(existsSync(join(folder, "new"))).toBe(false);
  expect(readlinkSync(join(folder, "link"))).toBe("moved");
  for (const id of ids) await redo(id);
  expect(await listed()).toEqual(work);
  expect(ids).toHaveLength(5);
});

test("one line of an added file can be undone, and the file goes with its last", async () => {
  const folder = committedWith({ a: "a" });
  const { undo, read } = await undoing(folder);
  shell(folder, "printf 'keep\\r\\ndebug\\r\\n' > new");
  await undo("new", { oldStart: 0, oldCount: 0, newStart: 1, newCount: 1 });
  expect(read("new")).toBe("keep\r\n");
  await undo("new", { oldStart: 0, oldCount: 0, newStart: 0, newCount: 1 });
  expect(existsSync(join(folder, "new"))).toBe(false);
});

test("nothing is undone or brought back over a later change", async () => {
  const folder = committedWith({ a: "a", gone: "g" });
  const { undo, redo, read, take, fresh, id } = await undoing(folder);
  shell(folder, "printf A > a; rm gone");
  const shown = await take();
  shell(folder, "printf B > a; printf again > gone");
  for (const path of ["a", "gone"])
    await expect(fresh().undo({ from: id, to: shown, path })).rejects.toThrow(`${path} has changed since this diff`);
  const beforeChmod = await take();
  shell(folder, "chmod +x a");
  await expect(fresh().undo({ from: id, to: beforeChmod, path: "a" })).rejects.toThrow("a has changed since this diff");
  const undone = await undo("a");
  shell(folder, "printf C > a");
  await expect(redo(undone)).rejects.toThrow("a has changed since the undo");
  expect(read("a")).toBe("C");
  expect(read("gone")).toBe("again");
});

const textOf = (lines, { bom, end, isEnded }) => bom + lines.join(end) + (isEnded && lines.length > 0 ? end : "");
const anyLines = fc.array(fc.constantFrom("a", "b", "c", "", "é", "x\ry"), { maxLength: 8 });
const anyStyle = { bom: fc.constantFrom("", "\ufeff"), end: fc.constantFrom("\n", "\r\n") };
const anyChange = fc
  .record({ old: anyLines, now: anyLines, ...anyStyle, wasEnded: fc.boolean(), isEnded: fc.boolean(), pick: fc.nat() })
  .map(({ old, now, pick, ...style }) => ({
    before: textOf(old, { ...style, isEnded: style.wasEnded }),
    after: textOf(now, style),
    pick,
  }));
const plain = (text) => text.replace("\ufeff", "").replaceAll("\r\n", "\n");

test("undoing a hunk changes only its lines, and undoing all of them gives the exact bytes", () => {
  const property = fc.property(anyChange, ({ before, after }) => {
    let text = after;
    for (const hunk of hunksOf(plain(before), plain(after)).reverse()) {
      const { oldStart, oldCount, newStart, newCount } = hunk;
      const restored = plain(before)
        .split("\n")
        .slice(oldStart, oldStart + oldCount);
      const expected = plain(text)
        .split("\n")
        .toSpliced(newStart, newCount, ...restored);
      text = withoutHunk(Buffer.from(before), Buffer.from(text), hunk).toString();
      if (plain(after) !== "") expect(plain(text)).toBe(expected.join("\n"));
    }
    expect(text).toBe(before);
  });
  fc.assert(property, seeded(2000));
});

test("random hunks are undone and brought back on disk, and no other file is touched", { tags: ["slow"] }, async () => {
  const property = fc.asyncProperty(anyChange, fc.boolean(), async ({ before, after, pick }, isCommitted) => {
    const folder = committedWith({ file: isCommitted ? before : "committed", other: "o" });
    writeFileSync(join(folder, "file"), before);
    const { undo, redo, read } = await undoing(folder);
    for (const name of ["file", "other"]) writeFileSync(join(folder, name), after);
    const history = [];
    const hunksLeft = () => hunksOf(plain(before), plain(read("file")));
    for (let hunks = hunksLeft(); hunks.length > 0; hunks = hunksLeft())
      history.push({ text: read("file"), id: await undo("file", hunks[pick % hunks.length]) });
    expect(read("file")).toBe(before);
    for (const { text, id } of history.reverse()) {
      await redo(id);
      expect(read("file")).toBe(text);
    }
    expect(read("other")).toBe(after);
  });
  await fc.assert(property, seeded(15));
});
