import { createdBy, isNewLabel } from "../../text/references/creation.js";
import { type Name, namesIn } from "./names.js";
import type { Passage } from "./passages.js";
import { IN_PART, isObjectOfChange, NAME, type Role, roleBetween, roleOfRemark } from "./roles.js";
import { CHANGE, CHANGE_LABEL, pattern, wordOf } from "./vocabulary.js";

/** What one place in a plan says of one name. */
export interface Claim extends Omit<Name, "from" | "to"> {
  readonly passage: Passage;
  readonly role: Role;
  /** It is an entry of a list of files. */
  readonly isListed?: boolean;
  /** It opens its passage, or is the very object of a verb of change. */
  readonly isSubject?: boolean;
  /** It is not what its passage is about, nor the place of the work, and no verb of change goes with it. */
  readonly isInPassing?: boolean;
  readonly isNew?: boolean;
  /** The first folder of a tree may be the name of the project. */
  readonly isInTree?: boolean;
  /** The plan speaks of every file of that name, or of all in that folder. */
  readonly isEvery?: boolean;
  /** The plan calls it a package, a crate or the like. */
  readonly isPackage?: boolean;
}

/** A name with the words of its sentence on each side. `after` starts where its series of names ends. */
interface Placed extends Name {
  readonly before: string;
  readonly after: string;
  /** The text since the name before it, or since the start. */
  readonly gap: string;
  /** The text up to the next name. */
  readonly remark: string;
  readonly isInBrackets: boolean;
}

/** A sentence is read this far from a name, which keeps the cost linear. */
const REACH = 200;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|cf|vs))[.;!?](?: |$)|[。；]/;
const BRACKETS = /[(（][^()（）]*[)）]/g;
const AND = wordOf("and or und et y e и", "和 与 及 と");
/** What stands between two names of a series. */
const SERIES = pattern(String.raw`^(?:[\s,，、/&+·]|→|->|<br ?/?>|${AND})*$`);
const REST_OF_SERIES = pattern(String.raw`^(?:(?:[\s,，、/&]|${AND})*${NAME})+`);
/** A box, a number or a verb may stand before the name that an entry is about. */
const OPENING = pattern(String.raw`^\P{L}*(?:(?:${CHANGE}|tests?|files?|in)\P{L}*){0,2}$`);
const EVERY = pattern(
  `${wordOf("each every(?:thing)? all across throughout jede[rn]? chaque cada tou(?:s|tes)", "每个 所有 各 全部")}[^,${NAME}]{0,30}$`,
);
const PACKAGE = wordOf("package crate module library workspace app service folder directory", "包 模块 目录");
const PACKAGE_BEFORE = pattern(`${PACKAGE} ?$`);
const PACKAGE_AFTER = pattern(`^ ?${PACKAGE}`);

/** What may stand before a name, in a section on what is left out, if all of the file is meant. */
const WHOLE_FILE =
  /^\P{L}*(?:(?:any |no )?(?:changes?|edits?) (?:to|in) |(?:chang|modify|touch|edit)ing |(?:any|every)thing (?:in|under) )?(?:the )?$/iu;
/** A preposition, or a script in which these rules know none. */
const LEADS_TO_PLACE = /\b(?:in|to|into|from|and) (?:the )?(?:\w+ )?$|[^ -~] ?$/i;

const IS_PLACE = /\b(?:in|to|into) (?:the )?$|[在到] ?$/i;

type Reading = Omit<Claim, "path" | "name" | "certainty" | "passage">;

export function claimsInProse(passage: Passage): Claim[] {
  const { part, label = "" } = passage;
  const isList = part === "list" || part === "looseList" || (part === "work" && CHANGE_LABEL.test(label));
  const claims: Claim[] = [];
  let previous: Claim | undefined;
  for (const each of placed(passage.text)) {
    const read = isList && isEntry(each, previous) ? asEntry : part === "ruledOut" ? asLeftOut : inSentence;
    const { path, name, certainty } = each;
    const claim = { path, name, certainty, passage, ...read(each, passage, previous) };
    claims.push(claim);
    // A series goes on after a remark in brackets.
    if (!each.isInBrackets || !previous) previous = claim;
  }
  return claims;
}

const continues = ({ gap, isInBrackets }: Placed): boolean => !isInBrackets && SERIES.test(outsideBrackets(gap));
const outsideBrackets = (gap: string): string => gap.replace(/^[^(（]*[)）]/, "").replace(BRACKETS, "");

