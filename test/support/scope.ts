import { DiskWorkspace } from "../../src/io/workspace.js";
import { readScope } from "../../src/work/scope/read-scope.js";
import { placeFiles } from "../../src/work/verdict/place-files.js";
import { folderWith } from "./workspace.js";

/** Holds changes against a plan. In `after`, `null` deletes a file. Pi reads the scope before the work, and `check` after. */
export async function checked(plan, before, after, when = "before") {
  const gone = Object.keys(after).filter((path) => after[path] === null);
  const tree = when === "before" ? before : { ...before, ...after };
  const workspace = new DiskWorkspace(
    folderWith(Object.fromEntries(Object.entries(tree).filter(([, text]) => text !== null))),
  );
  const scope = await readScope(plan, {
    workspace,
    planPath: "docs/plans/plan.md",
    gone: when === "after" ? gone : undefined,
  });
  const changes = Object.keys(after).map((path) => ({
    path,
    kind: path in before ? "modified" : "added",
    text: after[path] ?? before[path],
  }));
  const { placed, untouched } = placeFiles(scope, changes);
  const departures = placed.filter(({ place }) => place === "not_in_plan" || place === "ruled_out");
  return {
    scope,
    placed,
    departures: departures.map(({ path }) => path).sort(),
    untouched: untouched.map(({ path }) => path).sort(),
  };
}

/** The cases of a fixture. Each opens with `=== name` and its labels, which are model-labelled. `-path` is deleted. */
export function casesIn(fixture: string) {
  return fixture
    .split(/^=== /m)
    .slice(1)
    .map((each) => {
      const [name, ...labels] = each.slice(0, each.indexOf("\n\n")).split("\n");
      const label = (key) => labels.find((line) => line.startsWith(`${key}:`))?.replace(/^\w+: ?/, "") ?? "";
      const listed = (key, separator = " ") => label(key).split(separator).filter(Boolean);
      const texts = JSON.parse(label("texts") || "{}");
      return {
        name,
        plan: each.slice(each.indexOf("\n\n") + 2),
        before: Object.fromEntries(listed("has").map((path) => [path, "1\n"])),
        after: Object.fromEntries(
          listed("changes").map((path) =>
            path.startsWith("-") ? [path.slice(1), null] : [path, texts[path] ?? "2\n"],
          ),
        ),
        departures: listed("departures").sort(),
        untouched: listed("untouched").sort(),
        commands: listed("commands", " ;; "),
      };
    });
}
