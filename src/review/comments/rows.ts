import { truncate } from "../../text/cells.js";
import { joined, type Phrase, phrase, plainOf, span, wrapPhrase } from "../../text/phrase.js";
import { visible } from "../../text/visible.js";
import { FATES, type LineRange, type PlacedComment } from "../changes.js";
import type { PageRow } from "../parts/page.js";

/** A comment is prose, so it keeps a readable width too. */
const WIDEST = 86;

/** A comment's rows, for a page to set in under the item that has these lines. */
export function commentRows(placed: PlacedComment, item: LineRange, indent: number, width: number): PageRow<never>[] {
  const { comment, state, status, passage } = placed;
  const room = Math.min(width, WIDEST) - indent;
  const facts = [
    comment.end > comment.start && span("quiet", `${comment.end - comment.start + 1} lines`),
    span(state === "unfinished" ? "warning" : "quiet", state),
    status && span(status === "same" ? "warning" : "good", FATES[status]),
  ];
  const words = phrase(span("own", comment.text), "  ", joined(facts, span("quiet", " · ")));
  const rows: Phrase[] = wrapPhrase(words, room);
  if (passage) rows.push([span("quiet", truncate(`on: ${visible(passage.trim().replace(/\s+/g, " "))}`, room))]);
  return rows.map((row) => ({
    start: item.start,
    end: item.end,
    blank: false,
    text: plainOf(row),
    comment: placed,
    shown: { kind: "comment", indent, words: row },
  }));
}
