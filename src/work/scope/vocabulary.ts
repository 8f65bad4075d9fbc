// The words by which a plan says what its sections and lines are for. A plan with `Files:` and `Verify:` lines needs
// none of the others, and a step in a language that is not here is taken to change the files that it names.

/** Each text lists patterns with spaces between them. `_` stands for a space inside a pattern. */
export const anyOf = (...lists: string[]): string =>
  `(?:${lists.join(" ").trim().replace(/\s+/g, "|").replaceAll("_", " ")})`;

/** Scripts with spaces need the edges of a word, and the others have none. */
export const wordOf = (spaced: string, unspaced = ""): string =>
  String.raw`(?:(?<![a-zà-žа-я\d-])${anyOf(spaced)}(?![a-zà-žа-я\d-])${unspaced && `|${anyOf(unspaced)}`})`;

/** Close enough to every letter. Unicode's own class and the `i` flag make these patterns several times slower to compile. */
const LETTERS = String.raw`a-z\u00c0-\u1fff\u3040-\ud7ff`;

/** A pattern in lower case, which matches any case. `\p{L}` may stand alone, or first in brackets. */
export function pattern(source: string): { test(text: string): boolean; find(text: string): string | undefined } {
  const form = new RegExp(
    source
      .replaceAll("[\\p{L}", `[${LETTERS}`)
      .replaceAll("\\p{L}", `[${LETTERS}]`)
      .replaceAll("\\P{L}", `[^${LETTERS}]`),
  );
  return { test: (text) => form.test(text.toLowerCase()), find: (text) => form.exec(text.toLowerCase())?.[0] };
}

export const CHANGE = wordOf(
  String.raw`(?:add|edit|extend|insert|append|fix|adjust|convert|port|export|register|extract|refactor|implement)(?:s|ed|ing)?
  (?:creat|updat|chang|remov|delet|renam|mov|replac|(?:re)?writ|introduc|(?:re)?generat|wir|expos|migrat)(?:e|es|ed|ing)
  modif\p{L}+ new split drop bump patch touch scaffold define declare document_(?:it|in|the|this) switch swap wrap put set make
  ändern anpassen erstellen ergänzen ajouter créer añadir agregar crear actualizar criar adicionar atualizar alterar
  измен\p{L}+ добав\p{L}+ созда\p{L}+ обнов\p{L}+ удал\p{L}+`,
  "修改 新增 新建 添加 增加 创建 更新 删除 移除 改动 变更 改为 替换 重构 调整 実装 追加 変更 修正 作成 削除 수정 추가 생성 삭제 신규 변경",
);

const FILES = wordOf(
  String.raw`files?(?:\(s\))? dateien datei fichiers? archivos? ficheros? arquivos? файлы? pliki`,
  "文件 檔案 ファイル 파일",
);
const AFFECTED = wordOf(
  "affected impacted touched involved target betroffene afectados afetados",
  "涉及 影响 清单 対象 대상",
);

const LOOSE = wordOf("key critical relevant related important main core supporting", "关键 相关 核心");
/** "Files to create" is a list, and "Create 3 files" a step. */
const LIST = `(?=(?:\\S+ )?${FILES}|(?:\\p{L}+ed|new|list of|summary of)\\b|[^a-z]{1,12}$)(?:(?:\\S+ ){0,2}${FILES}$|(?=.{0,40}$)(?=.*${FILES})(?=.*(?:${CHANGE}|${AFFECTED})))`;

export const NOT = String.raw`(?:\b(?:not|never|no|without|avoid|zero|nothing)|n['’]t)`;
export const TOUCH = String.raw`(?:touch|chang|modif|edit|alter)\p{L}*`;
/** "Do not change", in the languages that say it before the name or after it. */
export const DO_NOT_CHANGE = anyOf(
  String.raw`nicht_(?:ver|ge)?(?:änder|anfass|angefasst)\p{L}* unverändert ne_pas_(?:modifier|toucher(?:_à)?) inchangée?s?
  n(?:o|ão)_(?:modifi|toc|alter|cambi)\p{L}* sin_cambios не_(?:трога|меня|изменя)\p{L}+
  (?:不要?|无需|不需要?|不[得做会能可]|不允许|禁止|严禁|勿|别)(?:修改|改动|改|动|变|触碰|碰) (?:変更し|触ら)ない 変更なし (?:수정|변경)하지_않 변경_없`,
);
const NO_CHANGE = anyOf(
  `${NOT}_(?:to_)?(?:be_|being_)?${TOUCH}(?:_(?:needed|required))? unchanged untouched the_same (?:leave|left)_alone
  off[-_]limits hands_off ${DO_NOT_CHANGE.replaceAll(" ", "_")} 不涉及`,
);
const LEFT_OUT = anyOf(
  `out[-_]of[-_]scope non-?goals? not_in_scope ^left_out not_doing ^excluded ^(?:forbidden|protected|frozen)(?:_(?:files|paths|areas))?$
  nicht_im_umfang hors_(?:du_)?périmètre fuera_de(?:l)?_alcance fora_do_escopo 非目标 不在范围 范围外 ^不做 対象外 범위_외`,
);

