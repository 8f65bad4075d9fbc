import type { AgentToolResult, ToolDefinition } from "@mariozechner/pi-coding-agent";
import { shortDigest, sizeOf, titleOf } from "../../core/plan-text.js";
import { type Answer, parseQuestions } from "../../core/questions.js";
import { Refusal } from "../../core/refusal.js";
import { visible } from "../../text/visible.js";
import type { Parts } from "../parts.js";
import { TOOLS, type ToolName } from "./definitions.js";

type Arguments = Record<string, unknown>;

interface Reply {
  /** For the model. */
  readonly text: string;
  /** For the transcript. */
  readonly summary: string;
  readonly details?: object;
  readonly endsTurn?: boolean;
}

export function registerTools({ planner, conversation, finalization, reviewer }: Parts): void {
  const { pi, sdk, session } = planner;

  function add(
    name: ToolName,
    run: (input: Arguments, signal?: AbortSignal) => Reply | Promise<Reply>,
    subject: (input: Arguments) => string = () => "",
  ): void {
    const definition: ToolDefinition = {
      name,
      ...TOOLS[name],
      executionMode: "sequential",
      async execute(_id, input, signal): Promise<AgentToolResult<object>> {
        const { text, summary, details, endsTurn } = await run(input as Arguments, signal);
        return { content: [{ type: "text", text }], details: { ...details, summary }, terminate: endsTurn };
      },
      renderCall: (input, theme) =>
        new sdk.Text(
          `${theme.fg("toolTitle", theme.bold(TOOLS[name].label))} ${visible(subject((input ?? {}) as Arguments))}`,
          0,
          0,
        ),
      renderResult({ content: [first], details }, _options, theme, { isError }) {
        const summary =
          (details as Partial<Reply> | undefined)?.summary ??
          (first?.type === "text" ? first.text.split("\n", 1)[0] : "");
        return new sdk.Text(theme.fg(isError ? "error" : "muted", visible(summary ?? "")), 0, 0);
      },
    };
    pi.registerTool(definition);
  }

  function requirePlanning(): void {
    if (session.phase === "off") throw new Refusal("Plan Mode is off, so this tool does nothing.");
  }

  const titleIn =
    (field: string) =>
    (input: Arguments): string =>
      typeof input[field] === "string" ? titleOf(input[field]) : "";

  add("plan_mode_question", async (input, signal) => {
    const parsed = parseQuestions(input);
    if (session.phase === "off")
      return unanswered("plan_mode_inactive", "Plan Mode is off. Ask in your reply instead.");
    if ("problem" in parsed) return unanswered("invalid_input", parsed.problem);
    if (!planner.ctx.hasUI)
      return unanswered(
        "ui_unavailable",
        "There is no UI to ask in. Choose what you recommend, and note it in the plan as an assumption.",
      );
    await reviewer.makeWay();
    const outcome = await reviewer.show({ screen: "questions", questions: parsed.questions }, signal);
    if (outcome.kind === "closed" && outcome.notice) planner.tell(outcome.notice);
    return outcome.kind === "answered"
      ? answered(outcome.answers)
      : unanswered("cancelled", "The user skipped the questions.");
  });

  add(
    "plan_mode_complete",
    ({ plan }) => {
      requirePlanning();
      const { number, digest, text } = conversation.receive(String(plan), "complete", "tool");
      const summary = `Revision ${number} is ready for review (${sizeOf(text)}).`;
      return {
        text: `${summary} Stop here and wait for the user.`,
        summary,
        details: { revision: number, digest },
        endsTurn: true,
      };
    },
    titleIn("plan"),
  );

  add(
    "update_plan_draft",
    ({ content, expectedRevision }) => {
      requirePlanning();
      const { latest } = session;
      if (expectedRevision !== (latest?.number ?? 0)) {
        const current = latest
          ? `${latest.number}, digest ${latest.digest}. Start from its text:\n\n${latest.text}`
          : "0: there is none yet.";
        throw new Refusal(
          `Nothing was stored: expectedRevision ${expectedRevision} is stale.\nThe latest revision is ${current}`,
        );
      }
      const { number: revision, digest } = conversation.receive(String(content), "draft", "tool");
      return {
        text: JSON.stringify({ revision, digest }),
        summary: `Stored as revision ${revision} (${shortDigest(digest)}).`,
        details: { revision, digest },
      };
    },
    titleIn("content"),
  );

  add("create_plan", async ({ revision }) => {
    requirePlanning();
    const text = await finalization.publish(Number(revision));
    return { text, summary: text, endsTurn: true };
  });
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
