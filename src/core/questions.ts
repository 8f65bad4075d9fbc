import * as v from "valibot";

const LONGEST_ANSWER = 4000;

const words = v.pipe(v.string(), v.trim(), v.nonEmpty("must not be blank"));

const question = v.object({
  id: words,
  header: words,
  question: words,
  options: v.pipe(
    v.array(v.object({ label: words, description: words })),
    v.check(({ length }) => length >= 2 && length <= 4, "must hold 2 to 4 options"),
  ),
  /** Whether the person may choose several options. */
  multiple: v.optional(v.boolean()),
});

const questionnaire = v.object({
  questions: v.pipe(
    v.array(question),
    v.check(({ length }) => length >= 1 && length <= 3, "must hold 1 to 3 questions"),
    v.check((questions) => new Set(questions.map(({ id }) => id)).size === questions.length, "must have distinct ids"),
  ),
});

export type Question = v.InferOutput<typeof question>;

export interface Answer extends Omit<Question, "options"> {
  /** With `multiple`, all that was chosen, joined by commas. */
  answer: string;
  /** Whether the answer has the person's own words in it. */
  wasCustom: boolean;
  /** From 1. With `multiple`, the first option that was chosen. */
  optionIndex?: number;
  /** Only with `multiple`: every option that was chosen, from 1. */
  optionIndexes?: number[];
  note?: string;
}

/** How far the person has got with one question. */
export interface QuestionReply {
  /** Indexes of options. One past the last stands for Other. */
  readonly choices: readonly number[];
  readonly other: string;
  readonly note: string;
}

export const NO_REPLY: QuestionReply = { choices: [], other: "", note: "" };

export function parseQuestions(input: unknown): { questions: Question[] } | { problem: string } {
  const { success, output, issues } = v.safeParse(questionnaire, input);
  return success ? output : { problem: `${v.getDotPath(issues[0]) ?? "input"}: ${issues[0].message}` };
}

/** The answer for the model, or nothing while the reply holds none. */
export function answerTo(
  { options, ...question }: Question,
  { choices, other, note }: QuestionReply,
): Answer | undefined {
  const chosen = options.flatMap(({ label }, index) => (choices.includes(index) ? { label, number: index + 1 } : []));
  const wasCustom = choices.includes(options.length) && other !== "";
  if (chosen.length === 0 && !wasCustom) return undefined;
  return {
    ...question,
    answer: [...chosen.map(({ label }) => label), ...(wasCustom ? [other] : [])].join(", "),
    wasCustom,
    ...(chosen[0] && { optionIndex: chosen[0].number }),
    ...(question.multiple && { optionIndexes: chosen.map(({ number }) => number) }),
    ...(note && { note }),
  };
}

/** The person's own words in some replies, a line for each. */
export function typedIn(replies: readonly QuestionReply[]): string {
  return replies.flatMap(({ other, note }) => [other, note].filter(Boolean)).join("\n");
}

export function answerProblem(text: string): string | undefined {
  const { length } = [...text];
  return length > LONGEST_ANSWER ? `That is ${length} characters, and the limit is ${LONGEST_ANSWER}.` : undefined;
}
