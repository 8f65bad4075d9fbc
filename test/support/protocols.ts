// Loopback servers for three providers' own protocols. Each also holds a request to the rules of its API.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Reply } from "../../src/demo/scripted-model.js";
import type { Json } from "./rpc.js";

type Call = { id: string; name: string; input: object };

export interface Protocol {
  /** Pi's name for the API. */
  readonly api: string;
  readonly path: string;
  /** The events of one streamed reply. */
  stream(text: string, calls: Call[], id: string): Json[];
  /** The part of a request that never changes, and then each piece of the conversation, as a cache sees them. */
  pieces(request: Json): Json[];
  /** What the real API would reject. */
  faults(request: Json): (string | false)[];
}

const blocksOf = ({ content }: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const unmarked = ({ cache_control: _, ...block }: Json) => block;

const anthropic: Protocol = {
  api: "anthropic-messages",
  path: "",
  stream(text, calls, id) {
    const blocks = [
      [
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: "Hm." },
        { type: "signature_delta", signature: id },
      ],
      ...(text
        ? [
            [
              { type: "text", text: "" },
              { type: "text_delta", text },
            ],
          ]
        : []),
      ...calls.map(({ id, name, input }) => [
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]),
    ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    return [
      { type: "message_start", message: { id, role: "assistant", content: [], usage } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
  pieces: ({ system, tools = [], messages }) => [
    [system.map(unmarked), tools.map(unmarked)],
    ...messages.flatMap((message: Json) => blocksOf(message).map((block) => [message.role, unmarked(block)])),
  ],
  faults: (request) => [
    JSON.stringify(request).split('"cache_control"').length > 5 && "more than four cache marks",
    ...request.messages.flatMap((message: Json, index: number) =>
      blocksOf(message).flatMap((block) => [
        block.type === "text" && !block.text.trim() && "an empty text block",
        block.type === "tool_use" &&
          !blocksOf(request.messages[index + 1] ?? { content: [] }).some(
            ({ tool_use_id }) => tool_use_id === block.id,
          ) &&
          `${block.id} is not answered by the next message`,
      ]),
    ),
  ],
};

const responses: Protocol = {
  api: "openai-responses",
  path: "/v1",
  stream(text, calls, id) {
    const part = { type: "output_text", text, annotations: [] };
    const items: Json[] = [
      { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: id },
      ...(text ? [{ type: "message", id: `msg_${id}`, role: "assistant", content: [part] }] : []),
      ...calls.map(({ id, name, input }) => ({
        type: "function_call",
        id: `fc_${id}`,
        call_id: id,
        name,
        arguments: JSON.stringify(input),
      })),
    ];
    return [
      { type: "response.created", response: { id } },
      ...items.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        { type: "response.output_item.done", output_index, item },
      ]),
      {
        type: "response.completed",
        response: { id, status: "completed", output: items, usage: { input_tokens: 1, output_tokens: 1 } },
      },
    ];
  },
  pieces: ({ instructions, tools, input }) => [[instructions, tools], ...input],
  faults: ({ input }) =>
    input.flatMap(({ type, call_id }: Json, index: number) => [
      type === "function_call" &&
        input.filter((item: Json) => item.type === "function_call_output" && item.call_id === call_id).length !== 1 &&
        `${call_id} does not have one output`,
      type === "reasoning" &&
        !["message", "function_call"].includes(input[index + 1]?.type) &&
        "reasoning without its item",
    ]),
};

const count = (content: Json, kind: string) => (content?.parts ?? []).filter((part: Json) => part[kind]).length;

const gemini: Protocol = {
  api: "google-generative-ai",
  path: "/v1beta",
  stream(text, calls, id) {
    const thoughtSignature = Buffer.from(id).toString("base64");
    const parts = [
      ...(text ? [{ text }] : []),
      ...calls.map(({ name, input }) => ({ functionCall: { name, args: input }, thoughtSignature })),
    ];
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
  },
  pieces: ({ systemInstruction, tools, contents }) => [
    [systemInstruction, tools],
    ...contents.flatMap(({ role, parts }: Json) => parts.map((part: Json) => [role, part])),
  ],
  faults: ({ tools, contents }) => [
    ...(tools?.[0].functionDeclarations ?? [])
      .filter(({ name }: Json) => name.includes("plan"))
      .map(
        (tool: Json) =>
          /"(\$ref|const|anyOf|additionalProperties)":/.test(JSON.stringify(tool)) && `the schema of ${tool.name}`,
      ),
    ...contents.map(
      (content: Json, index: number) =>
        count(content, "functionCall") !== count(contents[index + 1], "functionResponse") &&
        "calls and responses differ in number",
    ),
  ],
};

export const PROTOCOLS = { Anthropic: anthropic, "OpenAI Responses": responses, Gemini: gemini };

export async function startProtocolServer(protocol: Protocol, nextReply: () => Reply) {
  const requests: Json[] = [];
  const server = createServer(async (request, response) => {
    const id = `reply${requests.push(await json(request))}`;
    const { text = "", calls = [] } = nextReply();
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol.stream(
      text,
      calls.map((call, index) => ({ ...call, id: `${id}_${index}` })),
      id,
    )) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}${protocol.path}`;
  return { requests, baseUrl, close: () => server.close().closeAllConnections() };
}
