import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { PROTOCOLS } from "../support/protocols.js";
import { calls, PLAN, proposes, REVISED, writes } from "../support/world.js";

const report = (step: number, status: string) => ({ name: "plan_progress", input: { step, status } });

onHosts((createWorld) => {
  test.each(Object.entries(PROTOCOLS))(
    "in the %s protocol the main job is valid, and each request starts with the one before, but for a compaction",
    async (_, protocol) => {
      const world = await createWorld();
      const requests = await world.speak(protocol);
      const compactions: number[] = [];
      const first = await world.rpc();
      const compact = async () => {
        await first.call("compact");
        compactions.push(requests.length);
      };

      world.reply(writes(), proposes(PLAN));
      await first.turn("/plan add a greeting");
      expect(world.read("hello.txt")).toBeUndefined();
      await first.turn("a question");
      await compact();
      world.reply(calls("revise_plan", { edits: [{ oldText: "`hello.txt`.", newText: "`hello.txt` in French." }] }));
      await first.turn("in French");
      world.reply({ calls: [report(1, "started"), ...(writes().calls ?? []), report(1, "done")] });
      await first.implement();
      expect([world.read("hello.txt"), first.footer]).toEqual(["hello\n", "plan: 1/2 steps"]);
      expect(JSON.stringify(requests.at(-1))).toContain(JSON.stringify(`>\n${REVISED}\n</approved_plan>`).slice(1, -1));
      await first.turn("a remark");
      await compact();
      world.reply({ calls: [report(2, "done")] });
      await first.turn("go on");
      await first.turn("retention has ended");
      await first.kill();
      await (await world.rpc("-c")).turn("after a resume");
      expect(JSON.stringify(requests.at(-1)).split("<approved_plan")).toHaveLength(2);

      expect(requests.flatMap(protocol.faults).filter(Boolean)).toEqual([]);
      // A request for a summary has no tools.
      const turns = requests.filter(({ tools }) => tools?.length > 0);
      expect(turns).toHaveLength(11);
      for (const [index, request] of turns.entries()) {
        if (index === 0 || compactions.includes(requests.indexOf(request))) continue;
        const before = protocol.pieces(turns[index - 1]);
        expect(JSON.stringify(protocol.pieces(request).slice(0, before.length))).toBe(JSON.stringify(before));
      }
    },
  );
});
