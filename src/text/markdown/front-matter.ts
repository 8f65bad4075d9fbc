import { visibleWithTabs } from "../visible.js";
import type { Container, Content, Item } from "./items.js";

export interface FrontMatter {
  readonly items: readonly Item[];
  /** Its length in the source, including both `---` lines. */
  readonly length: number;
}

/** A line of YAML together with the deeper lines under it. */
interface Group {
  readonly start: number;
  readonly lines: readonly string[];
}

/** Markdown would read this as a rule and a heading. */
const FRONT_MATTER = /^--- *\n([\w-]+:.*\n(?:.*\n){0,1000}?)--- *(?:\n|$)/;
const BOXES = new Map(
  Object.entries({ pending: " ", completed: "x", done: "x", in_progress: "-", "in-progress": "-" }),
);
/** Fields of a todo that only a program needs. */
const BOOKKEEPING = /^(?:id: *["']?[\w.-]{1,60}["']?|\w+: *\[\])$/;

/**
 * Reads front matter: the name as a title, the todos as tasks, and the other fields as they are written. It goes by
 * indentation alone, because models leave `: ` and ` #` unquoted, and a YAML parser would then lose or misplace words.
 */
export function frontMatterOf(text: string): FrontMatter {
  const [whole = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  const items: Item[] = [];

  function add(content: Content, { start, lines }: Group, container?: Container): void {
    const spaced = items.length > 0 && !(container && items.at(-1)?.container);
    items.push({ content, container, start, end: start + lines.length - 1, spaced });
  }

  function addAsWritten(group: Group): void {
    const last = items.at(-1);
    const continues = last?.content.kind === "fields" && last.end + 1 === group.start;
    const lines = continues ? [...last.content.text.split("\n"), ...group.lines] : group.lines;
    if (continues) items.pop();
    add({ kind: "fields", text: lines.join("\n") }, { start: continues ? last.start : group.start, lines });
  }

  function addTodo(todo: Group): void {
    const undashed = todo.lines.map((line, index) => (index === 0 ? line.replace(/^( *)-/, "$1 ") : line));
    const fields = groupsOf(undashed, todo.start, /^ *[\w-]+:/);
    const task = fields.find((field) => fieldValue(field, "content"));
    const status = fields.find((field) => BOXES.has(fieldValue(field, "status")));
    if (!task) {
      addAsWritten(todo);
      return;
    }
    const aside = fields
      .filter((field) => field !== task && field !== status)
      .map(({ lines }) => lines.map((line) => line.trim()).join(" "))
      .filter((field) => !BOOKKEEPING.test(field));
    const box = (status && BOXES.get(fieldValue(status, "status"))) ?? " ";
    const container: Container = { parent: undefined, kind: "entry", marker: `[${box}]`, box, firstItem: items.length };
    add({ kind: "paragraph", text: fieldValue(task, "content"), aside: aside.join(" ") }, todo, container);
  }

  for (const field of groupsOf(yaml.split("\n").slice(0, -1), 1, /^[\w-]+:/)) {
    const name = fieldValue(field, "name") || fieldValue(field, "title");
    if (name && !items.some(({ content }) => content.kind === "heading")) {
      add({ kind: "heading", text: name, depth: 1 }, field);
    } else if (field.lines[0]?.trimEnd() === "todos:") {
      for (const todo of groupsOf(field.lines.slice(1), field.start + 1, /^ *- /)) addTodo(todo);
    } else addAsWritten(field);
  }
  return { items, length: whole.length };
}

/** Starts a group at each line that matches `opener` and is indented no deeper than the first. */
function groupsOf(lines: readonly string[], firstLine: number, opener: RegExp): Group[] {
  const first = lines.findIndex((line) => line.trim() !== "");
  const depth = lines[first]?.search(/\S/) ?? 0;
  const starts = lines.flatMap((line, at) =>
    at === first || (opener.test(line) && line.search(/\S/) <= depth) ? at : [],
  );
  return starts.map((start, index) => ({
    start: firstLine + start,
    lines: lines
      .slice(start, starts[index + 1])
      .join("\n")
      .trimEnd()
      .split("\n"),
  }));
}

/** The value without its quotes or block indicator, or "" if the field has another key. */
function fieldValue({ lines }: Group, key: string): string {
  const written = lines.map((line) => line.trim()).join(" ");
  if (!written.startsWith(`${key}:`)) return "";
  const value = written.slice(key.length + 1).replace(/^ *(?:[|>][+-]? )?/, "");
  if (/^'.*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  try {
    return value.startsWith('"') ? visibleWithTabs(JSON.parse(value)) : value;
  } catch {
    return value;
  }
}
