import fc from "fast-check";

/** Stands for a word until the plan is whole; each then becomes `w<line>n<serial>z`, naming its own source line. */
const WORD = "\ue000";

const oddity = fc.constantFrom(
  "说明第一行，汉字很宽。",
  "한국어",
  "👨‍👩‍👧‍👦",
  "🇯🇵",
  "❤️",
  "e\u0301",
  "src/exports/controllers/very/deep/folder/create-export-with-a-long-name.test.ts",
  "https://example.com/a/long/path/that/goes/on?query=one+two&and=three#fragment",
  "Array<string>",
  "__init__.py",
  "10:100:20",
  "a\tb",
  "\x1b[31;5m",
  "\x1b]8;;https://example.com\x07",
  "\x1b[2J",
  "\x9b1m",
  "\0",
  "x\ry",
  "\u202e",
  "\u200b",
  "\u2028",
  "\u{e0041}",
  "\ud83d",
);

const span = fc.oneof(
  { weight: 4, arbitrary: fc.constant(WORD) },
  { weight: 2, arbitrary: oddity },
  { weight: 1, arbitrary: oddity.map((text) => `\`${text}\``) },
  {
    weight: 2,
    arbitrary: fc.constantFrom(
      `**${WORD} *${WORD}* ${WORD}**`,
      `~~${WORD}~~`,
      `\`${WORD}\``,
      `[${WORD}](docs/${WORD}.md "${WORD}")`,
      `![${WORD}](${WORD}.png "${WORD}")`,
      `<b title="${WORD}">${WORD}</b>`,
      `<!-- ${WORD} -->`,
      `${WORD}<br>${WORD}`,
    ),
  },
);

const phrase = (maxLength: number): fc.Arbitrary<string> =>
  fc.array(span, { maxLength }).map((spans) => [WORD, ...spans].join(" "));
const phrases = fc.array(phrase(8), { minLength: 1, maxLength: 3 });

const table = fc
  .tuple(
    fc.array(phrase(1), { minLength: 1, maxLength: 8 }),
    fc.array(fc.array(phrase(3), { minLength: 1, maxLength: 9 }), { maxLength: 3 }),
  )
  .map(([header, rows]) => [header, header.map((_, i) => ["---", ":-:", "--:"][i % 3]), ...rows])
  .map((rows) => rows.map((cells) => `| ${cells.join(" | ")} |`));

const leaf: fc.Arbitrary<string[]> = fc.oneof(
  phrases,
  table,
  fc.tuple(fc.integer({ min: 1, max: 6 }), phrase(4)).map(([depth, text]) => [`${"#".repeat(depth)} ${text}`]),
  phrase(3).map((text) => [text, "==="]),
  fc
    .tuple(fc.constantFrom("", "ts", `sh ${WORD}`, WORD), phrases)
    .map(([info, lines]) => [`~~~${info}`, ...lines, "", `\t${WORD}`, "~~~"]),
  phrases.map((lines) => ["~~~", ...lines.map((line) => `├── ${line}`), "~~~"]),
  phrases.map((lines) => lines.map((line) => `**${WORD}**: ${line}`)),
  phrases.map((lines) => ["> [!NOTE]", ...lines.map((line) => `> ${line}`)]),
  phrases.map((lines) => ["<details>", `<summary>${WORD}</summary>`, "", ...lines, "", "</details>"]),
  phrases.map((lines) => ["<details>", ...lines, "</details>"]),
  fc.constantFrom<string[]>(
    [`[${WORD}]: https://example.com/${WORD} "${WORD}"`],
    ["<!--", WORD, "", WORD, "-->"],
    ["***"],
  ),
  fc.integer({ min: 3, max: 24 }).map((depth) => Array.from({ length: depth }, (_, i) => `${"  ".repeat(i)}- ${WORD}`)),
);

function blocks(depth: number): fc.Arbitrary<string[]> {
  const block = depth === 0 ? leaf : fc.oneof(leaf, leaf, list(blocks(depth - 1)), quote(blocks(depth - 1)));
  return fc.array(block, { minLength: 1, maxLength: depth + 1 }).map((all) => all.flatMap((b) => ["", ...b]).slice(1));
}

function quote(content: fc.Arbitrary<string[]>): fc.Arbitrary<string[]> {
  return content.map((lines) => lines.map((line) => (line === "" ? ">" : `> ${line}`)));
}

function list(content: fc.Arbitrary<string[]>): fc.Arbitrary<string[]> {
  const entry = fc.tuple(fc.constantFrom([], [WORD, ""], [`[x] ${WORD}`, ""], [`[ ] ${WORD}`, ""]), content);
  return fc
    .tuple(fc.constantFrom(undefined, 1, 9, 123456), fc.array(entry, { minLength: 1, maxLength: 3 }))
    .map(([start, entries]) =>
      entries.flatMap((parts, index) => {
        const marker = start === undefined ? "- " : `${start + index}. `;
        return parts.flat().map((line, i) => (i === 0 ? marker + line : line && " ".repeat(marker.length) + line));
      }),
    );
}

/** Awkward but plausible Markdown with LF line ends. A word such as `w12n3z` occurs once, on source line 12. */
export const markdownPlan: fc.Arbitrary<string> = blocks(3).map((lines) =>
  lines
    .map((text, line) => {
      let serial = 0;
      return `${text.replaceAll(WORD, () => `w${line}n${serial++}z`)}\n`;
    })
    .join(""),
);
