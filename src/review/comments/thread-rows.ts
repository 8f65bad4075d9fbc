import { isWholeFile } from "../../core/messages.js";
import { plural } from "../../core/plan-text.js";
import type { Reply, Thread } from "../../core/state.js";
import { hasNewReply } from "../../core/threads.js";
import { truncate } from "../../text/cells.js";
import { joined, type Phrase, phrase, plainOf, type Span, span, wrapPhrase } from "../../text/phrase.js";
import { spelling } from "../../text/references/citations.js";
import { visible } from "../../text/visible.js";
import type { CommentRow } from "../kit/content.js";
import type { LineRange, PageRow, PlacedComment } from "../kit/page.js";
import type { Themed } from "../kit/themed.js";
import { CODE_FATES, FATES } from "./placing.js";

export interface ThreadRoom {
  /** Cells that line the thread up with its passage. */
  readonly indent: number;
  /** The cells that the indent, the labels and the text share. */
  readonly width: number;
  readonly themed: Themed;
  readonly unfolded?: ReadonlySet<string>;
}

/** One row of a thread, before it has its place on a page. */
type Line = Pick<CommentRow, "speaker" | "label" | "words" | "markdown"> & { readonly isNew?: boolean };

/** A comment is prose, so it keeps a readable width too. */
const WIDEST = 86;
/** Narrower than this, a thread gives up its indent. */
const NARROWEST = 24;
export const SPEAKERS = { model: "Model", person: "You" } as const;

/** The rows of a thread, to be inserted under the item that has these lines. */
export function commentRows(
  placed: PlacedComment,
  item: LineRange & { removed?: LineRange },
  { indent: wanted, width, themed, unfolded }: ThreadRoom,
): PageRow<never>[] {
  const { thread, answer } = placed;
  const indent = Math.max(0, Math.min(wanted, width - NARROWEST));
  const fold = thread?.isResolved ? `thread:${thread.id}` : undefined;
  const isFolded = fold !== undefined && !unfolded?.has(fold) && !answer;
  const replies = isFolded ? [] : (thread?.replies ?? []);
  const number = thread ? `#${thread.number}` : "";
  const labelCells = Math.max(number.length, replies.length > 0 || answer ? SPEAKERS.model.length : 0);
  const room = Math.min(width, WIDEST) - indent - (labelCells && labelCells + 1);

  const said = (label: string, words: Phrase): Line[] =>
    wrapPhrase(words, room).map((row, index) => ({ speaker: "person", label: index === 0 ? label : "", words: row }));
  const replied = ({ author, text, isNew }: Reply): Line[] =>
    author === "person"
      ? said(SPEAKERS.person, [span("own", text)])
      : themed.prose(text, room).map((markdown, index) => ({
          speaker: author,
          label: index === 0 ? SPEAKERS.model : "",
          words: [],
          markdown,
          isNew,
        }));

  // Under the removed item itself, a quote would only repeat it.
  const quote = placed.passage && !item.removed ? `on: ${oneLine(placed.passage)}` : undefined;
  const lines =
    thread && isFolded
      ? said(number, summaryOf(thread, room))
      : [
          ...said(number, withFacts(placed.comment.text, factsOf(placed))),
          ...(quote ? said("", [span("quiet", truncate(quote, room))]) : []),
          ...replies.flatMap(replied),
          ...(answer ? said(SPEAKERS.person, withFacts(answer.text, [stateOf(answer.state)])) : []),
        ];
  return lines.map(({ isNew, label, ...line }) => ({
    start: item.start,
    end: item.end,
    removed: item.removed,
    blank: false,
    fold,
    text: line.markdown ?? plainOf(line.words),
    comment: placed,
    isNewReply: isNew,
    shown: { kind: "comment", indent, label: label.padEnd(labelCells), isResolved: fold !== undefined, ...line },
  }));
}

function withFacts(text: string, facts: readonly (Span | false | undefined)[]): Phrase {
  return phrase(span("own", text), facts.some(Boolean) && "  ", joined(facts, span("quiet", " · ")));
}

function stateOf(state: PlacedComment["state"]): Span {
  return span(state === "unfinished" ? "warning" : "quiet", state);
}

function factsOf({ comment, thread, state, status, isAtFile }: PlacedComment): (Span | false | undefined)[] {
  const isAnswered = thread?.replies.some(({ author }) => author === "model") === true;
  return [
    comment.file
      ? !isAtFile &&
        span("quiet", spelling({ path: comment.file.path, lines: isWholeFile(comment.file) ? [] : [comment.file] }))
      : comment.end > comment.start && span("quiet", `${comment.end - comment.start + 1} lines`),
    thread?.isResolved ? span("quiet", "resolved") : !(isAnswered && state === "sent") && stateOf(state),
    // An answer can be all that a comment needed, so an unchanged passage is then no cause for a warning.
    status && (isAtFile ? CODE_FATES[status] : !(status === "same" && isAnswered) && FATES[status]),
    thread && hasNewReply(thread) && span("accent", "new reply"),
  ];
}

function summaryOf({ text, replies }: Thread, room: number): Phrase {
  const facts = `  resolved${replies.length > 0 ? ` · ${plural(replies.length, "reply", "replies")}` : ""}`;
  return [span("quiet", truncate(truncate(oneLine(text), Math.max(8, room - facts.length)) + facts, room))];
}

function oneLine(text: string): string {
  return visible(text.trim().replace(/\s+/g, " "));
}