const opensWith = (spaced: string, unspaced: string): ReturnType<typeof pattern> =>
  pattern(`^(?:\\S+ )?${wordOf(spaced)}|^.{0,6}${anyOf(unspaced)}`);

/** What a heading, or a line that leads a list, says of all that is under it. The first that fits counts. */
export const TITLES = [
  [
    "ruledOut",
    pattern(
      `^(?:${anyOf("the these following files? paths? code what things we is are that stays? remains? will do(?:es)? must should to explicitly intentionally 文件")} ?){0,6}${NO_CHANGE}[^,.]{0,16}$|${LEFT_OUT}`,
    ),
  ],
  [
    "background",
    pattern(
      anyOf(
        String.raw`^(?:\S+_){0,2}(?:references?|to_(?:read|reuse|follow|study|understand)|reused?|read[-_]only)(?:_\(.*|_only|_files?)?$
        ^read(?:_first)?$ ^see_also ^(?:files_)?(?:for_)?(?:context|reference)\b 参考 复用 参照`,
      ),
    ),
  ],
  // Such a list mixes the files to change with those to know, and is seldom complete.
  ["looseList", pattern(`^(?!.*${CHANGE})(?=.*${LOOSE})${LIST}`)],
  ["list", pattern(`^(?!(?:current|existing) (?!.*${CHANGE}))${LIST}`)],
  ["work", pattern("^(?:the |proposed |code |required )?(?:fix|changes|implementation)(?: required)?$")],
  ["other", pattern(wordOf("^fix solution changes proposed recommended chosen decision", "方案$ 修复 改动"))],
  [
    "aside",
    opensWith(
      "alternatives? rejected future follow-?ups? later rollback risks? risiken риски",
      "风险 后续 回滚 リスク",
    ),
  ],
  [
    "background",
    opensWith(
      `context background current existing today problems? why motivation rationale root_cause findings analysis research
      investigation options? questions? assumptions? ^notes? prerequisites? related prior_art how_.*_(?:works?|now|today) what_exists
      what_(?:we|i)_(?:have|found|learned|know) where_things_stand observations? diagnosis status_quo kontext ausgangslage hintergrund contexte contexto контекст`,
      "保留 背景 现状 現状 现有 当前 问题 배경 현재",
    ),
  ],
] as const;

/** Such a list is complete, but promises nothing. */
export const MAY_CHANGE_LIST = pattern(
  `^(?=.*${FILES}).*${wordOf("allowed permitted may might to_check to_review", "允许 可能")}`,
);
export const DELETED_LIST = pattern(`^(?!.*(?:modif|chang|updat|edit|修改)).*(?:delet|remov|删除|削除|삭제)`);
export const FILE_COLUMN = pattern(`${FILES}|${wordOf("paths? location", "路径")}`);
export const CHANGE_COLUMN = pattern(`${CHANGE}|${wordOf("action operation", "操作")}`);
/** The label of a line such as "Create: `a.ts`". */
export const CHANGE_LABEL = pattern(`^(?!changes)(?:${CHANGE}|tests?)$`);

const VERIFY = `verif(?:y|ication) validat(?:e|ion) checks? acceptance vérification verificación verificação prüfung проверка`;
const VERIFY_UNSPACED = "验证 验收 驗證 検証 動作確認 검증";
/** The label of a line that gives commands. */
export const VERIFY_LABEL = pattern(`^(?:${wordOf(VERIFY, VERIFY_UNSPACED)})(?: with| commands?)?$`);
/** What such a line gives may be any part of the work. */
export const RUN_LABEL = pattern("^(?:run|运行)$");
export const VERIFY_TITLE = pattern(
  `^(?:\\S+ ){0,2}${wordOf(`${VERIFY} success_criteria definition_of_done done_when (?:completion|final)_checklist exit_criteria quality_gates? qa`)}|${anyOf(VERIFY_UNSPACED)}`,
);
/** Such a section may list the tests to write as well as those to run. */
export const TESTS_TITLE = pattern(
  `^(?:\\S+ ){0,2}${wordOf("tests? testing pruebas testes тесты")}|^.{0,4}(?:测试|テスト|테스트)`,
);
/** A step that only checks, unlike "Verify signatures" and "Add validation". */
export const CHECKING_STEP = pattern(
  `^(?:${wordOf(`${VERIFY} tests? testing run criteria final full local smoke regression manual automated and the all it everything build lint suite end-to-end`, VERIFY_UNSPACED)}[\\s&,/+]*)+$`,
);
export const BY_HAND = pattern(
  wordOf(`manual(?:ly)? by_hand visually in_(?:a|the)_browser вручную manuell`, "手动 手工 人工 手動 수동"),
);

/** Said of a whole step or section. "Add an optional argument" is not. */
export const OPTIONAL_TITLE = pattern(
  String.raw`(?:^\P{L}*|[(（[]|[,:—–-] (?=\S+$))${wordOf(
    `optional(?:ly)? bonus stretch nice[-_]to[-_]have deferred if_time if_(?:needed|necessary) opcional optionnel facultatif опционально необязательно`,
    "可选 任意 선택",
  )}`,
);
