import { join } from "node:path";
import { stateFolder } from "../../io/history/state-folder.js";

/** It is not hashed, because hook.sh looks for the id in each event. */
export function sessionKey(agent: string, id: string): string {
  return `${agent}-${id.replace(/[^\w-]/g, "_").slice(0, 100)}`;
}

export const memoryFolder = (): string => join(stateFolder(), "sessions");

export function memoryPath(key: string): string {
  return join(memoryFolder(), `${key}.json`);
}
