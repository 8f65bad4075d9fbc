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
/** These say that something is made, but not that its file is. */
const MAKES = new RegExp(`${ADD}|${inWords("implement|build|define|set up", "实现|実装|구현")}`, "giu");
const FILE = "(?:files?|module|component|test|Datei|fichier|archivo|arquivo|файл|文件|ファイル|파일)";
const CHANGE = new RegExp(
  inWords(
    String.raw`modif\p{L}+|(?:updat|chang|delet|remov|us)(?:e|es|ing)|(?:updat|chang|delet|remov)ed|(?:edit|import|call)(?:s|ed|ing)?|existing|see|from|like|based on|ändern|измен\p{L}+|обнов\p{L}+`,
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
const IS_ITS_OBJECT = /(?:^\W*(?:implement|build|define|set up)|\b(?:its|their) own(?: file)?)[*,:\s]*$/i;
/** "Test: `a.test.ts`" and "a contract test in `test_a.py`" name the file that a step's tests go into. */
const HOLDS_TESTS = /^\W*tests?\W*$|^(?!.*\b(?:run|fix)).*\btests? for\b.* in $/i;
const TEST_FILE = /(?:^|[/._-])(?:tests?|spec)[/._-]/i;
const MOVES_TO_IT = /(?:\b(?:renam|mov|extract|split|copy|sav|writ)\w*\b.*\b(?:to|into|as)|→|->|=>)[\s*]*$/i;
const LABELLED_AFTER = new RegExp(
  String.raw`^[\s*]*(?:[(（[][^)）\]]{0,20}?${CREATE}|[-—–:：][\s*]*${CREATE}[\s*]*(?:$|[.,:;(]|file|module)|(?:を|[을를]) ?\p{L}{0,4} ?(?:${CREATE}|${ADD})|(?:\p{L}+ )?(?:erstellen|anlegen)|[,(—–\s]*(?:which |that )?(?:does(?: not|n[’']t) (?:exist yet|yet exist)|(?:to|will) be created))`,
  "iu",
);
/** In "create a test for `a.ts`", the file is not what is created. */
const ONLY_RELATED =
  /\b(?:for|of|on|by|with|beside|alongside|next to|similar to|mirroring|following|wraps|replaces?)[\s*]*$/i;
const CLAUSE_END = /[.;!?]\s|[。；]/;
/** "New", "New file with the rules" and "**New** – the rules", but not "New method". */
const NEW_LABEL = new RegExp(
  String.raw`^[\s*[(]*(?:(?:${CREATE}\s*)+(?:${FILE}(?!\p{L})|[\s*\])]*(?:$|[-—–:：(（.,]))|(?:${ADD}|A|\+)(?: ${FILE})?[\s*\])]*$)`,
  "iu",
);
const TREE_ENTRY = /^[\s│├└─|`+-]*([\w.@/()[\]-]+)\s+(?:#|\/\/|<-+|←|--?|—)?\s*(.*)/;

/** Whether the words around a mention say that the plan creates that file. `undefined` if they say nothing of it. */
export function createdBy(
  source: string,
  { path, from, to }: Pick<Mention, "path" | "from" | "to">,
): boolean | undefined {
  // A remark in brackets is about the file before it.
  const before = source.slice(Math.max(0, from - 200), from).replace(/(?<=[\w`] ?)[(（][^()（）]*[)）]/g, "");
  const clause = before.split(CLAUSE_END).at(-1) ?? "";
  if (LABELLED_AFTER.test(source.slice(to, to + 60)) || MOVES_TO_IT.test(clause)) return true;
  if (ONLY_RELATED.test(clause)) return false;
  if (ADDS_IT.test(clause) || IS_ITS_OBJECT.test(clause)) return true;
  const verb = [...clause.matchAll(CREATES)].at(-1);
  if (CHANGE.test(clause.slice(verb?.index))) return false;
  // "A new method in `a.ts`" changes the file, while "a new file in `src/`" and "create the model in `a.ts`" do not.
  if (
    verb &&
    /^new (?!file|module|test|migration|package|component).* (?:in|to|of|on) \W*$/i.test(clause.slice(verb.index))
  )
    return false;
  const holdsTests = TEST_FILE.test(path) && HOLDS_TESTS.test(clause);
  return verb || holdsTests || makesItsNamesake(clause, path) ? true : undefined;
}

/** "Write the token helper in `reset-token.ts`" creates the file, as it is named after what is made. */
function makesItsNamesake(clause: string, path: string): boolean {
  const verb = [...clause.matchAll(MAKES)].at(-1);
  const made = verb && /^((?:(?! (?:to|for|of) ).)*) (?:in|as|at) \W*$/.exec(clause.slice(verb.index + verb[0].length));
  if (!made?.[1]) return false;
  const wordsOf = (text: string): string[] =>
    text.match(/\p{Lu}?\p{Ll}{2,}/gu)?.map((word) => word.toLowerCase()) ?? [];
  const lastOfName = wordsOf(path.replace(/^.*\/|\..*$/g, "")).at(-1);
  // In "a store method", the store is not what is made.
  return wordsOf(made[1].replace(/\b\w+ (?:method|field|option|column|check|call|case)s?$/, "")).includes(
    lastOfName ?? "",
  );
}

/** Whether a heading or a list's lead, such as "Files to create", says that the files under it are new. */
export function announcesNewFiles(lead: string): boolean {
  return lead.length <= 60 && lead.search(CREATES) !== -1 && !CHANGE.test(lead);
}

/** Whether a table cell, or a remark in a tree, says that its file is new. */
export function isNewLabel(cell: string): boolean {
  return NEW_LABEL.test(cell.slice(0, 80));
}

/** The name in a line of a file tree such as `├── cache.ts  # NEW`. */
export function newNameInTree(line: string): string | undefined {
  const [, name, remark = ""] = TREE_ENTRY.exec(line) ?? [];
  return isNewLabel(remark) ? name : undefined;
}
