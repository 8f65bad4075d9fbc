const FENCE = /^\s*((?:(?:[-*+]|\d{1,9}[.)]) +)?)(`{3,}|~{3,})(.*)$/s;

/** For each line, whether it belongs to a fenced code block. The fence lines themselves do. */
export function fencedLines(lines: readonly string[]): boolean[] {
  let fence: string | undefined;
  return lines.map((line) => {
    const [, listMarker, run, rest = ""] = FENCE.exec(line) ?? [];
    if (fence) {
      if (run?.startsWith(fence) && !listMarker && rest.trim() === "") fence = undefined;
      return true;
    }
    if (run && !(run.startsWith("`") && rest.includes("`"))) fence = run;
    return fence !== undefined;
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
