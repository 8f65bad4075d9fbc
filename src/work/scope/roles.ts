import { anyOf, CHANGE, DO_NOT_CHANGE, NOT, pattern, TOUCH, wordOf } from "./vocabulary.js";

/**
 * What a sentence says of a name in it. `changed` has a verb for that, and `named` says nothing that these rules know.
 * `mayChange` is optional or unclear. `cited` is only read, imitated, run or described.
 */
export type Role = "changed" | "named" | "mayChange" | "cited" | "ruledOut";

/** Stands for each name, so that no word inside a path is taken for a verb. */
export const NAME = "\ufffc";
/** Articles, adjectives and the other names of a series, between a verb and the name that is its object. */
const TO_OBJECT = String.raw`(?: (?!${anyOf("in to into for of on at by from with inside within across under throughout outside but except and")} )[\p{L}'’-]+){0,3}?[\s:：(（]*`;
const CLAUSE_START = String.raw`(?:^\P{L}*|[,:(—–] ?|\b(?:and|then|first|also|to|by) )`;

const ANY_CHANGE = String.raw`(?:${TOUCH}|(?:updat|delet|remov|rewrit|renam|creat)\p{L}*)`;
const WITHIN = "(?:to|in|under|inside|for)";
/** A ban that stands before the name. */
const DENIED = pattern(
  [
    String.raw`${NOT} (?:${anyOf("be need to make any code further are")} |\p{L}+ or ){0,3}${ANY_CHANGE}(?: (?:are|is|needed|required))*(?:(?: any\p{L}*)?(?: files?)? ${WITHIN})?${TO_OBJECT}$`,
    `(?:${NOT} add anything|(?:touch|change) nothing) ${WITHIN} $`,
    `(?:hands off|(?:stay|keep) (?:out of|away from))${TO_OBJECT}$`,
    String.raw`${DO_NOT_CHANGE}[\s:：]*$`,
  ].join("|"),
);
/** A ban that follows the name. "No change in behaviour" and "does not change the order" are not said of the file. */
const STAYS = pattern(
  String.raw`^[\s:：(（,—–-]*(?:is [^,]{1,40} and )?(?:${anyOf(
    "itself file folder which is are stays? remains? will must should be left kept needs? requires? completely exactly all bleibt 保持 均 都 は を [는은]",
  )} ?){0,4}(?:${DO_NOT_CHANGE}|${anyOf(
    String.raw`unchanged untouched unmodified intact frozen as[-_](?:it_|they_)?(?:is|are)\b alone the_same\b(?!_\p{L}) off[-_]limits out_of_scope
    no_(?:code_)?(?:changes?|edits?)\b (?:do(?:es)?_?|wo)?(?:not|n['’]t|never)_(?:to_)?(?:be_|need_(?:to_|any_)?)?${ANY_CHANGE} (?<=is_)read-only`,
  )}(?![a-z]| (?:the|an?|its|any|how|what) | (?:in|to|of) (?!this (?:plan|change|pr))))`,
);
/** As in "nothing under `lib/` changes". */
const NOTHING_IN = pattern(String.raw`(?:^|[,:] )\W*(?:nothing|no \p{L}+) ${WITHIN} $`);
const IS_TOUCHED = pattern(`^ (?:(?:is|are|may|will|should|must|be|needs?|to) )*${TOUCH}`);
/** The file is spared only in part, only for now, or only from edits by hand. */
export const IN_PART = pattern(
  wordOf(
    "yet for_now until in_this_(?:step|phase|task) by_hand manually directly except beyond other_than apart_from besides unless else other rest",
    "手动 暂 其他 其余",
  ),
);

const READS = anyOf(
  "read re-?read see skim open study find locate confirm consult inspect review examine audit investigate explore browse",
  "familiari[sz]e rely look_(?:at|in|through) refer_to search grep scan lint vet run re-?run execute compare",
  "lies lesen lire leer ler прочит\\p{L}+",
  String.raw`(?:verify|check)(?=_that\b) (?:verify|check|ensure|make_sure)(?=_(?:whether|if|no|nothing|there)\b)`,
);
/** The name is a model or a tool for the work, or a condition. After an article, such a word is a noun. */
const MODEL = String.raw`(?<!\b(?:the|an?|its|their|all|each|every) )\b${anyOf(
  String.raw`like as_(?:\p{L}+_)?(?:in|for) same_as similar(?:ly)?_to analogous_to (?:modell?|pattern)ed_(?:on|after) consistent_with inspired_by based_on
  according_to per cf\. unlike follow(?:s|ing)? mirror(?:s|ing)? match(?:es|ing)? imitat\p{L}+ reus(?:e|es|ing)
  us(?:e|es|ing) call(?:s|ing)? via next_to beside alongside sibling_of wraps against if when whether (?:tests?|coverage)_(?:for|of)
  extends implements returns? throws? check copy imports? (?:wie|comme|como)(?:_in|_dans|_en|_em)?`,
)}${TO_OBJECT}$`;
/** The name is where a model is found. */
const PLACE_OF_MODEL = anyOf(
  String.raw`\b(?:patterns?|conventions?|approach|same_\p{L}+|the_way)_(?:\p{L}+_){0,2}(?:in|of|from|as)_(?:the_)?$
  \bin_the_(?:style|manner)_of_$ \b(?:the|same)_way_$ \b(?:model|base)_\S+_(?:on|after)_$ как_в_$ ^\W*(?:pattern|template|model):_$
  \b(?:defined|described|documented|declared|done|used|found|shown|specified|listed|provided|already_\p{L}+)_(?:in|by|at)_$
  \b(?:follow|mirror|reus|imitat|copy)\p{L}*_(?:(?!to_|and_)[^\s,]+_){1,5}(?:in|of|at)_$
  (?:参考|按照|参照|仿照|类似|复用|阅读|查看|详?见|运行|执行|搜索|基于|沿用)[^，,${NAME}]{0,6}$`,
);
const CITED = pattern(`${MODEL}|${PLACE_OF_MODEL}`);
/** The name starts a clause that gives a reason or a consequence. */
const EXPLAINS = /\b(?:which|that|because|since|so|while|as|how|what) $/i;
const READ = pattern(`${CLAUSE_START}${READS}(?![a-zа-я])(?!.*(?:${CHANGE}|\\bfrom\\b.* in $))[^,]*$`);
/** "From" gives a source, unless the sentence takes something out of the file or has it act. */
const TAKEN_FROM = pattern(String.raw`\bfrom(?: the)?(?: existing)? $`);
const TAKES_AWAY = pattern(
  wordOf(
    String.raw`(?:re)?mov\p{L}+ delet\p{L}+ drop\p{L}* extract\p{L}* strip split (?:re-)?exports? expose call invoke use_(?:it|them) return emit`,
  ),
);
/** The sentence goes on to say what the file is like. */
const DESCRIBED = pattern(
  `^(?:'s|,? which|,)? ?${wordOf(
    String.raw`already currently today does has have contains? defines? handles? provides? shows? exists? is_(?:present|missing|the|an?|where) as_(?:an?|the)_(?:\p{L}+_)?(?:model|template|reference|guide|example) for_reference`,
    "已经 已有 目前 を参考 を読 を参照 と同様 참고",
  )}`,
);
const HEDGED = pattern(
  wordOf(
    String.raw`^\W*if optionally if_(?:needed|necessary|required|desired|applicable|any|time|useful) as_needed time_permitting maybe possibly perhaps might may_(?:also_)?(?:need|want) consider e\.g\. ensure make_sure`,
    "可选 如有?需要? 必要时 必要なら",
  ),
);
const OPTIONAL_REMARK =
  /^\W*(?:no .* needed|optional(?:ly|\W*$|[,:)]| [—-])|(?:only )?if (?:\S+ ){0,3}(?:needed|necessary|required)|only if|as needed|maybe|possibly|可选)|\b(?:optional|if (?:needed|necessary))\)?\.?$/i;
/** In "the fix" and "this change", the word is a noun. */
const CHANGES = pattern(String.raw`(?<!\b(?:the|this) (?!new))${CHANGE}`);
const CHANGES_IT = pattern(`${CHANGE}${TO_OBJECT}$`);
const CHANGES_AFTER = pattern(
  String.raw`^[\s:：(（,—–-]*(?:\p{L}{1,4} ?)?(?:${CHANGE}|(?:gains?|gets?|needs?|becomes?)\b)`,
);

const EXCEPTED = /\b(?:except(?: for)?|excluding|but not|other than|apart from) $/i;
const NEGATED = /\b(?:not|no|nothing|never)\b|n['’]t/i;
const DENIED_IN_PART = pattern(
  String.raw`(?:(?:\bnot|n['’]t|\bnever|\bwithout) (?:add|${ANY_CHANGE})|\bno new )[^,]*$`,
);
const MADE_AT_RUN_TIME = /\b(?:creates|writes|produces|saves|outputs|temporary|temp|scratch)\b[^,]{0,30}$/i;

/** `before` and `after` are the rest of the name's sentence, with `NAME` for every other name. */
export function roleBetween(before: string, after: string): Role {
  if (NOTHING_IN.test(before) && IS_TOUCHED.test(after)) return IN_PART.test(after) ? "cited" : "ruledOut";
  if (DENIED.test(before) || STAYS.test(after)) return sparesWhole(before, after) ? "ruledOut" : "cited";
  if (EXCEPTED.test(before)) return NEGATED.test(before.replace(EXCEPTED, "")) ? "named" : "ruledOut";
  if (CITED.test(before) || DENIED_IN_PART.test(before)) return "cited";
  if (EXPLAINS.test(before) && !CHANGES.test(before.slice(-30)) && !CHANGES.test(after.slice(0, 30))) return "cited";
  if (DESCRIBED.test(after) && !CHANGES_IT.test(before)) return "cited";
  if (TAKEN_FROM.test(before) && !TAKES_AWAY.test(before)) return "cited";
  if (READ.test(before) && !CHANGES.test(after)) return "cited";
  if (MADE_AT_RUN_TIME.test(before)) return "mayChange";
  if (HEDGED.test(before) || HEDGED.test(after) || OPTIONAL_REMARK.test(after)) return "mayChange";
  const isChanged =
    CHANGES.test(before) || CHANGES_AFTER.test(after) || /^\W*in $|\bgo(?:es)? in(?:to)? $/i.test(before);
  return isChanged ? "changed" : "named";
}

/** "Leave the parser in `a.ts` unchanged" spares less than the file, and "use `a.ts` as it is" only describes it. */
function sparesWhole(before: string, after: string): boolean {
  if (IN_PART.test(before.slice(-40)) || IN_PART.test(after.slice(0, 50)) || /^['’]s/.test(after)) return false;
  if (DENIED.test(before)) return true;
  return !/\b(?:in|of|from) $/.test(before) || /\b(?:everything|files?|all) (?:in|of) $/i.test(before);
}

/** Whether the name itself is what the sentence changes, as in "update `a.ts`". */
export const isObjectOfChange = (before: string): boolean => CHANGES_IT.test(before);

const READ_ONLY_REMARK = /^\W*(?:read[- ]only|(?:for )?reference|reused?\W*$|pattern to|existing\W*$|参考|只读)/i;

/** What a remark in a list, a table or a tree says of its file. Of a table's cells, the first to say anything counts. */
export function roleOfRemark(remark: string): Role | undefined {
  const cells = remark.split(/ ?— /).filter(Boolean);
  if (cells.some((cell) => OPTIONAL_REMARK.test(cell) && !STAYS.test(cell))) return "mayChange";
  for (const cell of cells) {
    const denial = STAYS.find(cell) ?? /^(?:none|keep)$/i.exec(cell)?.[0];
    if (denial) return IN_PART.test(cell) || CHANGES.test(cell.slice(denial.length)) ? "mayChange" : "ruledOut";
    if (READ_ONLY_REMARK.test(cell)) return "cited";
    if (CHANGES.test(cell) || /[✨🆕]/u.test(cell)) return "changed";
  }
  return undefined;
}
