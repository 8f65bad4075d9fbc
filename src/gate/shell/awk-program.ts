import type { ScriptEffect } from "./sed-script.js";

const REGEX = /\/(?:\\.|\[(?:\^\]|\^(?!\])|\]|(?![\]^]))(?:\[:\w+:\]|\\[^\]\n]|\[(?!:)|[^\][\\\n])*\]|[^[\\/\n])*\//y;
const TOKEN = /"(?:\\[\s\S]|[^"\\\n])*"|#[^\n]*|\\\n|[A-Za-z_]\w*|[\d.]+|\|\||&&|\+\+|--|>[>=]|[^"]/y;
const TO_OUTPUT = /\s*"\/dev\/(stderr|stdout|null)"\s*(?=[;}]|$)/y;
const BEFORE_REGEX = /^(print|printf|return|else|do|case|exit|in|\|\||&&|[^\w.)\]"])$/;
/** After these, some awks read a slash as division and others as a regular expression. */
const BEFORE_EITHER = /^(\+\+|--|length|getline|\$)$/;

/** Finds awk's output redirects, pipes and calls to other programs. Anything that is not understood is unknown. */
export function awkEffect(program: string): ScriptEffect {
  const matchAt = (pattern: RegExp, at: number): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(program)?.[0];
  };
  /** For each open parenthesis, the token before it. */
  const parentheses: string[] = [];
  let previous = ";";
  let printDepth: number | undefined;

  for (let at = 0; at < program.length; ) {
    const slash = program[at] === "/";
    if (slash && BEFORE_EITHER.test(previous)) return "unknown";
    const token = matchAt(slash && BEFORE_REGEX.test(previous) ? REGEX : TOKEN, at);
    // ARGV chooses the files to read, and gawk opens a connection for a name under /inet.
    if (token === undefined || /^(\w*system|ARGV|\||@)$|^"\/inet/.test(token)) return "unknown";
    at += token.length;
    if (/^([ \t\r]|\\\n|#.*)$/s.test(token) || (token === "\n" && /^(&&|\|\||[^\w)\]])$/.test(previous))) continue;

    if (token === "print" || token === "printf") printDepth = parentheses.length;
    else if (/^[;}\n]$/.test(token)) printDepth = undefined;
    else if (/^>>?$/.test(token) && printDepth === parentheses.length && !matchAt(TO_OUTPUT, at)) return "writes";
    else if (token === "(") parentheses.push(previous);
    const endsCondition = token === ")" && /^(if|while|for)$/.test(parentheses.pop() ?? "");
    previous = endsCondition ? ";" : token;
  }
  return "reads";
}
