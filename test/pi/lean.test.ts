import { expect, test } from "vitest";
import { bindsThinkingToHistory } from "../../src/pi/conversation/lean.js";
import { onHosts } from "../support/on-hosts.js";
import { PROTOCOLS } from "../support/protocols.js";
import { calls, PLAN, proposes, REVISED } from "../support/world.js";

onHosts((createWorld) => {
  // Revision 1 is in a reply's text, and revision 2 in a tool call, which the Gemini server signs.
  test.each([
    ["OpenAI Responses", [1, 2]],
    ["Gemini", [1]],
    ["Anthropic", []],
  ] as const)("in the %s protocol, lean context shortens revisions %j", async (name, shortened) => {
    const world = await createWorld();
    const protocol = PROTOCOLS[name];
    const requests = await world.speak(protocol);
    world.settings({ context: "lean" });
    world.reply(proposes(PLAN), calls("plan_mode_complete", { plan: REVISED }), proposes(`${REVISED}\n3. Rest.`));
    await world.headless("-p", "/plan add a greeting", "in French", "and rest", "thanks");

    const last = JSON.stringify(requests.at(-1));
    const leftOut = Array.from(last.matchAll(/Revision (\d) of the plan is left out/g), ([, number]) => Number(number));
    expect([leftOut, last.match(/Check it twice/g)?.length]).toEqual([shortened, 3 - shortened.length]);
    expect(requests.flatMap(protocol.faults).filter(Boolean)).toEqual([]);
    if (name !== "Anthropic") return;
    for (const earlier of requests.map(protocol.pieces))
      expect(protocol.pieces(requests.at(-1)).slice(0, earlier.length)).toEqual(earlier);
  });
});

test.each([
  ["bedrock-converse-stream", "us.anthropic.claude-opus-4-5", true, true],
  ["openai-completions", "anthropic/claude-sonnet-4.5", true, true],
  ["anthropic-messages", "claude-3-haiku", false, false],
  ["openai-responses", "gpt-5", true, false],
])("through %s, %s (thinks: %s) binds its thinking to earlier messages: %s", (api, id, reasoning, binds) => {
  expect(bindsThinkingToHistory({ api, id, name: id, reasoning })).toBe(binds);
});
