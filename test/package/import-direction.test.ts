import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/hosts.js";

const REACT = /^(react|ink)(\/|$)/;
const PI = /^@(mariozechner|earendil-works)\//;
const IO = /^node:(fs|child_process|os|tty|http|net)(\/|$)/;

/** From the bottom up, as in docs/architecture.md: the other rooms that each may import, and the guarded packages. */
const ROOMS: Record<string, { imports: string[]; uses?: RegExp[] }> = {
  core: { imports: [] },
  text: { imports: ["core"] },
  gate: { imports: [] },
  io: { imports: ["core", "text", "gate"], uses: [IO] },
  work: { imports: ["core", "text", "gate", "io"], uses: [IO] },
  review: { imports: ["core", "text", "work"] },
  hooks: { imports: ["text", "review"], uses: [REACT] },
  components: { imports: ["text", "review", "hooks"], uses: [REACT] },
  demo: { imports: ["core", "text", "io", "work", "review", "components"], uses: [IO] },
  pi: { imports: ["core", "text", "gate", "io", "work", "review", "components"], uses: [IO, PI] },
  cli: { imports: ["core", "text", "gate", "io", "work", "review", "components", "demo"], uses: [IO] },
};

/** A folder may import only from those before it. "." stands for the room's own files. */
const FOLDERS: Record<string, string[]> = {
  review: ["kit", "comments", "cited", "diff", "plan", "decide", "work", "strings", "."],
  pi: ["host", "session", "conversation", "work", "mode", "handoff", "gate", "review", "tools", "commands", "."],
  cli: ["streams", "terminal", "launchers", "agents", "hook", "setup", "commands", "."],
};

const files = ["src", "hooks", "components"].flatMap((top) =>
  readdirSync(join(ROOT, top), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => posix.join(top, file)),
);
const sourceOf = (file: string) => readFileSync(join(ROOT, file), "utf8");
const roomOf = (file: string) => file.replace(/^src\//, "").split("/")[0] ?? "";

/** Type imports and lazy ones count. `target` is a file of ours, or the name of a package. */
const imports = files.flatMap((file) =>
  [...sourceOf(file).matchAll(/^(?:import|export)( type)?[^;"=]*?(?: from)? "([^"]+)"|\bimport\("([^"]+)"\)/gm)].map(
    ([, type, named, lazy]) => {
      const name = named ?? lazy ?? "";
      const target = name.startsWith(".") ? posix.join(posix.dirname(file), name).replace(/\.js$/, ".ts") : name;
      return { file, target, isOurs: /^(src|hooks|components)\//.test(target), isType: type !== undefined };
    },
  ),
);
const ours = imports.filter(({ isOurs }) => isOurs);
const named = (found: typeof imports) => found.map(({ file, target }) => `${file} imports ${target}`);

function reachedFrom(start: string, edges: readonly (readonly string[])[]): Set<string> {
  const next = (from: string) => edges.flatMap(([one, other = ""]) => (one === from ? other : []));
  const reached = new Set(next(start));
  for (const each of reached) for (const other of next(each)) reached.add(other);
  return reached;
}

function inCycles(edges: readonly (readonly string[])[]): string[] {
  expect(edges).not.toEqual([]);
  return [...new Set(edges.map(([from = ""]) => from))].filter((from) => reachedFrom(from, edges).has(from));
}

test("every room imports only the rooms that it may", () => {
  expect([...new Set(files.map(roomOf))].sort()).toEqual(Object.keys(ROOMS).sort());
  const forbidden = ours.filter(
    ({ file, target }) => roomOf(target) !== roomOf(file) && !ROOMS[roomOf(file)]?.imports.includes(roomOf(target)),
  );
  expect(named(forbidden)).toEqual([]);
});

test("React, Pi and I/O stay in their rooms", () => {
  const forbidden = imports.filter(({ file, target }) =>
    [REACT, PI, IO].some((guarded) => guarded.test(target) && !ROOMS[roomOf(file)]?.uses?.includes(guarded)),
  );
  expect(named(forbidden)).toEqual([]);
});

test("the review does no I/O through another room", () => {
  const edges = imports.filter(({ isType }) => !isType).map(({ file, target }) => [file, target]);
  const loaded = [...reachedFrom("src/review/index.ts", edges)];
  expect(loaded).toContain("src/core/session.ts");
  expect(loaded.filter((name) => IO.test(name))).toEqual([]);
});

test.each(Object.entries(FOLDERS))("the folders of src/%s import in the stated order", (room, order) => {
  const levelOf = (file: string) => order.indexOf(posix.dirname(file).split("/")[2] ?? ".");
  expect(files.filter((file) => roomOf(file) === room && levelOf(file) === -1)).toEqual([]);
  const upwards = ours.filter(
    ({ file, target }) => roomOf(file) === room && roomOf(target) === room && levelOf(target) > levelOf(file),
  );
  expect(named(upwards)).toEqual([]);
});

test("no folder imports itself through others", () => {
  const pairs = new Set(ours.map(({ file, target }) => `${posix.dirname(file)} ${posix.dirname(target)}`));
  expect(inCycles([...pairs].map((pair) => pair.split(" ")).filter(([from, to]) => from !== to))).toEqual([]);
});

test.each(["src/pi/", "src/text/diff/"])("no file of %s imports itself through others", (folder) => {
  const within = ours.filter(({ file }) => file.startsWith(folder));
  expect(inCycles(within.map(({ file, target }) => [file, target]))).toEqual([]);
});

test("screens give words a role, and leave their colour to the components", () => {
  const isScreen = (file: string) => /^src\/(review\/(?!strings\/|kit\/(themed|snapshot))\w+|text\/diff)\//.test(file);
  expect(named(ours.filter(({ file, target }) => isScreen(file) && target === "src/text/palette.ts"))).toEqual([]);
});

test("components draw snapshots, and know no screen", () => {
  const known = ours.filter(({ file, target }) => !file.startsWith("src/") && target.endsWith("-screen.ts"));
  expect(named(known)).toEqual([]);
});

test("only the table of contents is given the API that registers hooks", () => {
  const naming = files.filter((file) => /: ExtensionAPI\b(?!\[)/.test(sourceOf(file)));
  expect(naming.sort()).toEqual(["src/pi/entry.ts", "src/pi/extension.ts"]);
});
