import { anyOf, CHANGE, DO_NOT_CHANGE, NOT, pattern, TOUCH, wordOf } from "./vocabulary.js";

/** What a plan's words say of a name. `files.ts` has what each is worth in each part of a plan. */
export type Role =
  /** "Update `a.ts`" */
  | "object"
  /** "Add a flag to `a.ts`" */
  | "changed"
  /** "`a.ts`: a flag". It is what the words are about, and they have no verb that these rules know. */
  | "subject"
  /** "Tidy `a.ts` if needed" */
  | "optional"
  /** "The limits live in `a.ts`". It may or may not be the place of the work. */
  | "named"
  /** "Cache the rows. The query comes out of `a.ts`." */
  | "inPassing"
  /** It is only read, imitated, run or described. */
  | "cited"
  /** "Out of scope: rewriting `a.ts`". That rules the file out unless the plan changes it in another way. */
  | "leftOut"
  | "ruledOut";

/** Stands for each name, so that no word inside a path is taken for a verb. */
export const NAME = "\ufffc";
/** Articles, adjectives and the other names of a series, between a verb and the name that is its object. */
const TO_OBJECT = String.raw`(?: (?!${anyOf("in to into for of on at by from with inside within across under throughout outside but except and")} )[\p{L}'’-]+){0,3}?[\s:：(（]*$`;
const ANY_CHANGE = String.raw`(?:${TOUCH}|(?:updat|delet|remov|rewrit|renam|creat)\p{L}*)`;
const WITHIN = "(?:to|in|under|inside|for)";
/** In "the fix" and "this change", the word is a noun. */
const CHANGES = pattern(String.raw`(?<!\b(?:the|this) (?!new))${CHANGE}`);
const CHANGES_IT = pattern(CHANGE + TO_OBJECT);
const CHANGES_AFTER = pattern(String.raw`^\P{L}*(?:\p{L}{1,4} ?)?(?:${CHANGE}|(?:gain|get|need|become)s?\b)`);

