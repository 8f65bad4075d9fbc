/** Button and wheel reports, in the SGR form that the key decoder reads. */
export const MOUSE = { on: "\x1b[?1000h\x1b[?1006h", off: "\x1b[?1006l\x1b[?1000l" };

/** What the decoder reads as one turn of the wheel. */
export const WHEEL = { up: "\x1b[<64;1;1M", down: "\x1b[<65;1;1M" };
