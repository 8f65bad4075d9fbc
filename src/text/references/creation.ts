import type { Mention } from "./mentions.js";

const inWords = (latin: string, other: string): string =>
  String.raw`(?:(?<![\p{L}\d_/.-])(?:${latin})(?![\p{L}\d_/])|${other})`;
const CREATE = inWords(
  String.raw`creat(?:e|es|ed|ing)|new|scaffold|generates?|introduces?|cr[eé][ae]r?|cri(?:ar|e)|nuev[oa]s?|nov[oa]s?|nouveaux?|nouvel(?:les?)?|erstell\p{L}+|anlegen|neu(?:e[nrs]?)?|созда\p{L}+|нов(?:ый|ая|ое|ые)`,
  "新建|新增|创建|創建|建立|新文件|作成|新規|생성|신규|새 |✨|🆕",
);
const ADD = inWords(
  String.raw`add(?:s|ed)?|write|añadir|agregar|ajouter|adicionar|hinzufügen|добав\p{L}+`,
  "添加|追加|추가",
);
const CHANGE = new RegExp(
  inWords(
    String.raw`modif\p{L}+|updat\p{L}+|edit\p{L}*|chang\p{L}+|delet\p{L}+|remov\p{L}+|existing|see|from|like|us(?:e|es|ing)|based on|import\p{L}*|call\p{L}*|ändern|измен\p{L}+|обнов\p{L}+`,
    "修改|更新|删除|参考|変更|修正|수정",
  ),
  "iu",
);
const CREATES = new RegExp(CREATE, "giu");
/** "Add `a.ts`" and "add a test file `a.ts`" create it; "add a cache to `a.ts`" does not. */
const ADDS_IT = new RegExp(
  String.raw`${ADD}[*:：\s]*(?:(?!(?:to|in|into|of|en|a|dans|à|в)\s*$)[\p{L}-]+[:\s]+){0,4}$|${ADD}.{0,30}\b(?:tests?|migration|file|module)\b.{0,40}\b(?:in|at|as) $`,
  "iu",
);
const MOVES_TO_IT = /(?:\b(?:renam|mov|extract|split|copy|sav|writ)\w*\b.*\b(?:to|into|as)|→|->|=>)[\s*]*$/i;
const LABELLED_AFTER = new RegExp(
  String.raw`^[\s*]*(?:[(（[][^)）\]]{0,20}?${CREATE}|[-—–:：][\s*]*${CREATE}[\s*]*(?:$|[.,:;(]|file|module)|(?:を|[을를]) ?\p{L}{0,4} ?(?:${CREATE}|${ADD})|(?:\p{L}+ )?(?:erstellen|anlegen))`,
  "iu",
);
/** In "create a test for `a.ts`", the file is not what is created. */
const ONLY_RELATED =
  /\b(?:for|of|on|by|with|beside|alongside|next to|similar to|mirroring|following|wraps|replaces?)[\s*]*$/i;
const CLAUSE_END = /[.;!?]\s|[。；]/;
const ONLY_A_LABEL = new RegExp(String.raw`^[\s*[(]*(?:${CREATE}|${ADD}|A|\+)(?: \p{L}+)?[\s*\])]*$`, "iu");

/** Whether the words around a mention say that the plan creates that file. `undefined` if they say nothing of it. */
export function createdBy(source: string, { from, to }: Mention): boolean | undefined {
  // A remark in brackets is about the file before it.
  const before = source.slice(Math.max(0, from - 200), from).replace(/(?<=[\w`] ?)[(（][^()（）]*[)）]/g, "");
  const clause = before.split(CLAUSE_END).at(-1) ?? "";
  if (LABELLED_AFTER.test(source.slice(to, to + 60)) || MOVES_TO_IT.test(clause)) return true;
  if (ONLY_RELATED.test(clause)) return false;
  if (ADDS_IT.test(clause)) return true;
  const verb = [...clause.matchAll(CREATES)].at(-1);
  if (CHANGE.test(clause.slice(verb?.index))) return false;
  // "A new method in `a.ts`" changes the file, while "a new file in `src/`" and "create the model in `a.ts`" do not.
  if (
    verb &&
    /^new (?!file|module|test|migration|package|component).* (?:in|to|of|on) \W*$/i.test(clause.slice(verb.index))
  )
    return false;
  return verb && true;
}

/** Whether a heading or a list's lead, such as "Files to create", says that the files under it are new. */
export function announcesNewFiles(lead: string): boolean {
  return lead.length <= 60 && lead.search(CREATES) !== -1 && !CHANGE.test(lead);
}

/** Whether a table cell says no more than "new" or "create". */
export function isNewLabel(cell: string): boolean {
  return ONLY_A_LABEL.test(cell);
}
