import { once } from "node:events";
import { createServer } from "node:http";
import { text as readAll } from "node:stream/consumers";
import type { Json } from "../support/rpc.js";

export interface Step {
  text?: string;
  call?: { name: string; input: object };
}

/** One step of the script. It is given every string of the request, joined. */
export type Script = (sent: string) => Step | Promise<Step>;

let lastId = 0;

function anthropic({ text, call }: Step): Json[] {
  const blocks = [
    text && [
      { type: "text", text: "" },
      { type: "text_delta", text },
    ],
    call && [
      { type: "tool_use", id: `toolu_${++lastId}`, name: call.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
    ],
  ].filter(Boolean);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${++lastId}`, type: "message", role: "assistant", model: "mock", content: [], usage };
  return [
    { type: "message_start", message },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function google({ text, call }: Step): Json[] {
  const parts = [text && { text }, call && { functionCall: { name: call.name, args: call.input } }].filter(Boolean);
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
}

function openAi({ text, call }: Step): Json[] {
  const item = { type: "message", role: "assistant", id: `msg_${++lastId}` };
  const response = { id: `resp_${lastId}` };
  const said = [
    { type: "response.output_item.added", item: { ...item, content: [] } },
    { type: "response.output_text.delta", delta: text },
    { type: "response.output_item.done", item: { ...item, content: [{ type: "output_text", text }] } },
  ];
  const called = call && {
    type: "response.output_item.done",
    item: { type: "function_call", call_id: `call_${lastId}`, name: call.name, arguments: JSON.stringify(call.input) },
  };
  return [
    { type: "response.created", response },
    ...(text ? said : []),
    ...(called ? [called] : []),
    { type: "response.completed", response },
  ];
}

function chat({ text, call }: Step): Json[] {
  const chunk = { id: `chat_${++lastId}`, object: "chat.completion.chunk", created: 1, model: "m" };
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const tool_calls = called && [{ index: 0, id: `call_${lastId}`, type: "function", function: called }];
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  return [
    { ...chunk, choices: [{ index: 0, delta: { role: "assistant", content: text, tool_calls } }] },
    { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }], usage },
  ];
}

const PROTOCOLS: [RegExp, (step: Step) => Json[]][] = [
  [/\/messages(\?|$)/, anthropic],
  [/:stream/, google],
  [/\/responses/, openAi],
  [/\/chat\/completions/, chat],
];

const stringsOf = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsOf);

/** A scripted model on loopback that speaks every agent's protocol. */
export async function startModel() {
  const script: Script[] = [];
  /** The text of each request that offered tools. The others ask for titles and the like. */
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await readAll(request).catch(() => "")) || "{}");
    const encode = PROTOCOLS.find(([path]) => path.test(request.url ?? ""))?.[1];
    if (!encode) return void response.writeHead(404).end("{}");
    const isTurn = body.tools?.length > 0;
    const sent = stringsOf(body).join("\n");
    if (isTurn) requests.push(sent);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of encode((isTurn && (await script.shift()?.(sent))) || { text: "All done." }))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end(encode === chat ? "data: [DONE]\n\n" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, script, requests, close: () => server.close().closeAllConnections() };
}
