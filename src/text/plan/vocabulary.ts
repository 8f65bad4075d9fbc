// Words that help to choose among a plan's lists. A plan in another language is still read by its numbers and boxes.

const anyOf = (...lines: string[]): string => lines.join(" ").replaceAll(" ", "|").replaceAll("_", " ");

const STEP_WORD = new RegExp(
  `^第? ?(?:${anyOf(
    "step task phase stage milestone part sprint iteration wave slice commit pr",
    "schritt aufgabe étape etape tâche paso fase etapa tarea passo tarefa stap taak krok etap faza zadanie steg",
    "шаг этап фаза задача крок етап завдання adım aşama bước giai_đoạn langkah tahap",
    "步 步骤 步驟 阶段 階段 任务 任務 ステップ フェーズ タスク 手順 段階 단계 작업 الخطوة المرحلة שלב चरण",
  )})$`,
);

const ALTERNATIVE_WORD = new RegExp(
  `^(?:${anyOf(
    "option alternative approach variant risk question q issue problem bug finding decision scenario case example",
    "requirement property fr nfr sc ac opción opção variante вариант риск вопрос 方案 问题 风险 案 옵션",
  )})$`,
);

const STEPS_TITLE = new RegExp(
  anyOf(
    String.raw`\bsteps\b \btasks\b \bto-?dos?\b \bphases\b \bmilestones\b implementation(?!_notes) \bexecution\b`,
    String.raw`\bchanges$ \bwork_(?:items|plan|breakdown) action_(?:items|plan) ^(?:the_)?plan$`,
    "order_of_(?:work|operations) ^sequenc(?:e|ing)$ roadmap",
    "schritte umsetzung vorgehen aufgaben étapes tâches mise_en_œuvre pasos tareas implementaci passos etapas tarefas",
    "implementaç passaggi stappen kroki шаги этапы задачи реализаци кроки adımlar các_bước langkah",
    "步骤 步驟 任务 实施 实现 手順 実装 タスク 단계 구현 작업 الخطوات",
  ),
);

const ASIDE_TITLE = new RegExp(
  `^(?:\\S+ ){0,1}?(?:${anyOf(
    "verif validation test(?:s|ing|_plan)?\\b(?!_for) acceptance success definition_of_done done_when criteria risks? questions?",
    "assumptions? context background goals? non-goals out_of_scope alternatives options rollback notes references",
    "requirements prerequisites decisions findings problems? current future follow-ups? constraints summary overview",
    "objectives? scope$ purpose motivation rationale why\\b edge_cases considerations trade-?offs benefits limitations",
    "(?:steps_)?to_reproduce root_cause risiken prüfung fragen ziele vérification risques objectifs riesgos pruebas",
    "preguntas objetivos riscos testes провер риски вопросы цели критерии",
  )})|${anyOf("验证 验收 风险 背景 目标 测试 検証 確認 リスク 検討 검증 위험 배경")}`,
);

const STOCK_TITLE = new RegExp(
  anyOf(
    String.raw`\b(?:exist(?:s|ing)|known|current(?:ly)?|today|in_use|usages?|used|call_?sites|callers|occurrences|locations|places)\b`,
    String.raw`\b(?:inventory|analysis|audit|investigation|relevant|affected|flow|how_.*works)\b 现状 现有 当前 分析 現状 既存 현재 текущ`,
  ),
  "i",
);

const DESIGN_TITLE = /\b(?:design|architecture|behaviou?r|algorithm|lifecycle|rules|principles)\b|设计|架构|設計|설계/i;

/** Whether a title says that its section describes the thing to be built. */
export const describesDesign = (title: string): boolean => DESIGN_TITLE.test(title.slice(0, 80));

/** Whether a title says that its list takes stock of the code as it is. */
export const takesStock = (title: string): boolean => STOCK_TITLE.test(title.slice(0, 80));

/** "Step", "Phase" and the like. */
export const isStepWord = (word: string): boolean => STEP_WORD.test(word);

/** "Option", "Risk" and the like, which number things that are not to be done. */
export const isAlternativeWord = (word: string): boolean => ALTERNATIVE_WORD.test(word);

/** What a section's title says of the lists in it. */
export function topicOf(title: string): "steps" | "aside" | undefined {
  const words = title
    .slice(0, 80)
    .toLowerCase()
    .replace(/\s/g, " ")
    .replace(/^\P{L}+|[^\p{L}\p{M}]+$/gu, "");
  return ASIDE_TITLE.test(words) ? "aside" : STEPS_TITLE.test(words) ? "steps" : undefined;
}
