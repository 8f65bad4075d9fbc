import { decodeChunk, type Input, isPasting } from "./keys.js";

const ESCAPE = "\x1b";
/** Longer than a slow link takes between the bytes of one key, and shorter than a person takes between two keys. */
export const ESCAPE_WAIT_MS = 50;
/** After this the rest of a sequence is not coming, and what has arrived must not join the next key. */
export const SEQUENCE_WAIT_MS = 500;

/** A read of this length is taken for a paste, for terminals that do not bracket pastes. Nobody types so fast. */
const SHORTEST_BARE_PASTE = 512;
/** Such a paste comes in several reads, and has ended when there is none for this long. */
export const BARE_PASTE_WAIT_MS = 50;
const CONTROL_KEY = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f]/;

export interface KeyReader {
  write(chunk: string): void;
  stop(): void;
}

/** Decodes a live terminal. Esc is also the first byte of an arrow, so it waits a moment for more. */
export function createKeyReader(onInput: (input: Input) => void): KeyReader {
  let held = "";
  let barePaste = "";
  let timer: NodeJS.Timeout | undefined;

  function stopWaiting(): void {
    const wasEscape = held === ESCAPE;
    held = "";
    if (wasEscape) onInput({ type: "key", name: "escape" });
  }

  function endBarePaste(): void {
    const text = barePaste;
    barePaste = "";
    if (text !== "") onInput({ type: "paste", text });
  }

  return {
    write(chunk) {
      clearTimeout(timer);
      if (held === ESCAPE && !/^[[O]/.test(chunk)) stopWaiting();
      if (held === "" && (barePaste !== "" || chunk.length >= SHORTEST_BARE_PASTE) && !CONTROL_KEY.test(chunk)) {
        barePaste += chunk;
        timer = setTimeout(endBarePaste, BARE_PASTE_WAIT_MS);
        return;
      }
      endBarePaste();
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
