// Edits to a JSON file that leave every other byte as it is.
import { applyEdits, type JSONPath, modify, type Node, visit } from "jsonc-parser/lib/esm/main.js";

/** Adds a value, and any objects on the way to it. The index -1 appends to an array. */
export function added(text: string, path: JSONPath, value: unknown): string {
  // With formatting options the library would reformat the neighbours too, so only the new text is indented.
  const edits = modify(text, path, value, {}).map((edit) => {
    const [, comma = "", key = "", json = ""] = /^(,?)("\w+": )?(.*)$/s.exec(edit.content) ?? [];
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    const unit = /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";
    const line = text.slice(text.lastIndexOf("\n", edit.offset - 1) + 1);
    const margin = newline + /^[ \t]*/.exec(line)?.[0];
    const lines = `\n${key}${JSON.stringify(JSON.parse(json), null, unit)}`;
    if (comma) return { ...edit, content: comma + lines.replaceAll("\n", margin) };
    const isTight = /[\]}]/.test(text.charAt(edit.offset));
    return { ...edit, content: lines.replaceAll("\n", margin + unit) + (isTight ? margin : "") };
  });
  return applyEdits(text, edits);
}

/**
 * Removes an element or a property, with its comma and the space before it. The library's own removal takes the
 * comments around it along, and breaks an array that ends without a space.
 */
export function without(text: string, node: Node): string {
  const commas: number[] = [];
  const lineCommentEnds: number[] = [];
  visit(text, {
    onSeparator: (character, offset) => void (character === "," && commas.push(offset)),
    onComment: (offset, length) => void (text.startsWith("//", offset) && lineCommentEnds.push(offset + length)),
  });
  const siblings = node.parent?.children ?? [];
  const isOnly = siblings.length === 1;
  const end = node.offset + node.length;
  const spaceStart = text.slice(0, node.offset).trimEnd().length;
  // A line comment has to keep its line break.
  const followsComment = lineCommentEnds.some((offset) => offset >= spaceStart && offset <= node.offset);
  const start = followsComment ? node.offset : spaceStart;
  const closingSpace = isOnly && !followsComment ? (/^\s+(?=[\]}])/.exec(text.slice(end))?.[0].length ?? 0) : 0;
  const edits = [{ offset: start, length: end + closingSpace - start, content: "" }];
  const comma = node === siblings.at(-1) ? commas.findLast((at) => at < node.offset) : commas.find((at) => at >= end);
  if (!isOnly && comma !== undefined) edits.push({ offset: comma, length: 1, content: "" });
  return applyEdits(text, edits);
}

/** Whether a node has a comment in it, apart from those within `inner`. */
export function hasComment(text: string, node: Node, inner: Node): boolean {
  const holds = ({ offset, length }: Node, at: number): boolean => at >= offset && at < offset + length;
  let found = false;
  visit(text, {
    onComment: (at) => {
      found ||= holds(node, at) && !holds(inner, at);
    },
  });
  return found;
}
