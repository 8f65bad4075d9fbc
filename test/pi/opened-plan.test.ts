import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { PLAN, writes } from "../support/world.js";

async function opened(world) {
  world.write("plan.md", PLAN);
  const pi = await world.tui();
  await pi.submit("/plan --open plan.md", "Review it now");
  await pi.press(KEY.enter);
  await pi.seeReady("a approve");
  return pi;
}

const idsIn = (entries) => entries.map(({ id }) => id);

onHosts((createWorld) => {
  test.each([false, true])("a plan opened in a new Pi is approved and built (fresh session: %s)", async (fresh) => {
    const world = await createWorld();
    const pi = await opened(world);
    world.reply(writes());
    await pi.approve({ fresh });
    await pi.see("Done.");

    expect(world.read("hello.txt")).toBe("hello\n");
    expect(world.records(world.sessionFiles[0]).map(({ type }) => type)).toContain("accepted");
    const ids = idsIn(world.entries(world.sessionFiles[0]));
    expect(ids).toEqual([...new Set(ids)]);
  });

  test("opening the file again in a new Pi leads back to the comments on it", async () => {
    const world = await createWorld();
    const first = await opened(world);
    await first.press("c", "Comment on");
    await first.press(`in French${KEY.save}`, "not sent");
    await first.kill();

    const second = await world.tui();
    await second.submit("/plan open plan.md", "Continue the review in its session (revision 1, 1 comment)");
    await second.press(KEY.enter, "Revision 1 is ready");
    await second.submit("/plan", "in French");
  });

  test("a comment on a plan opened in a new Pi outlives kill -9, and then reaches the model", async () => {
    const world = await createWorld();
    const first = await opened(world);
    await first.press("c");
    await first.press("in French", "in French");
    await first.press(KEY.save);
    await until(() => world.records().some(({ type }) => type === "commented"));
    await first.kill();

    const second = await world.tui(["--continue"]);
    await second.submit("/plan");
    await second.seeReady("in French");
    await second.press("f", "Anything else");
    await second.press(KEY.save);
    await until(
      () => world.sent().join().includes("in French"),
      () => second.text,
    );
    await until(() => world.entries().some(({ message }) => message?.role === "assistant"));
    await until(() => new Set(idsIn(world.entries())).size === world.entries().length);
  });
});
