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
  readonly isNew?: boolean;
  /** The first folder of a tree may be the name of the project. */
  readonly isInTree?: boolean;
  /** The plan speaks of every file of that name, or of all in that folder. */
  readonly isEvery?: boolean;
  /** The plan calls it a package, a crate or the like. */
  readonly isPackage?: boolean;
}

/** A name with the words of its sentence on each side. */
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
const OPENING = pattern(String.raw`^\P{L}*(?:(?:${CHANGE}|tests?|files?|in|T\d+|(?:step|task) \d+)\P{L}*){0,2}$`);
const EVERY = pattern(
  `${wordOf("each every all across throughout jede[rn]? chaque cada tou(?:s|tes)", "每个 所有 各 全部")}[^,${NAME}]{0,30}$`,
);
const PACKAGE = wordOf("package crate module library workspace app service folder directory", "包 模块 目录");
const PACKAGE_BEFORE = pattern(`${PACKAGE} ?$`);
const PACKAGE_AFTER = pattern(`^ ?${PACKAGE}`);

export function claimsInProse(passage: Passage): Claim[] {
  const names = placed(passage.text);
  const isList =
    passage.part === "list" ||
    passage.part === "looseList" ||
    (passage.part === "work" && CHANGE_LABEL.test(passage.label ?? ""));
  const claims: Claim[] = [];
  for (const [index, each] of names.entries()) {
    const { path, name, certainty, before, after, gap, remark } = each;
    const previous = claims.at(-1);
    const continues = previous !== undefined && SERIES.test(gap.replace(BRACKETS, "")) && !each.isInBrackets;
    const afterSeries = after.replace(REST_OF_SERIES, "");
    const isHeading = passage.node.content.kind === "heading" && passage.node.index > 0;
    const opens = index === 0 && (isHeading || OPENING.test(gap));
    const said = roleBetween(before, afterSeries);
    const inSentence = said === "named" && isHeading ? "changed" : said;
    const base = { path, name, certainty, passage };
    const isEvery = EVERY.test(before) || (continues && previous.isEvery);
    const isNew =
      createdBy(passage.text, each) ??
      (continues && isObjectOfChange(names[index - 1]?.before ?? "") && previous.isNew);

    if (
      isList &&
      isEntry(
        each,
        index,
        claims.findLast((_, at) => !names[at]?.isInBrackets),
      )
    ) {
      const marked = roleOfRemark(remark.trim()) ?? (inSentence === "ruledOut" ? inSentence : undefined);
      const role = /optional|可选/i.test(gap)
        ? "mayChange"
        : (marked ?? (passage.part === "looseList" ? "mayChange" : "changed"));
      const isMarkedNew =
        remark.split(" — ").some((cell) => isNewLabel(cell.trim())) ||
        (certainty !== "guess" && (isNew || passage.isNew));
      claims.push({ ...base, role, isListed: true, isSubject: true, isNew: isMarkedNew, isEvery });
    } else if (passage.part === "ruledOut") {
      const isWhole =
        /^\P{L}*(?:(?:any |no )?(?:changes?|edits?) (?:to|in) |\p{L}+ing |(?:anything|everything) (?:in|under) )?(?:the )?$/iu.test(
          gap,
        );
      const isSubject =
        !IN_PART.test(after) &&
        (continues ? previous.isSubject : inSentence === "ruledOut" || (index === 0 && isWhole));
      claims.push({ ...base, role: "ruledOut", isSubject });
    } else {
      let role = continues && inSentence !== "ruledOut" ? previous.role : (opens && markOf(remark)) || inSentence;
      // Outside the steps, "`a.ts` holds the parser" only describes.
      const isDescribed = role === "named" && /^ \p{Ll}+s\b/u.test(after);
      const isSubject =
        role === "ruledOut" || (opens && !isDescribed) || isObjectOfChange(before) || (continues && previous.isSubject);
      const isPackage = PACKAGE_BEFORE.test(before) || PACKAGE_AFTER.test(after);
      // In "create `a.ts` in `lib/`", the folder only says where.
      if (path.endsWith("/") && previous?.isNew && /^ (?:in|under|inside) $/.test(gap)) role = "cited";
      // A second name that no preposition leads to is seldom the place of the work.
      const isAside =
        !isSubject &&
        !continues &&
        before.includes(NAME) &&
        !/\b(?:in|to|into|from|and) (?:the )?$|[^ -~] ?$/i.test(before);
      claims.push({
        ...base,
        role: isAside && role !== "cited" ? "mayChange" : role,
        isSubject,
        isNew,
        isEvery,
        isPackage,
      });
    }
  }
  return claims;
}

function markOf(remark: string): Role | undefined {
  return /^ ?[(（:：—–-]/.test(remark) ? roleOfRemark(remark.trim()) : undefined;
}

/** In "`a.ts` (like `b.ts`), `c.ts`: calls `d.ts`", the entries are `a.ts` and `c.ts`. */
function isEntry({ gap, isInBrackets }: Placed, index: number, previous: Claim | undefined): boolean {
  const words = gap.replace(/^[^(（]*[)）]/, "").replace(BRACKETS, "");
  if (index === 0) return words.trim().split(" ").length <= 3 || /[:：—–(（] ?$/.test(words);
  if (isInBrackets) return false;
  return (
    /[;；] ?(?:\p{L}+:? )?$/u.test(words) ||
    (previous?.isListed === true && (SERIES.test(words) || /^[,.]? ?\p{L}{1,8}:? $/u.test(words)))
  );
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
      after,
      gap: gap.slice(-REACH),
      remark: gaps[index + 1]?.slice(0, REACH) ?? "",
      isInBrackets: depth > 0,
    };
  });
}
