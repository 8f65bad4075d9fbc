import { visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  highlight,
  padEnd,
  sliceCells,
  stripStyles,
  truncate,
  widthOf,
  wrap,
  wrapExact,
} from "../../src/text/cells.js";
import { graphemesOf } from "../../src/text/graphemes.js";
import { ansiPalette } from "../../src/text/palette.js";
import { visible } from "../../src/text/visible.js";

const { bold, error, accent, inverse } = ansiPalette;
const FAMILY = "👨‍👩‍👧‍👦";
const SCOTLAND = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
const EVERYDAY = [
  "a",
  "path/to.ts",
  " ",
  "é",
  "e\u0301",
  "汉字。",
  "한글",
  "ｶﾞ",
  "น้ำ",
  FAMILY,
  "🇯🇵",
  "❤️",
  "✅",
  "1️⃣",
  "│↪…",
];
const styledText = fc
  .array(fc.tuple(fc.constantFrom(...EVERYDAY), fc.constantFrom(bold, error, String)), { maxLength: 60, size: "max" })
  .map((parts) => parts.map(([text, paint]) => paint(text)).join(""));

describe("widthOf", () => {
  it("agrees with Pi on everyday text", () => {
    fc.assert(
      fc.property(styledText, (text) => widthOf(text) === visibleWidth(text)),
      { seed: 1 },
    );
  });

  it("agrees with Pi on every character up to the emoji, taken alone", () => {
    const characters = Array.from({ length: 0x2800 }, (_, code) => visible(String.fromCharCode(code)));
    expect(characters.filter((c) => !/\p{M}/u.test(c) && widthOf(c) !== visibleWidth(c))).toEqual([]);
  });

  it("keeps graphemes whole in long text", () => {
    expect(widthOf(`a${FAMILY}`.repeat(500))).toBe(1500);
  });
});

describe("visible", () => {
  it.each([
    ["\x1b[2J\x07\r\x7f", "␛[2J␇␍␡"],
    ["\x9b\u202e\u2066", "<U+009B><U+202E><U+2066>"],
    ["a\u200bb\u2028\ufeff\u3164", "a<U+200B>b<U+2028><U+FEFF><U+3164>"],
    ["\ud83d", "<U+D83D>"],
    ["🏴\u{e0072}\u{e006d}\u{e007f}", "🏴<U+E0072><U+E006D><U+E007F>"],
    ["❤\ufe0f\ufe01\ufe02", "❤\ufe0f<U+FE01><U+FE02>"],
    ["r\u200dm", "r<U+200D>m"],
    ["a\tb\nc", "a    b\nc"],
  ])("shows %j as %j", (text, shown) => {
    expect(visible(text)).toBe(shown);
  });

  it.each([FAMILY, SCOTLAND, "❤️‍🔥", "1️⃣", "می\u200cخواهم", "葛\u{e0100}"])("leaves %s working", (text) => {
    expect(visible(text)).toBe(text);
  });
});

describe("wrap", () => {
  it("breaks at spaces and line ends, and keeps indentation", () => {
    expect(wrap("one two three\n\n  four", 7)).toEqual(["one two", "three", "", "  four"]);
    expect(wrap("", 7)).toEqual([""]);
  });

  it("splits a long word, after a slash if it can", () => {
    expect(wrap("abcdefghij", 4)).toEqual(["abcd", "efgh", "ij"]);
    expect(wrap("src/text/cells.ts", 12)).toEqual(["src/text/", "cells.ts"]);
  });

  it("closes styles at the end of a row and opens them on the next", () => {
    expect(wrap(bold(`a ${error("b c")} d`), 3)).toEqual([bold(`a ${error("b")}`), bold(`${error("c")} d`)]);
    expect(wrap("\x1b[1;38;2;1;2;3ma b\x1b[0m c", 1).slice(1)).toEqual([
      "\x1b[1m\x1b[38;2;1;2;3mb\x1b[39m\x1b[22m",
      "c",
    ]);
  });

  it("fits the width and loses nothing but spaces, or nothing at all when exact", () => {
    const property = fc.property(styledText, fc.integer({ min: 2, max: 30 }), (text, width) => {
      const [loose, exact] = [wrap(text, width), wrapExact(text, width)];
      expect([...loose, ...exact].filter((row) => visibleWidth(row) > width)).toEqual([]);
      expect(stripStyles(loose.join("")).replaceAll(" ", "")).toBe(stripStyles(text).replaceAll(" ", ""));
      expect(stripStyles(exact.join(""))).toBe(stripStyles(text));
    });
    fc.assert(property, { seed: 2 });
  });

  it("never cuts a joined emoji", () => {
    expect(new Set(wrap(FAMILY.repeat(300), 5))).toEqual(new Set([FAMILY.repeat(2)]));
  });

  it("handles a line of a mebibyte", () => {
    expect(wrap("x".repeat(2 ** 20), 64)).toHaveLength(2 ** 14);
  });
});

describe("truncate and padEnd", () => {
  it("ends cut text in an ellipsis, with its styles closed", () => {
    expect(truncate(error("abcdef"), 4)).toBe(`${error("abc")}…`);
    expect(truncate("汉字汉", 4)).toBe("汉…");
    expect(truncate("abcd", 4)).toBe("abcd");
    expect(truncate("abcd", 0)).toBe("");
  });

  it("pads by cells", () => {
    expect(padEnd(bold("汉"), 4)).toBe(`${bold("汉")}  `);
    expect(padEnd("abc", 2)).toBe("abc");
  });
});

describe("highlight", () => {
  it("paints matches in any case, across styles, and restores the style after", () => {
    expect(highlight(`a${accent("Bc ab!")}`, "ab", inverse)).toBe(
      inverse("aB") + accent("c ") + inverse("ab") + accent("!"),
    );
  });

  it("takes the query literally and never matches inside an escape", () => {
    expect(highlight(error("a.b axb"), "31m", inverse)).toBe(error("a.b axb"));
    expect(highlight("İ a.b axb", "a.b", inverse)).toBe(`İ ${inverse("a.b")} axb`);
  });

  it("paints whole graphemes", () => {
    expect(highlight(`${FAMILY}!`, "👨", inverse)).toBe(`${inverse(FAMILY)}!`);
  });
});

it("sliceCells keeps the styles, and blanks a wide letter that an edge cuts", () => {
  const styled = `a${ansiPalette.bold("界界")}b`;
  expect([sliceCells(styled, 0, 2), sliceCells(styled, 2, 9), sliceCells(styled, 7, 9)]).toEqual([
    "a ",
    ` ${ansiPalette.bold("界")}b`,
    "",
  ]);
});

it.each(["界👩‍👩‍👧e\u0301🇯🇵1️⃣❤️", "слово word ", "👍🏽"])(
  "a very long line of %s keeps every grapheme, in rows that fit",
  (unit) => {
    const line = unit.repeat(40_000 / unit.length);
    const rows = wrapExact(line, 37);
    expect(rows.flatMap(graphemesOf).join("|")).toBe(graphemesOf(line).join("|"));
    expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(37);
  },
);
