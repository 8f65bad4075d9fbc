import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { DiskWorkspace } from "../../src/io/workspace.js";
import { checkRevision } from "../../src/review/cited/plan-check.js";
import { renderedLayout } from "../../src/text/markdown/layout.js";
import { ansiPalette, plainPalette } from "../../src/text/palette.js";
import { badgesFor } from "../../src/text/references/badges.js";
import { spelling } from "../../src/text/references/citations.js";
import { referencesBetween } from "../../src/text/references/references.js";
import { sessionWith } from "../support/review.js";
import { folderWith, git, repositoryWith } from "../support/workspace.js";

const FILES = { "src/store.ts": "a\r\nb\r\nc\r\n", "src/ui/index.ts": "", "lib/index.ts": "", "README.md": "" };
const checkIn = (text, host) => {
  const session = sessionWith(text);
  return checkRevision({ host, session }, session.round.revisions[0]);
};
const check = (text, folder, writtenAt = Date.now() + 1000) =>
  checkIn(text, { workspace: new DiskWorkspace(folder), writtenAt });
const findings = async (text, folder) =>
  (await check(text, folder))
    .among(referencesBetween(text))
    .map(({ finding }) => [finding.kind, ...(finding.paths ?? []).toSorted()].join(" "));

describe.each([
  ["a repository", repositoryWith],
  ["a plain folder", folderWith],
])("a plan checked against %s", (_, make) => {
  it.each([
    ["`src/store.ts:3` ./README.md @src/store.ts", ["found src/store.ts", "found README.md", "found src/store.ts"]],
    ["`store.ts` ui/index.ts `ui/`", ["found src/store.ts", "found src/ui/index.ts", "found src/ui"]],
    ["`index.ts`", ["found lib/index.ts src/ui/index.ts"]],
    ["`store.ts:2-4`", ["short src/store.ts"]],
    ["`src/gone.ts` `gone.ts` `src/gone` `lib/store.ts`", ["missing", "missing", "missing", "missing"]],
    ["Create `src/lru/cache.ts`.\n\nTest `cache.ts` in `src/lru/`.", ["new", "new", "new"]],
    ["and/or `origin/main` `/src` `/api/users` src/gone", []],
  ])("finds %j", async (text, expected) => {
    expect(await findings(text, make(FILES))).toEqual(expected);
  });

  it("completes a path by the start of a file's name first", async () => {
    const workspace = new DiskWorkspace(make({ ...FILES, "restore.ts": "", "stores/a.ts": "" }));
    expect(await workspace.complete("STORE", 3, new AbortController().signal)).toEqual([
      "stores/a.ts",
      "src/store.ts",
      "restore.ts",
    ]);
  });
});

describe("a link in a plan", () => {
  const tree = {
    ...FILES,
    "NOTES.md": "",
    "specs/x/NOTES.md": "",
    "app/[lang]/home.tsx": "",
    "db/Saved Views/top.sql": "",
  };
  const opened = async (text, root, planPath) =>
    (await checkIn(text, { workspace: new DiskWorkspace(root), planPath }))
      .among(referencesBetween(text))
      .map(({ finding }) => finding.paths?.join() ?? finding.kind);

  it.each([
    ["[the store](../../src/store.ts)", "src/store.ts"],
    ["[notes](./NOTES.md)", "specs/x/NOTES.md"],
    ["[notes](NOTES.md)", "specs/x/NOTES.md"],
    ["`./NOTES.md`", "specs/x/NOTES.md"],
    ["`NOTES.md`", "NOTES.md"],
    ["[the store](src/store.ts)", "src/store.ts"],
    ["[gone](../../src/gone.js)", "missing"],
    ["[home](app/%5Blang%5D/home.tsx)", "app/[lang]/home.tsx"],
    ["[view](<db/Saved Views/top.sql>)", "db/Saved Views/top.sql"],
    ["`[save](src/store.ts)`", "src/store.ts"],
  ])("leads from the plan's own folder: %s", async (text, path) => {
    expect(await opened(text, folderWith(tree), "specs/x/plan.md")).toEqual([path]);
  });

  it("finds a document beside a plan that is kept outside the workspace", async () => {
    const plans = folderWith({ "research.md": "" });
    const found = await opened("[it](research.md), `research.md`", folderWith(FILES), join(plans, "plan.md"));
    expect(found).toEqual([join(plans, "research.md"), join(plans, "research.md")]);
  });

  it("still leads into the workspace when the plan has no file", async () => {
    expect(await opened("[the store](../../src/store.ts)", folderWith(FILES))).toEqual(["src/store.ts"]);
  });
});

