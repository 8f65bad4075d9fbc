// Edits to a JSON file that leave every other byte as it is. The parser's own `modify` reformats the lines around.
import { type Node, stripComments } from "jsonc-parser/lib/esm/main.js";

/** Adds a last element to an array, or with a key a last property to an object, in the file's own indentation. */
export function appended(text: string, parent: Node, value: unknown, key?: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", parent.offset) + 1))?.[0] ?? "";
  const lines = `\n${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, unit)}`;
  const child = lines.replaceAll("\n", newline + outer + unit);
  const last = parent.children?.at(-1);
  const at = last ? endOf(last) : parent.offset + 1;
  const isTight = !last && parent.length === 2;
  return text.slice(0, at) + (last ? "," : "") + child + (isTight ? newline + outer : "") + text.slice(at);
}

/** Removes an element or a property, with its comma and the space before it. */
export function without(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const before = text.slice(0, node.offset).trimEnd();
  const bare = stripComments(text, " ");
  // A line comment before the node has to keep its line break.
  const start = bare[before.length - 1] === " " ? node.offset : before.length;
  const rest = text.slice(endOf(node));
  if (siblings.length === 1)
    return text.slice(0, start) + (start === node.offset ? rest : rest.replace(/^\s+(?=[\]}])/, ""));
  if (node === siblings.at(-1)) {
    const comma = bare.lastIndexOf(",", node.offset);
    return text.slice(0, comma) + text.slice(comma + 1, start) + rest;
  }
  const comma = bare.indexOf(",", endOf(node));
  return text.slice(0, start) + text.slice(endOf(node), comma) + text.slice(comma + 1);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
