import { type Answer, parseQuestions, type Question, type QuestionReply, typedIn } from "../../core/questions.js";
import type { Outcome } from "../../review/kit/host.js";
import type { ReplyReader } from "../conversation/reply-reader.js";
import type { Basics } from "../host/basics.js";
import type { QuestionsAside } from "../review/questions-aside.js";
import type { Screens } from "../review/screens.js";
import type { PlanTool, Reply } from "./define-tool.js";

interface Deps extends Basics<"host" | "session" | "notices"> {
  readonly screens: Screens;
  readonly reader: ReplyReader;
  readonly aside: QuestionsAside;
}

export function questionTool(deps: Deps): PlanTool {
  const { host, session, notices, screens, reader, aside } = deps;
  /** Shows the questions again each time that the person comes back to them. */
  async function ask(questions: readonly Question[], signal?: AbortSignal): Promise<Outcome> {
    const lead = reader.takeLastWords() || undefined;
    let replies: readonly QuestionReply[] | undefined;
    await screens.makeWay();
    for (;;) {
      const outcome = await screens.show({ screen: "questions", questions, lead, replies, canPutAside: true }, signal);
      if (outcome.kind !== "aside") return outcome;
      replies = outcome.replies;
      if (await aside.wait(signal)) continue;
      const typed = typedIn(replies);
      return { kind: "closed", notice: typed && `Not sent:\n${typed}` };
    }
  }

  return {
    name: "plan_mode_question",
    async run(input, signal) {
      const parsed = parseQuestions(input);
      if (!session.isPlanning) return unanswered("plan_mode_inactive", "Plan Mode is off. Ask in your reply instead.");
      if ("problem" in parsed) return unanswered("invalid_input", parsed.problem);
      if (!host.ctx.hasUI)
        return unanswered(
          "ui_unavailable",
          "There is no UI to ask in. Choose what you recommend, and note it in the plan as an assumption.",
        );
      const outcome = await ask(parsed.questions, signal);
      if (outcome.kind === "closed" && outcome.notice) notices.tell(outcome.notice);
      return outcome.kind === "answered"
        ? answered(outcome.answers)
        : unanswered(
            "cancelled",
            "The user skipped the questions. Go on with what you recommend, and note it in the plan as an assumption.",
          );
    },
  };
}

function answered(answers: readonly Answer[]): Reply {
  const details = { cancelled: false, answers };
  const summary = answers
    .map(({ header, answer, note }) => `${header}: ${answer}${note ? ` (${note})` : ""}`)
    .join("\n");
  // The model has just written the questions, so it needs only their ids.
  const brief = answers.map(({ header: _header, question: _question, multiple: _multiple, ...answer }) => answer);
  return { text: JSON.stringify({ ...details, answers: brief }), summary, details };
}

function unanswered(reason: string, message: string): Reply {
  const details = { cancelled: true, reason, message };
  return { text: JSON.stringify(details), summary: message.replace(/\. .*/, "."), details };
}