describe("the check", () => {
  it("takes paths from a subfolder and from the root, and gives them from the subfolder", async () => {
    const root = repositoryWith(FILES);
    expect(await findings(`store.ts src/store.ts README.md ${root}/lib/index.ts`, join(root, "src"))).toEqual([
      "found store.ts",
      "found store.ts",
      "found ../README.md",
      "found ../lib/index.ts",
    ]);
  });

  it("flags a file that was renamed behind git's back, once, and those modified since", async () => {
    const root = repositoryWith(FILES);
    renameSync(join(root, "src/store.ts"), join(root, "src/shop.ts"));
    utimesSync(join(root, "README.md"), new Date(), Date.now() / 1000 + 60);
    const { missing, changed } = await check("`store.ts` `store.ts:2` shop.ts:9 README.md lib/index.ts", root);
    expect(missing.map(spelling)).toEqual(["store.ts", "shop.ts:9"]);
    expect(changed).toEqual(["README.md"]);
    expect(await new DiskWorkspace(root).complete("src/s", 5, new AbortController().signal)).toEqual(["src/shop.ts"]);
  });

  it("reads nothing outside the workspace, not even through a link", async () => {
    const [root, elsewhere] = [repositoryWith(FILES), folderWith({ "notes.md": "a" })];
    symlinkSync(elsewhere, join(root, "linked"));
    const workspace = new DiskWorkspace(root);
    const open = vi.spyOn(workspace, "open");
    const text = `${elsewhere}/notes.md:9 linked/notes.md:9`;
    const { among, missing } = await checkIn(text, { workspace });
    expect([among(referencesBetween(text)).length, missing, open.mock.calls]).toEqual([2, [], []]);
    expect(await workspace.open("linked/notes.md")).toEqual({ kind: "file", text: "a" });
  });

  it("runs no program that the repository names, and leaves its index alone", async () => {
    const root = repositoryWith(FILES);
    git(root, "config", "core.fsmonitor", "touch ran #");
    const index = readFileSync(join(root, ".git/index"));
    expect(await findings("`store.ts`", root)).toEqual(["found src/store.ts"]);
    expect([existsSync(join(root, "ran")), readFileSync(join(root, ".git/index"))]).toEqual([false, index]);
    git(root, "ls-files", "--others");
    expect(existsSync(join(root, "ran"))).toBe(true);
  });

  it("puts no mark beside the plan's own (new)", async () => {
    const text = "Files: `y.ts` (new)";
    const annotate = badgesFor((await check(text, repositoryWith(FILES))).findingOf, plainPalette);
    expect(annotate(text, text)).toBe(text);
  });

  it("puts its marks after the paths, in prose, links and tables", async () => {
    const text = "Not `src/store.tsx`, store.ts:7 or [it](lib/x.ts). Create **y.ts**\n\n| a |\n|-|\n| README.md z.ts |";
    const checked = await check(text, repositoryWith(FILES));
    const draw = (palette) => {
      const layout = renderedLayout(text, 200, palette, {
        proseWidth: 200,
        annotate: badgesFor(checked.findingOf, palette),
      });
      return [0, 2].map((block) => layout.rows(block)[0].text);
    };
    expect(draw(plainPalette)).toEqual([
      "Not `src/store.tsx` ‹missing›, store.ts:7 ‹missing: the file ends at line 3› or it (lib/x.ts ‹missing›). Create y.ts ‹new›",
      "│ README.md z.ts ‹missing› │",
    ]);
    expect(draw(ansiPalette)[1]).toContain(ansiPalette.underline("README.md"));
  });

  it("calls a file new when a tree in the plan says so", async () => {
    const plan =
      "```\nsrc/\n├── cache.ts  # NEW\n└── old.ts    # new method\n```\n\nFill `src/cache.ts` and `src/old.ts`.";
    expect((await check(plan, folderWith(FILES))).missing.map(({ path }) => path)).toEqual(["src/old.ts"]);
  });

  it("marks the paths in untidy plans, and next to nothing else", async () => {
    const root = folderWith({ "src/.keep": "", "app/.keep": "", "docs/.keep": "", "tests/.keep": "" });
    const [marks, unmarked] = [[], []];
    for (const sample of readFileSync(new URL("../fixtures/look-alikes.txt", import.meta.url), "utf8")
      .split(/^=== /m)
      .slice(1)) {
      const [labels, ...lines] = sample.split("\n");
      const missing = (await check(lines.join("\n"), root)).missing.map(({ path }) => path);
      marks.push(...missing.map((path) => ({ path, isPath: labels.split(" ").includes(path) })));
      unmarked.push(...labels.split(" ").filter((path) => !missing.includes(path)));
    }
    expect(marks.filter(({ isPath }) => !isPath)).toEqual([]);
    expect(unmarked).toEqual(["go.mod", "Gemfile", ".env.example", "Dockerfile", "Makefile"]);
  });
});

describe("opening", () => {
  it("lists a folder, folders first", async () => {
    expect(await new DiskWorkspace(folderWith(FILES)).open(".")).toEqual({
      kind: "folder",
      names: ["lib/", "src/", "README.md"],
    });
  });

  it.each([
    ["binary.ts", "binary.ts is not UTF-8 text: it is binary or UTF-16."],
    ["huge.ts", "huge.ts is larger than 2 MiB."],
    ["pipe.ts", "pipe.ts is a pipe, a socket or a device, not a file."],
    ["/dev/zero", "/dev/zero is a pipe, a socket or a device, not a file."],
    ["loop.ts", "Cannot read loop.ts: too many symbolic links encountered."],
  ])("refuses %s in one line, and the check still ends", async (path, message) => {
    const root = folderWith({ "binary.ts": "a\0", "huge.ts": "a".repeat(3 << 20) });
    execFileSync("mkfifo", [join(root, "pipe.ts")]);
    symlinkSync("loop.ts", join(root, "loop.ts"));
    await expect(new DiskWorkspace(root).open(path)).rejects.toThrow(message);
    expect(await findings(`\`${path}:3\``, root)).toEqual([`found ${path}`]);
  });
});