const BAN_BEFORE = pattern(
  [
    String.raw`${NOT} (?:${anyOf("be need to make any code further are")} |\p{L}+ or ){0,3}${ANY_CHANGE}(?: (?:are|is|needed|required))*(?:(?: any\p{L}*)?(?: files?)? ${WITHIN})?${TO_OBJECT}`,
    `(?:${NOT} add anything|(?:touch|change) nothing) ${WITHIN} $`,
    `(?:hands off|(?:stay|keep) (?:out of|away from))${TO_OBJECT}`,
    String.raw`${DO_NOT_CHANGE}[\s:：]*$`,
    `^(?!.*${NOT}).*${anyOf("except(?:_for)? excluding but_not other_than apart_from")} $|but not $`,
  ].join("|"),
);
/** "No change in behaviour" and "does not change the order" are not said of the file. */
const BAN_AFTER = pattern(
  String.raw`^[\s:：(（,—–-]*(?:is [^,]{1,40} and )?(?:${anyOf(
    String.raw`itself file folder which is are stays? remains? will must should be left kept needs? requires? \p{L}+ly all bleibt reste 保持 均 都 は を [는은]`,
  )} ?){0,4}(?:${DO_NOT_CHANGE}|${anyOf(
    String.raw`unchanged untouched unmodified intact frozen as[-_](?:it_|they_)?(?:is|are)\b alone the_same\b(?!_\p{L}) off[-_]limits out_of_scope
    no_(?:code_)?(?:changes?|edits?)\b (?:do(?:es)?_?|wo)?(?:not|n['’]t|never)_(?:to_)?(?:be_|need_(?:to_|any_)?)?${ANY_CHANGE} (?<=is_)read-only`,
  )}(?![a-z]| (?:the|an?|its|any|how|what) | (?:in|to|of) (?!this (?:plan|change|pr))))`,
);
/** As in "nothing under `lib/` changes". */
const BAN_AROUND = pattern(
  String.raw`(?:^\W*|[,:] )(?:nothing|no \p{L}+) ${WITHIN} ${NAME} (?:(?:is|are|may|will|should|must|be|needs?|to) )*${TOUCH}`,
);
/** The file is spared only in part, only for now, or only from edits by hand. */
const IN_PART = pattern(
  `^['’]s|${wordOf(
    "yet for_now until (?<!as_)before in_this_(?:step|phase|task) by_hand manually directly except(?!_$) beyond other_than(?!_$) besides unless else other(?!_than) rest",
    "手动 暂 其他 其余",
  )}`,
);

/** The name is a model or a tool for the work, or a condition. After an article, such a word is a noun. */
const MODEL = String.raw`(?<!\b(?:the|an?|its|their|all|each|every) )\b${anyOf(
  String.raw`(?:un)?like as_(?:\p{L}+_)?(?:in|for) same_as (?:similar(?:ly)?|analogous|according|next)_to (?:modell?|pattern|bas)ed_(?:on|after)
  consistent_with inspired_by per cf\. via after beside alongside against if when whether (?:tests?|coverage)_(?:for|of) check copy
  (?:follow|mirror|call)(?:s|ing)? match(?:es|ing)? (?:imitat|reus|us)(?:e|es|ing) wraps extends implements returns? throws? imports?
  (?:wie|comme|como)(?:_in|_dans|_en|_em)? (?:modèle|modelo|vorbild)_(?:de|von)`,
)}${TO_OBJECT}`;
const PLACE_OF_MODEL = anyOf(
  String.raw`(?<!same_)\b(?:patterns?|conventions?|approach|style|manner)_(?:\p{L}+_){0,2}(?:in|of|from|as)_(?:the_)?$ \bsame_(?:\p{L}+_){1,3}(?:from|as)_$
  \b(?:the|same)_way_$ \b(?:model|base)_\S+_(?:on|after)_$ как_в_$ ^\W*(?:pattern|template|model):_$
  \b(?:defined|described|documented|declared|done|used|found|shown|specified|listed|provided|already_\p{L}+)_(?:in|by|at)_$
  \b(?:follow|mirror|reus|imitat|copy|similar_to|like\b)\p{L}*_(?:(?!to_|and_)[^\s,]+_){1,5}(?:in|of|at)_$
  ^\W*(?:keep|preserve|retain)\b.*\b(?:current|existing)\b[^,]*$
  (?:参考|按照|参照|仿照|类似|复用|阅读|查看|详?见|运行|执行|搜索|基于|沿用)[^，,${NAME}]{0,6}$`,
);
/** "From" gives a source, unless the sentence takes something out of the file or has it act. */
const SOURCE = String.raw`^(?!.*\b${anyOf("(?:re)?mov delet drop extract strip split export expose call invoke use_(?:it|them) return emit")}).*\bfrom(?: the)?(?: existing)? $`;
const NOT_DONE_THERE = String.raw`(?:(?:\bnot|n['’]t|\bnever|\bwithout) (?:add|${ANY_CHANGE})|\bno new |^\W*no )[^,]*$`;
const CITED = pattern([MODEL, PLACE_OF_MODEL, SOURCE, NOT_DONE_THERE].join("|"));

const READS = anyOf(
  String.raw`(?:re-?)?(?:read|run) see skim open study find locate confirm consult inspect review examine audit investigate explore browse
  familiari[sz]e rely (?:look|go|walk)_(?:at|through|over) look_in refer_to search grep scan lint vet execute invoke launch compare double-check
  lies lesen lire lancer exécuter leer ejecutar ler прочит\p{L}+ запуст\p{L}+
  (?:verify|check)(?=_that\b) (?:verify|check|ensure|make_sure)(?=_(?:whether|if|no|nothing|there)\b)`,
);
/** The name is read or run, or starts a clause that gives a reason. Neither counts if the sentence goes on to a change. */
const READ = pattern(
  String.raw`(?:^\P{L}*|[,:(—–] ?|\b(?:and|then|first|also|to|by) )${READS}(?![a-zа-я])(?!.*(?:${CHANGE}|\bfrom\b.* in $))[^,]*$|\b(?:which|that|because|since|so|while|as|how|what) $`,
);
/** The sentence goes on to say what the file is like. */
const DESCRIBED = pattern(
  `^(?:'s|,? which|,)? ?${wordOf(
    String.raw`already currently today does has have contains? defines? handles? provides? shows? exists? is_(?:present|missing|the|an?|where)
    as_(?:an?|the)_(?:\p{L}+_)?(?:model|template|reference|guide|example|basis|base|point) for_reference (?:(?:should|must|will)_)?(?:still|keeps?|continues?_to)_pass\p{L}*`,
    "已经 已有 目前 を参考 を読 を参照 と同様 참고",
  )}`,
);
const HEDGED = pattern(
  wordOf(
    String.raw`^\W*if optionally optional(?=\W*$|[,:)]|_[—-]) (?<=^_\()optional only_if if_(?:\S+_){0,3}(?:needed|necessary|required|desired|applicable|any|time|useful)
    as_needed time_permitting maybe possibly perhaps might may_(?:also_)?(?:need|want) could_also not_required consider e\.g\.`,
    "可选 如有?需要? 必要时 必要なら",
  ),
);
/** The running program makes the file, or it may already be as it should. */
const MAY_STAY = pattern(
  String.raw`(?:\b(?:creates|writes|produces|saves|outputs|temporary|temp|scratch)|${NAME} (?:to )?(?:write|save|emit|produce|create|generate))\b[^,]{0,30}$|\b(?:ensure|make sure)\b`,
);

/** `before` and `after` are the rest of the name's sentence, with `NAME` for every other name. */
export function roleBetween(before: string, after: string): Role | undefined {
  const isPartial = (): boolean => IN_PART.test(before.slice(-40)) || IN_PART.test(after.slice(0, 50));
  if (BAN_BEFORE.test(before) || BAN_AROUND.test(before + NAME + after)) return isPartial() ? "cited" : "ruledOut";
  // "Leave the parser in `a.ts` unchanged" spares less than the file.
  if (BAN_AFTER.test(after))
    return isPartial() || /(?<!\b(?:everything|files?|all)) (?:in|of|from) $/i.test(before) ? "cited" : "ruledOut";
  if (CITED.test(before)) return "cited";
  if (READ.test(before) && !CHANGES.test(after)) return "cited";
  const isObject = CHANGES_IT.test(before);
  if (DESCRIBED.test(after) && !isObject) return "cited";
  if (MAY_STAY.test(before) || HEDGED.test(before) || HEDGED.test(after)) return "optional";
  if (isObject) return "object";
  return CHANGES.test(before) || CHANGES_AFTER.test(after) || /^\W*in $/i.test(before) ? "changed" : undefined;
}

const OPTIONAL_REMARK =
  /^\W*(?:no .* needed|optional(?:ly|\W*$|[,:)]| [—-])|if |only if|as needed|maybe|possibly|可选)|\b(?:optional|if (?:needed|necessary))\)?\.?$/i;
const READ_ONLY_REMARK =
  /^\W*(?:read[- ]only(?! (?!ref|for)\w)|(?:for )?reference|(?:reused?|read)\W*$|pattern to|existing\W*$|参考|只读)/i;

/** What a remark in a list, a table or a tree says of its file. Of a table's cells, the first to say anything counts. */
export function roleOfRemark(remark: string): Role | undefined {
  const cells = remark.trim().split(/ ?— /).filter(Boolean);
  if (cells.some((cell) => OPTIONAL_REMARK.test(cell) && !BAN_AFTER.test(cell))) return "optional";
  for (const cell of cells) {
    const ban = BAN_AFTER.find(cell) ?? /^(?:none|keep)$/i.exec(cell)?.[0];
    if (ban) return IN_PART.test(cell) || CHANGES.test(cell.slice(ban.length)) ? "optional" : "ruledOut";
    if (READ_ONLY_REMARK.test(cell)) return "cited";
    if (CHANGES.test(cell) || /[✨🆕]/u.test(cell)) return "object";
  }
  return undefined;
}
