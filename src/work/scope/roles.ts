import { anyOf, CHANGE, OPTIONAL_TITLE, pattern, wordOf } from "./vocabulary.js";

/**
 * What a sentence says of a name in it. `changed` has a verb for that, and `named` says nothing that these rules know.
 * `mayChange` is optional or unclear. `cited` is only read, imitated, run or described.
 */
export type Role = "changed" | "named" | "mayChange" | "cited" | "ruledOut";

/** Stands for each name, so that no word inside a path is taken for a verb. */
export const NAME = "\ufffc";
/** Articles, adjectives and the other names of a series, between a verb and the name that is its object. */
const TO_OBJECT = String.raw`(?: (?!${anyOf("in to into for of on at from with inside within outside but except and")} )[\p{L}'’-]+){0,3}?[\s:：(（]*`;
const CLAUSE_START = String.raw`(?:^\P{L}*|[,:(—–] ?|\b(?:and|then|first|also|to|by) )`;

const TOUCH = String.raw`(?:touch|chang|modif|edit|alter|updat|delet|remov|rewrit|renam|creat)\p{L}*`;
const DENIED = pattern(
  anyOf(
    String.raw`(?:\bnot|n['’]t|\bnever|\bwithout|\bavoid|\bno_need_to)_(?:\p{L}+_or_)?${TOUCH}(?:_(?:anything|files?|any_files?)_(?:in|under))?${TO_OBJECT.replaceAll(" ", "_")}$
    \b(?:no|nothing)_(?:\p{L}+_)?(?:changes?|edits?|modifications?)(?:_are)?(?:_needed|_required)?_(?:to|in|under|for)(?:_the)?_$
    \bnothing_(?:in|under)_$ (?:不要|不|无需|不得|禁止|勿)(?:修改|改动|改|动|触碰)_?$`,
  ),
);
const STAYS = pattern(
  String.raw`^[\s:：(（,—–-]*(?:${anyOf(
    "itself file folder which is are stays? remains? will must should be left kept needs? requires? completely all 保持",
  )} ?){0,4}${anyOf(
    String.raw`unchanged untouched unmodified as[-_](?:it_|they_)?(?:is|are)\b alone the_same\b(?!_\p{L}) off[-_]limits out_of_scope no_(?:code_)?(?:changes?|edits?)\b
    (?:do(?:es)?_?)?(?:not|n['’]t|never)_(?:be_|need_(?:to_|any_)?)?${TOUCH} 不变 不改 不动 无需(?:修改|改动) 不需要?(?:修改|改动) は変更しない 変更なし 변경_없`,
  )}`,
);
/** The file is spared only in part, only for now, or only from edits by hand. */
export const IN_PART = pattern(
  wordOf(
    "yet for_now until in_this_(?:step|phase|task) by_hand manually directly except beyond other_than apart_from besides unless else other rest",
    "手动 暂 其他 其余",
  ),
);

const READS = anyOf(
  "read re-?read see study consult inspect review examine look_(?:at|in|through) refer_to search grep scan lint run re-?run execute compare",
  String.raw`(?:confirm|verify|check)(?=_(?:that|whether|if|no|nothing)\b)`,
);
const MODEL = anyOf(
  String.raw`like as_(?:\p{L}+_)?(?:in|for) same_as similar(?:ly)?_to analogous_to modell?ed_(?:on|after) based_on according_to per cf\. unlike
  follow(?:s|ing)? mirror(?:s|ing)? match(?:es|ing)? imitat\p{L}+ reus(?:e|es|ing) us(?:e|es|ing) call(?:s|ing)? via next_to beside alongside against
  if when whether (?:tests?|coverage)_(?:for|of) extends? implements? returns? throws? check copy imports? wie comme como как`,
);
const CITED = pattern(
  anyOf(
    `${MODEL}${TO_OBJECT}$`
      .replace(/^/, "\\b")
      .replace("extends?|implements?", "extends|implements")
      .replaceAll(" ", "_"),
    String.raw`\b(?:patterns?|conventions?|approach|same_\p{L}+|the_way)_(?:\p{L}+_){0,2}(?:in|of|from|as)_(?:the_)?$
    \b(?:defined|described|documented|declared|done|used|found|shown|specified|listed|exported|provided|already_\p{L}+)_(?:in|by|at)_$
    \b(?:follow|mirror|reus|imitat)\p{L}*_(?:(?!to_|and_)[^\s,]+_){1,5}(?:in|of|at)_$ \bmodel_\p{L}+_(?:on|after)_$
    (?:参考|参照|仿照|类似|复用|阅读|查看|详?见|运行|执行|搜索|基于|沿用)[^，,${NAME}]{0,6}$`,
  ),
);
const READ = pattern(`${CLAUSE_START}${READS}\\b(?!.*(?:${CHANGE}|\\bfrom\\b.* in $))[^,]*$`);
/** "Run the migrations at start-up in `main.go`" changes the file, as "Search for callers in `src/`" does not. */
const READ_OR_BUILT = pattern(`${CLAUSE_START}(?:run|execute|read|compare|review|scan)\\b.* (?:in|to) $`);
const TAKEN_FROM = pattern(String.raw`\bfrom(?: the)?(?: existing)? $`);
const TAKES_AWAY = pattern(
  wordOf(
    String.raw`(?:re)?mov\p{L}+ delet\p{L}+ drop\p{L}* extract\p{L}* strip split (?:re-)?exports? expose call_it return emit`,
  ),
);
const DESCRIBED = pattern(
  String.raw`^(?:'s|,? which|,)? ?${wordOf(
    String.raw`already currently today does has have contains? defines? handles? provides? shows? exists? is_(?:present|missing|the|an?|where) as_(?:an?|the)_(?:\p{L}+_)?(?:model|template|reference|guide|example) for_reference`,
    "已经 已有 目前 を参考 を参照 と同様 참고",
  )}`,
);
const HEDGED = pattern(
  wordOf(
    String.raw`optionally if_(?:needed|necessary|required|desired|applicable|any|time|useful) as_needed maybe possibly perhaps might may_need consider e\.g\. ensure make_sure`,
    "可选 如有?需要? 必要时 必要なら",
  ),
);
const CHANGES = pattern(CHANGE);
const CHANGES_IT = pattern(`${CHANGE}${TO_OBJECT}$`);
const CHANGES_AFTER = pattern(
  String.raw`^[\s:：(（,—–-]*(?:\p{L}{1,4} ?)?(?:${CHANGE}|(?:gains?|gets?|needs?|becomes?)\b)`,
);

/** `before` and `after` are the rest of the name's sentence, with `NAME` for every other name. */
export function roleBetween(before: string, after: string): Role {
  if (DENIED.test(before) || STAYS.test(after)) {
    if (IN_PART.test(before.slice(-40)) || IN_PART.test(after.slice(0, 50)) || /^['’]s/.test(after)) return "cited";
    // "Leave the parser in `a.ts` unchanged" and "use `a.ts` as is" spare less than the file, or promise nothing.
    return !DENIED.test(before) && /\b(?:in|of|from) $/.test(before) ? "cited" : "ruledOut";
  }
  if (CITED.test(before) || (DESCRIBED.test(after) && !CHANGES_IT.test(before) && !/\b(?:in|to) $/i.test(before)))
    return "cited";
  if (TAKEN_FROM.test(before) && !TAKES_AWAY.test(before))
    return /\b(?:call|invoke|use) (?:it|them)\b/i.test(before) ? "named" : "cited";
  if (READ.test(before) && !CHANGES.test(after))
    return READ_OR_BUILT.test(before) && !/^\W*(?:read|review)/i.test(before) ? "mayChange" : "cited";
  if (HEDGED.test(before) || HEDGED.test(after) || OPTIONAL_TITLE.test(after.slice(0, 16)) || /^\W*if\b/i.test(before))
    return "mayChange";
  return CHANGES.test(before) || CHANGES_AFTER.test(after) || (/^\W*in $/i.test(before) && CHANGES.test(after))
    ? "changed"
    : "named";
}

/** Whether the name itself is what the sentence changes, as in "update `a.ts`". */
export const isObjectOfChange = (before: string): boolean => CHANGES_IT.test(before);

/** What a remark in a list, a table or a tree says of its file, if anything. */
export function roleOfRemark(remark: string): Role | undefined {
  const cells = remark.split(" — ").filter(Boolean);
  if (cells.some((cell) => STAYS.test(cell) || /^(?:none|keep)$/i.test(cell)))
    return IN_PART.test(remark) || CHANGES.test(remark.replace(STAYS, "").replace(/no changes?|not \p{L}+/giu, ""))
      ? "mayChange"
      : "ruledOut";
  if (
    cells.some((cell) =>
      /^\W*(?:read[- ]only|(?:for )?reference|reused?\b(?! \ufffc)|pattern to|existing\W*$|参考|只读)/i.test(cell),
    )
  )
    return "cited";
  if (
    cells.some((cell) =>
      /^\W*(?:optional(?:ly|\W*$|[,:)])|(?:only )?if |as needed|maybe|possibly|可选)|[(,] ?(?:optional|if (?:needed|necessary))\)?\.?$/i.test(
        cell,
      ),
    )
  )
    return "mayChange";
  return CHANGES.test(remark) || /[✨🆕]/u.test(remark) ? "changed" : undefined;
}
