import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/hosts.js";
import { KEY } from "../support/terminal.js";
import { open, withPlan } from "./command.js";

test("unsent work that version 0.1.0 kept for a file opens whole", async () => {
  const world = await withPlan();
  world.write("plan.md", readFileSync(`${ROOT}/test/fixtures/plans/plan-v1.md`));
  const name = createHash("sha256").update(join(world.project, "plan.md")).digest("hex").slice(0, 32);
  cpSync(`${ROOT}/test/fixtures/formats/history-v1.jsonl`, `${world.env.HOME}/.local/state/plan-review/${name}.jsonl`);

  const review = await open(world, "review plan.md --json");
  await review.press("e", "EDIT ## Files");
  await review.press(KEY.escape, "a approve");
  await review.press(`f${KEY.save}`);
  expect(JSON.parse((await review.result()).out)).toMatchObject({
    feedback: "half typed",
    comments: [{ startLine: 7, quote: "## Files", text: "old comment" }],
  });
});
