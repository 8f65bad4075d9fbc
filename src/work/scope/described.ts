import type { Scope } from "../../core/scope.js";
import type { Passage } from "./passages.js";
import { CHANGE, NOT, pattern, wordOf } from "./vocabulary.js";

/** The rest of the sentence is about a model, a tool, a reason or what stays. */
const LEAVES_THE_WORK = new RegExp(
  `(?:${NOT}\\b|${wordOf(
    String.raw`like as using (?:re)?use same similar mirror\w* follow\w* based from so because since but except unless if when
    leave keep read see run search check verify confirm`,
  )}).*`,
);
const STAYS = pattern(wordOf("unchanged untouched already stays? remains?"));
const ASKS = pattern(`${CHANGE}|${wordOf("build cover integrate improve show render handle support configure")}`);
/** Of all that stands in code spans, only a route gives its words: its handler is often named after it. */
const ROUTE = /`(?:GET|POST|PUT|PATCH|DELETE) (\/[^`]*)`/g;
/** These say what kind of file it is, or nothing at all. */
const FILLER = /^(?:the|and|for|with|use|add|new|test|spec|impl|index|mod|init|main|page|route|util|helper)$/;
/** The words are stored with every approval. */
const MOST_WORDS = 2000;
const LONGEST_TEXT = 1000;

/** The words of a text or of a name such as `RetryPolicies`, in lower case and without their endings. */
export function stemsOf(text: string): string[] {
  return (text.match(/[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])/g) ?? [])
    .map((word) => word.toLowerCase().replace(/(?<=..)(?:ies|y)$|(?<=...)(?:(?<=ss|x|ch)es|(?<!s)s)$/, ""))
    .filter((stem) => !FILLER.test(stem));
}

/** What each step says that it changes, of the passages that give no file. */
export function describedIn(passages: readonly Passage[]): Pick<Scope, "described"> {
  const hasSteps = passages.some(({ part }) => part === "work");
  const work = passages.filter(({ part, checks }) => !checks && part === (hasSteps ? "work" : "other"));
  const bySteps = new Map<string, { stems: Set<string>; steps: number[] }>();
  let room = MOST_WORDS;
  for (const { text, steps } of work) {
    const sentences = text
      .slice(0, LONGEST_TEXT)
      .replace(ROUTE, "$1")
      .replace(/`[^`]*`|\]\([^()]*\)|[\w/-]+\.\w+/g, " ")
      .split(/[.;!?] /);
    for (const sentence of sentences.filter((each) => !STAYS.test(each))) {
      const cut = sentence.toLowerCase().search(LEAVES_THE_WORK);
      const asked = cut === -1 ? sentence : sentence.slice(0, cut);
      if (room <= 0 || !ASKS.test(asked)) continue;
      const entry = bySteps.get(`${steps}`) ?? { stems: new Set(), steps: [...steps] };
      for (const stem of stemsOf(asked)) if (!entry.stems.has(stem) && room-- > 0) entry.stems.add(stem);
      if (entry.stems.size > 0) bySteps.set(`${steps}`, entry);
    }
  }
  const described = [...bySteps.values()].map(({ stems, steps }) => ({ words: [...stems].join(" "), steps }));
  return described.length > 0 ? { described } : {};
}
