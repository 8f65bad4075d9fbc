import { fencedLines } from "./fences.js";

/** The model's reply to the comment with this number. */
export interface CommentReply {
  readonly comment: number;
  readonly text: string;
}

/** `Comment 2:`, also with Markdown around it, as in `- **Comment #2 (backups):**` or `### Comment 2`. */
const LABEL =
  /^ {0,3}(?<marker>[-*+] +|\d+[.)] +|#{1,6} +)?(?<emphasis>[*_]{0,3})(?:(?:re:?|on) )?comment #?(?<number>\d+)(?: \([^)]*\))?(?<closed>[*_]{0,3})(?: ?[:：]| [—–-] |\s*$)/i;
const LIST_ITEM = /^([-*+]|\d+[.)]) /;
const BREAK = /^(#{1,6} |-{3,}\s*$)/;

/**
 * Takes the replies out of the model's prose. A reply is a paragraph that starts with a comment's label, with the
 * lists, quotes and code that follow it. A label with a number that `isKnown` denies is left in the prose.
 */
export function splitReplies(
  prose: string,
  isKnown: (comment: number) => boolean,
): { replies: CommentReply[]; rest: string } {
  const lines = prose.split("\n");
  const fenced = fencedLines(lines);
  const replies: { comment: number; lines: string[]; isListItem: boolean }[] = [];
  const rest: string[] = [];
  let reply: (typeof replies)[number] | undefined;

  for (const [index, line] of lines.entries()) {
    const label = fenced[index] ? null : LABEL.exec(line);
    if (label?.groups) {
      const { marker = "", emphasis = "", number, closed } = label.groups;
      // Emphasis that the label leaves open ends just after the colon, or further along the line.
      const words = line.slice(label[0].length).replace(closed ? "" : emphasis, "");
      const comment = Number(number);
      reply = isKnown(comment) ? { comment, lines: [words], isListItem: LIST_ITEM.test(marker) } : undefined;
      if (reply) replies.push(reply);
      else rest.push(line);
      continue;
    }
    if (reply && !fenced[index] && line.trim() !== "" && reply.lines.some((each) => each.trim() !== "")) {
      const startsParagraph = lines[index - 1]?.trim() === "" && !/^[\s>|]/.test(line);
      if (LIST_ITEM.test(line) ? reply.isListItem : startsParagraph || BREAK.test(line)) {
        reply = undefined;
        if (rest.at(-1)?.trim()) rest.push("");
      }
    }
    (reply?.lines ?? rest).push(line);
  }
  return {
    replies: replies
      .map(({ comment, lines }) => ({ comment, text: lines.join("\n").trim() }))
      .filter(({ text }) => text),
    rest: rest.join("\n").trim(),
  };
}
