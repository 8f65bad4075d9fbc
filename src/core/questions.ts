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
  answer: string;
  wasCustom: boolean;
  /** From 1. */
  optionIndex?: number;
  note?: string;
}

export function parseQuestions(input: unknown): { questions: Question[] } | { problem: string } {
  const { success, output, issues } = v.safeParse(questionnaire, input);
  return success ? output : { problem: `${v.getDotPath(issues[0]) ?? "input"}: ${issues[0].message}` };
}

/** `choice` is the index of an option, or the person's own words. */
export function answerTo({ options, ...question }: Question, choice: number | string, note = ""): Answer {
  const chosen =
    typeof choice === "string"
      ? { answer: choice, wasCustom: true }
      : { answer: options[choice]?.label ?? "", wasCustom: false, optionIndex: choice + 1 };
  return { ...question, ...chosen, ...(note ? { note } : {}) };
}

export function answerProblem(text: string): string | undefined {
  const { length } = [...text];
  return length > LONGEST_ANSWER ? `That is ${length} characters, and the limit is ${LONGEST_ANSWER}.` : undefined;
}
