// Tokens are counted with OpenAI's o200k_base encoding.
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import { expect, test } from "vitest";
import { briefing } from "../../src/gate/briefing.js";
import { contractMessage } from "../../src/pi/conversation/contracts.js";
import { TOOLS } from "../../src/pi/conversation/tool-definitions.js";

const encoding = new Tiktoken(o200k);
const tokensIn = (text) => encoding.encode(text).length;

test("the tools' names, descriptions and schemas, as one JSON list, stay under 546 tokens", () => {
  const tools = Object.entries(TOOLS).map(([name, { description, parameters }]) => ({ name, description, parameters }));
  expect(tokensIn(JSON.stringify(tools))).toBeLessThan(546);
});

test.each([
  ["with overlays", { kind: "bubblewrap", overlay: true }],
  ["without overlays", { kind: "bubblewrap", overlay: false }],
  ["on macOS", { kind: "sandbox-exec", overlay: false }],
  ["without a sandbox", undefined],
])("the whole contract %s stays under 547 tokens", (_, found) => {
  const shell = briefing({ policy: "guarded", sandbox: "auto", canAsk: true, found });
  expect(tokensIn(contractMessage("planning", shell).content)).toBeLessThan(547);
});
