import { type Answer, parseQuestions } from "../../core/questions.js";
import type { PlanSession } from "../../core/session.js";
import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import type { Screens } from "../review/screens.js";
import type { PlanTool, Reply } from "./define-tool.js";

export function questionTool(host: PiHost, session: PlanSession, notices: Notices, screens: Screens): PlanTool {
  return {
    name: "plan_mode_question",
    async run(input, signal) {
      const parsed = parseQuestions(input);
      if (session.phase === "off")
        return unanswered("plan_mode_inactive", "Plan Mode is off. Ask in your reply instead.");
      if ("problem" in parsed) return unanswered("invalid_input", parsed.problem);
      if (!host.ctx.hasUI)
        return unanswered(
          "ui_unavailable",
          "There is no UI to ask in. Choose what you recommend, and note it in the plan as an assumption.",
        );
      await screens.makeWay();
      const outcome = await screens.show({ screen: "questions", questions: parsed.questions }, signal);
      if (outcome.kind === "closed" && outcome.notice) notices.tell(outcome.notice);
      return outcome.kind === "answered"
        ? answered(outcome.answers)
        : unanswered("cancelled", "The user skipped the questions.");
    },
  };
}

function answered(answers: readonly Answer[]): Reply {
  const details = { cancelled: false, answers };
  const summary = answers
    .map(({ header, answer, note }) => `${header}: ${answer}${note ? ` (${note})` : ""}`)
    .join("\n");
  return { text: JSON.stringify(details), summary, details };
}

function unanswered(reason: string, message: string): Reply {
  const details = { cancelled: true, reason, message };
  return { text: JSON.stringify(details), summary: message, details };
}
