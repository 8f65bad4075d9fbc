import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";

export interface ChatRequest {
  readonly model: string;
  readonly messages: readonly { role: string; content: string | null | readonly { text?: string }[] }[];
  readonly tools?: readonly { function: { name: string } }[];
}

export interface Reply {
  readonly text?: string;
  readonly calls?: readonly { name: string; input: object }[];
  /** How the stream ends, if not normally. With `hang` it stays open until the client leaves. */
  readonly end?: "length" | "hang" | "broken" | "overflow";
  /** Holds the end of the stream back. */
  readonly until?: Promise<unknown>;
}

export interface ScriptedModel {
  readonly baseUrl: string;
  close(): void;
}

export function textOf({ content }: ChatRequest["messages"][number]): string {
  return typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("");
}

/** An OpenAI-style chat server on loopback, whose replies come from a function and not from a model. */
export async function startScriptedModel(
  script: (request: ChatRequest) => Reply,
  msPerLine = 0,
): Promise<ScriptedModel> {
  let callCount = 0;
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const { text = "", calls = [], end, until } = script(body as ChatRequest);
    if (end === "overflow") {
      response.writeHead(400).end(JSON.stringify({ error: { message: "Your input exceeds the context window." } }));
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const content of msPerLine > 0 ? text.split(/(?<=\n)/) : [text]) {
      send(response, { role: "assistant", content });
      if (msPerLine > 0) await delay(msPerLine);
    }
    for (const [index, { name, input }] of calls.entries()) {
      const call = {
        index,
        id: `call_${++callCount}`,
        type: "function",
        function: { name, arguments: JSON.stringify(input) },
      };
      send(response, { tool_calls: [call] });
    }
    await until;
    if (end === "hang") return;
    if (end === "broken") response.write(`data: ${JSON.stringify({ error: { message: "503 overloaded" } })}\n\n`);
    else send(response, {}, end ?? (calls.length > 0 ? "tool_calls" : "stop"));
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}

function send(response: ServerResponse, delta: object, finishReason: string | null = null): void {
  const chunk = {
    id: "scripted",
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason: finishReason }],
  };
  response.write(`data: ${JSON.stringify(chunk)}\n\n`);
}
