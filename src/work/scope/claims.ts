import { createdBy, isNewLabel } from "../../text/references/creation.js";
import type { Name } from "./names.js";
import type { Passage } from "./passages.js";
import { NAME, type Role, roleBetween, roleOfRemark } from "./roles.js";
import { type Placed, placedIn } from "./sentences.js";
import { CHANGE, CHANGE_LABEL, pattern, wordOf } from "./vocabulary.js";

/** What one place in a plan says of one name. */
export interface Claim extends Omit<Name, "from" | "to"> {
  readonly passage: Passage;
  readonly role: Role;
  /** It is an entry of a list of files. */
  readonly isListed?: boolean;
  readonly isNew?: boolean;
  /** The first folder of a tree may be the name of the project. */
  readonly isInTree?: boolean;
  /** The plan speaks of every file of that name, or of all in that folder. */
  readonly isEvery?: boolean;
  /** The plan calls it a package, a crate or the like. */
  readonly isPackage?: boolean;
}

/** A box, a number or a verb may stand before the name that a passage is about. */
const OPENING = pattern(String.raw`^\P{L}*(?:(?:${CHANGE}|tests?|files?|in)\P{L}*){0,2}$`);
const EVERY = pattern(
  `${wordOf("each every(?:thing)? all across throughout jede[rn]? chaque cada tou(?:s|tes)", "每个 所有 各 全部")}[^,${NAME}]{0,30}$`,
);
const PACKAGE = wordOf("package crate module library workspace app service folder directory", "包 模块 目录");
const BESIDE_PACKAGE = pattern(`${PACKAGE} ?\n|\n ?${PACKAGE}`);
const PLACE = pattern(String.raw`\b(?:in|to|into|inside|within) (?:the )?$|[在到] ?$|[(（](?:${NAME}, )*$`);
/** A folder is seldom the place of the work in a sentence with such a word and no verb of change. */
const CHECKING = /\b(?:search|grep|sweep|scan|lint|audit|check|confirm|verif|green|pass|run)/i;
/** What may stand before a name, in a section on what is left out, if all of the file is meant. */
const WHOLE_FILE =
  /^\P{L}*(?:(?:any |no )?(?:changes?|edits?) (?:to|in) |(?:chang|modify|touch|edit)ing |(?:any|every)thing (?:in|under) )?(?:the )?$/iu;
/** "`a.ts` holds the parser" only describes. */
const DESCRIBES = /^\W* (?:\p{L}+[^\Ws]s|existing|the|where)\b/iu;

export function claimsInProse(passage: Passage): Claim[] {
  const { part, label = "" } = passage;
  const isList = part === "list" || part === "looseList" || (part === "work" && CHANGE_LABEL.test(label));
  const text = isList && passage.node.content.kind !== "heading" ? withBackticks(passage.text) : passage.text;
  let previous: Claim | undefined;
  return placedIn(text).map((each) => {
    const { path, name, certainty, before, after, remark } = each;
    const isListed = isList && isEntry(each, previous);
    const series = each.isInSeries && !isListed ? previous : undefined;
    const isMarkedNew = isListed && (passage.isNew || remark.split(" — ").some((cell) => isNewLabel(cell.trim())));
    const claim: Claim = {
      path,
      name,
      certainty,
      passage,
      isListed,
      role: isListed ? roleOfEntry(each, passage) : roleInProse(each, passage, previous),
      isNew: isMarkedNew || (isListed && certainty === "guess" ? false : (createdBy(text, each) ?? series?.isNew)),
      isEvery: series?.isEvery ?? EVERY.test(before),
      isPackage: BESIDE_PACKAGE.test(`${before.slice(-12)}\n${after.slice(0, 12)}`),
    };
    // A series goes on after a remark in brackets.
    if (!each.isInBrackets || !previous) previous = claim;
    return claim;
  });
}

