import { decodeChunk, type Input, isPasting } from "./keys.js";

const ESCAPE = "\x1b";
/** Longer than a slow link takes between the bytes of one key, and shorter than a person takes between two keys. */
export const ESCAPE_WAIT_MS = 50;
/** After this the rest of a sequence is not coming, and what has arrived must not join the next key. */
export const SEQUENCE_WAIT_MS = 500;

export interface KeyReader {
  write(chunk: string): void;
  stop(): void;
}

/** Decodes a live terminal. Esc is also the first byte of an arrow, so it waits a moment for more. */
export function createKeyReader(onInput: (input: Input) => void): KeyReader {
  let held = "";
  let timer: NodeJS.Timeout | undefined;

  function stopWaiting(): void {
    const wasEscape = held === ESCAPE;
    held = "";
    if (wasEscape) onInput({ type: "key", name: "escape" });
  }

  return {
    write(chunk) {
      clearTimeout(timer);
      if (held === ESCAPE && !/^[[O]/.test(chunk)) stopWaiting();
      const decoded = decodeChunk(held, chunk);
      const endsInEscape = decoded.held === "" && chunk.endsWith(ESCAPE);
      held = endsInEscape ? ESCAPE : decoded.held;
      if (held !== "" && !isPasting(held)) {
        timer = setTimeout(stopWaiting, endsInEscape ? ESCAPE_WAIT_MS : SEQUENCE_WAIT_MS);
      }
      for (const input of endsInEscape ? decoded.inputs.slice(0, -1) : decoded.inputs) onInput(input);
    },
    stop: () => clearTimeout(timer),
  };
}
