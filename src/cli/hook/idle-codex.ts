// Codex has no event for a plan, so each turn's transcript has to be searched. Whatever this short cut is unsure of
// goes the long way.
import { existsSync, openSync, readFileSync, readSync, statSync, writeSync } from "node:fs";
import { memoryPath, sessionKey } from "./memory-path.js";

const LARGEST_IDLE_EVENT = 1024 * 1024;
const TAIL = 256 * 1024;

/** Returns whether it has answered. If not, standard input still has the whole event. */
export function answerIfIdle(): boolean {
  const bytes = Buffer.allocUnsafe(LARGEST_IDLE_EVENT);
  let size = 0;
  try {
    for (let count = 1; count > 0 && size < bytes.length; size += count) count = readSync(0, bytes, { offset: size });
    if (isIdle(JSON.parse(bytes.toString("utf8", 0, size)))) return writeSync(1, "{}\n") > 0;
  } catch {
    // The hook itself names the cause.
  }
  if (size > 0) process.stdin.unshift(bytes.subarray(0, size));
  return false;
}

function isIdle(event: Record<string, string>): boolean {
  const { hook_event_name: name, session_id: id, turn_id: turn, transcript_path: transcript } = event;
  if (name !== "Stop" || !id || !turn || !transcript) return false;
  return !existsSync(memoryPath(sessionKey("codex", id))) && !mayHavePlan(transcript, turn);
}

/** A transcript grows to many megabytes. Its end is enough if that reaches back into an earlier turn. */
function mayHavePlan(transcript: string, turn: string): boolean {
  const [log, size] = [openSync(transcript, "r"), statSync(transcript).size];
  const tail = Buffer.allocUnsafe(Math.min(size, TAIL));
  readSync(log, tail, { position: size - tail.length });
  const first = tail.indexOf(`"turn_id":"${turn}"`);
  const bytes = tail.subarray(0, Math.max(first, 0)).includes('"turn_id"') ? tail : readFileSync(transcript);
  const start = bytes.indexOf(turn);
  return start >= 0 && bytes.includes('"Plan"', bytes.lastIndexOf("\n", start) + 1);
}
