import { type Name, namesIn } from "./names.js";
import { NAME } from "./roles.js";
import { pattern, wordOf } from "./vocabulary.js";

/** A name with the words around it, in which `NAME` stands for every other name. */
export interface Placed extends Name {
  /** The rest of its sentence on each side. `after` starts where its series of names ends. */
  readonly before: string;
  readonly after: string;
  /** The text since the name before it, and up to the next. The first leaves out what stands in brackets. */
  readonly gap: string;
  readonly remark: string;
  readonly isInBrackets: boolean;
  /** Only a comma, an "and" or the like parts it from the name before it. */
  readonly isInSeries: boolean;
  readonly isInFirstSentence: boolean;
  /** An "or" joins it to another name. */
  readonly isOneOfTwo: boolean;
}

/** A sentence is read this far from a name, which keeps the cost linear. */
const REACH = 200;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|cf|vs))[.;!?](?: |$)|[。；]/;
const BRACKETS = /[(（][^()（）]*[)）]/g;
const OR = /^,? \(?or (?:a new )?$/;
const JOINT = String.raw`(?:[\s,，、/&+·]|→|->|<br ?/?>|${wordOf("and or und et y e и", "和 与 及 と")})*`;
const SERIES = pattern(`^${JOINT}$`);
const REST_OF_SERIES = pattern(`^(?:${JOINT}${NAME})+`);

export function placedIn(text: string): Placed[] {
  const names = namesIn(text);
  const gaps = [...names, undefined].map((name, index) =>
    text
      .slice(names[index - 1]?.to ?? 0, name?.from)
      .replace(/`[^`]*`/g, "code")
      .replace(/[*_]/g, ""),
  );
  const masked = gaps.join(NAME);
  let at = -1;
  let depth = 0;
  return names.map((name, index) => {
    const [whole = "", next = ""] = [gaps[index], gaps[index + 1]];
    at += whole.length + 1;
    depth = Math.max(0, depth + whole.split(/[(（]/).length - whole.split(/[)）]/).length);
    const gap = whole
      .slice(-REACH)
      .replace(/^[^(（]*[)）]/, "")
      .replace(BRACKETS, "");
    const sentences = masked
      .slice(Math.max(0, at - REACH), at)
      .replace(BRACKETS, "")
      .split(SENTENCE_END);
    const [after = ""] = masked.slice(at + 1, at + REACH).split(SENTENCE_END, 1);
    return {
      ...name,
      before: sentences.at(-1) ?? "",
      after: after.slice(REST_OF_SERIES.find(after)?.length),
      gap,
      // In "`a.ts`: read `KEY`", the remark does not end at "read".
      remark: next.slice(0, REACH) + (index + 1 < names.length && /\w $/.test(next) ? "code" : ""),
      isInBrackets: depth > 0,
      isInSeries: index > 0 && depth === 0 && SERIES.test(gap),
      isOneOfTwo: OR.test(next) || (index > 0 && OR.test(whole)),
      isInFirstSentence: sentences.length === 1,
    };
  });
}
