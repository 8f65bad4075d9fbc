import { expect, test } from "vitest";
import { createKeyDecoder } from "../../src/text/keys.js";

const names = (...chunks: string[]) =>
  chunks.flatMap(createKeyDecoder()).map((input) => {
    if (input.type === "key") return input.base ? `${input.name} as ${input.base}` : input.name;
    if (input.type === "mouse") return `${input.action} ${input.at.column},${input.at.row}`;
    return input.type === "paste" ? `<${input.text}>` : input.rows;
  });

test.each([
  ["letters and Enter in one chunk", "aB\r界😀 ", ["a", "B", "enter", "界", "😀", "space"]],
  ["Backspace apart from Delete", "\x7f\b\x1b[3~", ["backspace", "backspace", "delete"]],
  ["Ctrl+J apart from Enter", "\n\r\x13\x1f", ["ctrl+j", "enter", "ctrl+s", "ctrl+_"]],
  ["arrows in both cursor modes", "\x1b[A\x1bOB\x1b[1;5C\x1b[1;3D", ["up", "down", "ctrl+right", "alt+left"]],
  ["Home, End and page keys", "\x1b[H\x1b[4~\x1b[5~\x1b[Z", ["home", "end", "pageup", "shift+tab"]],
  ["Alt, and two Escapes", "\x1bb\x1b\x7f\x1b\x1b", ["alt+b", "alt+backspace", "escape", "escape"]],
  [
    "kitty keys",
    "\x1b[13;2u\x1b[27u\x1b[115;5u\x1b[47:63;2u\x1b[57414u",
    ["shift+enter", "escape", "ctrl+s", "?", "enter"],
  ],
  [
    "kitty presses and repeats, without releases",
    "\x1b[106;1:1u\x1b[106;1:2u\x1b[106;1:3u\x1b[1;1:3A\x1b[57441;2u",
    ["j", "j"],
  ],
  ["kitty keys under Num Lock and on a Cyrillic layout", "\x1b[115;133u\x1b[1099::115;5u", ["ctrl+s", "ctrl+s"]],
  ["modifyOtherKeys", "\x1b[27;2;13~\x1b[27;5;122~", ["shift+enter", "ctrl+z"]],
  [
    "the base of kitty keys under Caps Lock and on a Cyrillic layout, but not on Dvorak",
    "\x1b[97;65u\x1b[1092::97u\x1b[1087:1055:103;2u\x1b[1099::115;3u\x1b[111::115u",
    ["A as a", "ф as a", "П as G", "alt+s", "o"],
  ],
  [
    "the wheel and the left button, but no other",
    "\x1b[<64;3;3M\x1b[<0;3;4M\x1b[<32;3;5M\x1b[<0;3;5m\x1b[<2;3;3M\x1b[<65;3;3M",
    [-3, "press 2,3", "drag 2,4", "release 2,4", 3],
  ],
  [
    "old-style mouse reports, never as text",
    '\x1b[M aq\x1b[M#aq\x1b[M"aq\x1b[32;9;9Mj',
    ["press 64,80", "release 64,80", "j"],
  ],
  ["nothing for a terminal's replies", "\x1b[?1;2c\x1b]11;rgb:0/0/0\x07\x1b[12;40R\x1b[I", []],
  ["a paste as one piece", "\x1b[200~a\r\x1b[Cb\x1b[201~j", ["<a\r\x1b[Cb>", "j"]],
  ["an end marker inside a paste as text", "\x1b[200~a\x1b[201~\r\x1b[201~", ["<a\x1b[201~\r>"]],
])("decodes %s", (_, bytes, expected) => {
  expect(names(bytes)).toEqual(expected);
});

test("a sequence or paste that is cut in two is put together", () => {
  expect(names("\x1b[1;", "5C\x1b[20", "0~ab", "c\x1b[2", "01~")).toEqual(["ctrl+right", "<abc>"]);
});

test("Ctrl+C ends a paste whose end never came, but is text inside one", () => {
  expect(names("\x1b[200~half", "\x03", "j")).toEqual(["<half>", "ctrl+c", "j"]);
  expect(names("\x1b[200~a", "b\x03", "\x1b[201~")).toEqual(["<ab\x03>"]);
});