/** In "bin/tool (new), Justfile", each word is a file, whatever it looks like. */
function withBackticks(text: string): string {
  const isBare = text.split(/[,，、;] ?/).every((entry) => /^[^\s`[*]+(?: \(\p{L}+\))?$/u.test(entry));
  return isBare ? text.replace(/(^|[,，、;] ?)([^\s,，、;]*[^\s,，、;.:])/g, "$1`$2`") : text;
}

/** In "`a.ts` (like `b.ts`), `c.ts`: calls `d.ts`", the entries are `a.ts` and `c.ts`. */
function isEntry({ gap, isInBrackets, isInSeries }: Placed, previous: Claim | undefined): boolean {
  if (/^no /i.test(gap)) return false;
  if (!previous) return gap.trim().split(" ").length <= 3 || /[:：—–(（] ?$/.test(gap);
  if (isInBrackets) return false;
  if (/[;；] ?(?:\p{L}+:? )?$/u.test(gap)) return true;
  return previous.isListed === true && (isInSeries || /^[,.،]? ?(?:\p{L}{1,8}:? ?)?$/u.test(gap));
}

function roleOfEntry({ before, after, remark, isOneOfTwo }: Placed, { part }: Passage): Role {
  if (roleBetween(before, after) === "ruledOut") return "ruledOut";
  if (isOneOfTwo || roleOfRemark(before) === "optional") return "optional";
  return roleOfRemark(remark) ?? (part !== "looseList" ? "object" : DESCRIBES.test(remark) ? "named" : "subject");
}

function roleInProse(each: Placed, { node, part, opensStep }: Passage, previous: Claim | undefined): Role {
  const { path, before, after, gap, remark } = each;
  const said = roleBetween(before, after);
  if (said === "ruledOut") return said;
  if (previous && each.isInSeries) return previous.role;
  if (part === "ruledOut") return !previous && WHOLE_FILE.test(gap) && !/^['’]s/.test(after) ? "ruledOut" : "leftOut";
  // "We added `a.ts` in March" is history.
  if (part === "background") return said === "object" && !/ed (?:the )?$/.test(before) ? said : "cited";
  // In "create `a.ts` in `lib/`", the folder only says where.
  if (path.endsWith("/") && previous?.role === "object" && /^(?: \w+)? (?:in|under|inside) $/.test(gap))
    return "inPassing";

  const isHeading = node.content.kind === "heading" && node.index > 0;
  const opens = !previous && (isHeading || OPENING.test(gap));
  const marked = opens && /^ ?[(（:：—–-]/.test(remark) ? roleOfRemark(remark) : undefined;
  if (marked) return marked;
  // A step that opens with a file's fault goes on to mend it.
  if (opens && /^ (?:currently|does ?n|.* but no)/.test(after)) return "named";
  if (each.isOneOfTwo && (said === "object" || said === "changed")) return "optional";
  if (said && said !== "changed") return said;
  if (!said && /\/$|\*/.test(path) && CHECKING.test(before + after)) return "cited";
  if (opens) return said || isHeading ? "object" : part !== "work" && DESCRIBES.test(after) ? "named" : "subject";
  // Words in brackets explain, and so does a later sentence.
  if (/[(（](?!(?:in|at|under) $)[^(（]*\p{L}[^(（]*$/u.test(before)) return "inPassing";
  const isPlace = PLACE.test(before);
  // A second name that no preposition leads to is seldom the place of the work.
  const isSecond =
    before.includes(NAME) &&
    !/\b(?:in|to|into|inside|within|from|and) (?:the )?(?:\w+ )?$|[\u0370-\u1fff\u3040-\ud7ff] ?$/i.test(before);
  if (said) return isSecond ? "named" : said;
  if (!isPlace && (isSecond || !each.isInFirstSentence || (previous && part !== "work"))) return "inPassing";
  if (previous && each.isInBrackets) return "named";
  const isAbout = part === "work" && each.isInFirstSentence && (isPlace || (opensStep && !/ with $/.test(before)));
  return isAbout ? "subject" : "named";
}
