const FENCE = /^(\s*)((?:[-*+]|\d{1,9}[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;

/** A line that could open or close a code block. */
type Fence = Readonly<Record<"indent" | "listMarker" | "marks" | "info", string>>;

export function fenceAt(line: string): Fence | undefined {
  const [, indent = "", listMarker = "", marks, info = ""] = FENCE.exec(line) ?? [];
  return marks ? { indent, listMarker, marks, info: info.trim() } : undefined;
}

/** For each line, whether it belongs to a fenced code block. The fence lines themselves do. */
export function fencedLines(lines: readonly string[]): boolean[] {
  let open: Fence | undefined;
  return lines.map((line) => {
    const fence = fenceAt(line);
    if (!open) open = fence;
    else if (fence?.marks.startsWith(open.marks) && !fence.listMarker && !fence.info) open = undefined;
    return Boolean(open ?? fence);
  });
}

/** The text inside a fence that a model put round a whole Markdown document. Any other text is returned as it is. */
export function withoutOuterFence(text: string): string {
  const [, run, language, body] = /^(`{3,}|~{3,}) *(markdown|md)? *\n(.*)\n\1$/is.exec(text.trim()) ?? [];
  if (!run || body === undefined) return text;
  if (/^\s*(# Plan\b|<proposed_plan>)/i.test(body)) return body;
  // A bare fence inside may close the first one: then the text merely begins and ends with code.
  const closesEarly =
    body
      .split("\n")
      .find((line) => line.startsWith(run))
      ?.trim() === run;
  return !closesEarly && (language || /^\s*#+ /.test(body)) ? body : text;
}
