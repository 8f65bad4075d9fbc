import { expect, test } from "vitest";
import { mouseReport } from "../../src/text/terminal-modes.js";
import { onHosts } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";

const PLAN =
  "# Plan: cache\n\n1. Wrap `store.ts:2`.\n2. Drop `src/old.ts`.\n\n```mermaid\ngraph LR\nApp --> Cache\n```";

onHosts((createWorld) => {
  test("a cited file opens on a click, takes a comment and goes to the editor; a missing one is flagged", async () => {
    const world = await createWorld();
    world.write("src/store.ts", "one();\ntwo();\n");
    world.env.VISUAL = 'edit() { echo "edited at $1" >> "$2"; }; edit';
    const pi = await world.reviewing(PLAN);
    await pi.see("src/old.ts ‹missing›");
    await pi.see("│ App ├");
    await pi.press(mouseReport("press", 14, 3) + mouseReport("release", 14, 3), "2▐ two();");
    await pi.press("c", "Comment on line 2 of src/store.ts");
    await pi.press("Like @sto", "❯ src/store.ts");
    await pi.press(`\t${KEY.save}`, "not sent");
    await pi.press(KEY.ctrlG, "edited at +2");
    await pi.press("qa", "Changed since the plan was written: src/store.ts");
    await pi.see("Cited but missing: src/old.ts");
    expect(world.requests).toHaveLength(1);
    await pi.press("M", "Added a comment");
    await pi.press(`f${KEY.save}`);
    await until(() => world.requests.length === 2);
    expect(world.sent().at(-1)).toMatch(
      /line 2 of src\/store.ts.*\n> two\(\);\n\nLike @src\/store.ts\n.*- line 4: src\/old.ts/s,
    );
  });
});
