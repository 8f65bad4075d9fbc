const INVISIBLE = String.raw`\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}`;
/** Invisible characters doing their proper job. A run of them, or a made-up flag, could spell a hidden message. */
const HARMLESS = [
  String.raw`(?<=[^\x20-\x7e${INVISIBLE}])(?:\p{Variation_Selector}[\u200c\u200d]?|[\u200c\u200d])`,
  String.raw`(?<=[\d#*])\ufe0f(?=\u20e3)`,
  ...["gbeng", "gbsct", "gbwls"].map(
    (region) => `(?<=🏴)${String.fromCodePoint(...[...region].map((c) => 0xe0000 + c.charCodeAt(0)), 0xe007f)}`,
  ),
].join("|");
/** Compiled on first use, which takes milliseconds that Pi's start-up should not pay. */
let unsafe: RegExp | undefined;

/** Makes untrusted text safe to draw: whatever could drive the terminal or hide text becomes a mark. Keeps "\n". */
export function visible(text: string): string {
  if (!/[^\n -~]/.test(text)) return text;
  unsafe ??= new RegExp(`(?=[^\\n -~])(?:(${HARMLESS})|[${INVISIBLE}])`, "gu");
  return text.replace(unsafe, (character: string, harmless: string | undefined) => harmless ?? markFor(character));
}

/** Like `visible`, for text whose tabs still carry meaning. */
export function visibleWithTabs(text: string): string {
  return text.split("\t").map(visible).join("\t");
}

function markFor(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (character === "\t") return "    ";
  if (code < 0x20) return String.fromCharCode(0x2400 + code);
  return code === 0x7f ? "␡" : `<U+${code.toString(16).toUpperCase().padStart(4, "0")}>`;
}

/** For a path or a command that has one row. */
export function visibleLine(text: string): string {
  return visible(text).replaceAll("\n", "␊");
}