/** In "`a.ts` (like `b.ts`), `c.ts`: calls `d.ts`", the entries are `a.ts` and `c.ts`. */
function isEntry({ gap, isInBrackets }: Placed, previous: Claim | undefined): boolean {
  const words = outsideBrackets(gap);
  if (/^no /i.test(words)) return false;
  if (!previous) return words.trim().split(" ").length <= 3 || /[:：—–(（] ?$/.test(words);
  if (isInBrackets) return false;
  if (/[;；] ?(?:\p{L}+:? )?$/u.test(words)) return true;
  return previous.isListed === true && (SERIES.test(words) || /^[,.]? ?\p{L}{1,8}:? $/u.test(words));
}

function asEntry(each: Placed, passage: Passage): Reading {
  const { before, after, gap, remark, certainty } = each;
  const usual = passage.part === "looseList" ? "named" : "changed";
  const marked = roleBetween(before, after) === "ruledOut" ? "ruledOut" : roleOfRemark(remark.trim());
  const isMarkedNew = remark.split(" — ").some((cell) => isNewLabel(cell.trim()));
  return {
    role: /^\W*(?:optional|可选)/i.test(gap) ? "mayChange" : (marked ?? usual),
    isListed: true,
    isSubject: true,
    isNew: isMarkedNew || (certainty !== "guess" && (passage.isNew || createdBy(passage.text, each))),
    isEvery: EVERY.test(before),
  };
}

function asLeftOut(each: Placed, _passage: Passage, previous: Claim | undefined): Reading {
  const { before, after, gap } = each;
  const opens = previous ? continues(each) && previous.isSubject : WHOLE_FILE.test(gap);
  return {
    role: "ruledOut",
    isSubject: !IN_PART.test(after) && !/^['’]s/.test(after) && (opens || roleBetween(before, after) === "ruledOut"),
  };
}

function inSentence(each: Placed, { node, text, part, opensStep }: Passage, previous: Claim | undefined): Reading {
  const { path, before, after, gap, remark } = each;
  const said = roleBetween(before, after);
  const isPackage = PACKAGE_BEFORE.test(before) || PACKAGE_AFTER.test(after);
  const isNew = createdBy(text, each);
  if (said === "ruledOut") return { role: said, isSubject: true, isPackage };
  if (previous && continues(each)) {
    return {
      role: previous.role,
      isSubject: previous.isSubject,
      isInPassing: previous.isInPassing,
      isEvery: previous.isEvery,
      isNew: isNew ?? previous.isNew,
      isPackage,
    };
  }
  // In "create `a.ts` in `lib/`", the folder only says where.
  if (path.endsWith("/") && previous?.isNew && /^ (?:in|under|inside) $/.test(gap)) return { role: "cited" };

  // "We added `a.ts` in March" is history.
  if (part === "background" && /ed (?:the )?$/.test(before)) return { role: "cited" };

  const facts = { isNew, isPackage, isEvery: EVERY.test(before) };
  const isHeading = node.content.kind === "heading" && node.index > 0;
  if (!previous && (isHeading || OPENING.test(gap))) {
    // A step that opens with a file's fault goes on to mend it.
    if (part === "work" && said === "cited" && /^ (?:currently|does(?: not|n['’]t))/.test(after))
      return { role: "mayChange" };
    const marked = /^ ?[(（:：—–-]/.test(remark) ? roleOfRemark(remark.trim()) : undefined;
    const role = marked ?? (isHeading && said === "named" ? "changed" : said);
    // Outside the steps, "`a.ts` holds the parser" only describes.
    return { ...facts, role, isSubject: role !== "named" || !/^ \p{Ll}+s\b/u.test(after) };
  }
  const isSubject = isObjectOfChange(before);
  if (isSubject || said === "cited") return { ...facts, role: said, isSubject };
  // A second name that no preposition leads to is seldom the place of the work.
  const isSecond = before.includes(NAME) && !LEADS_TO_PLACE.test(before);
  // The first sentence says what to do, and a later one explains it, as do words in brackets.
  const isLater = SENTENCE_END.test(text.slice(0, Math.min(each.from, REACH)));
  const aside = /[(（]([^(（]*\p{L}[^(（]*)$/u.exec(before)?.[1];
  const isInAside = aside !== undefined && !/^(?:in|at|under) $/.test(aside) && !isObjectOfChange(aside);
  const isBare = said === "named" && !IS_PLACE.test(before);
  const isBeside = isSecond || isLater || (previous !== undefined && part !== "work");
  const isInPassing = (isBare && isBeside) || (isInAside && said !== "mayChange");
  // Without a verb of change, only the line that opens a step promises whatever it names.
  const isUnclear = isInPassing || isSecond || (said === "named" && isLater) || (isBare && !opensStep);
  return { ...facts, role: isUnclear ? "mayChange" : said, isInPassing };
}

function placed(text: string): Placed[] {
  const names = namesIn(text);
  const plain = (from: number, to?: number): string =>
    text
      .slice(from, to)
      .replace(/`[^`]*`/g, "code")
      .replace(/[*_]/g, "");
  const gaps = [...names, undefined].map((name, index) => plain(names[index - 1]?.to ?? 0, name?.from));
  const masked = gaps.join(NAME);
  let at = -1;
  let depth = 0;
  return names.map((name, index) => {
    const gap = gaps[index] ?? "";
    at += gap.length + 1;
    depth = Math.max(0, depth + gap.split(/[(（]/).length - gap.split(/[)）]/).length);
    const before =
      masked
        .slice(Math.max(0, at - REACH), at)
        .replace(BRACKETS, "")
        .split(SENTENCE_END)
        .at(-1) ?? "";
    const [after = ""] = masked.slice(at + 1, at + REACH).split(SENTENCE_END, 1);
    return {
      ...name,
      before,
      after: after.slice(REST_OF_SERIES.find(after)?.length),
      gap: gap.slice(-REACH),
      remark: gaps[index + 1]?.slice(0, REACH) ?? "",
      isInBrackets: depth > 0,
    };
  });
}
