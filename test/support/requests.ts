import { expect } from "vitest";
import type { World } from "./world.js";

/** Each request begins with the one before it, byte for byte, so that the provider's cache holds. */
export function expectAppendOnly(requests: World["requests"]) {
  for (const [index, request] of requests.slice(1).entries()) {
    const { messages, tools } = requests[index];
    expect(JSON.stringify(request.tools)).toBe(JSON.stringify(tools));
    expect(JSON.stringify(request.messages.slice(0, messages.length))).toBe(JSON.stringify(messages));
  }
}
