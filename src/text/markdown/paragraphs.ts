const BOLD_LABEL =
  /^\s*(?:\*\*[^*]{1,60}(?:\*\* ?[:：]|[:：]\*\*)|\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f)/u;
const PLAIN_LABEL = /^\s*\p{L}[\p{L}\p{N} -]{0,24}(?:: |：)/u;
/** The lines that give a step's files and checks. */
const STEP_LABEL = /^\s*(?:Files?|Verify|Run|Expected|文件|验证|ファイル|検証|파일|검증) ?[:：]/;
const DRAWN_LINE = /^\s*[│┃├└┌╭╰]/;

/** Markdown joins the lines of a paragraph. Those that each start with a label, or a status emoji, were meant to stay apart. */
export function fieldsOf(paragraph: string): string[] {
  if (!paragraph.includes("\n")) return [paragraph];
  const lines = paragraph.split("\n");
  if (lines.every((line) => PLAIN_LABEL.test(line))) return lines;
  const starts = lines.flatMap((line, index) =>
    index === 0 || BOLD_LABEL.test(line) || STEP_LABEL.test(line) ? index : [],
  );
  return starts.map((start, index) => lines.slice(start, starts[index + 1]).join("\n"));
}

/** Whether a paragraph is a tree or a diagram whose author left out the fence. */
export function isUnfencedDrawing(paragraph: string): boolean {
  return paragraph.split("\n").filter((line) => DRAWN_LINE.test(line)).length >= 2;
}
