import { titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import { planInArgument } from "../../core/tool-arguments.js";
import type { PlanReceiver } from "../conversation/plan-receiver.js";
import type { FinalizationTurn } from "../review/finalization-turn.js";
import type { PlanTool } from "./define-tool.js";

export function completePlanTool(session: PlanSession, receiver: PlanReceiver): PlanTool {
  return {
    name: "plan_mode_complete",
    subject: ({ plan }) => titleIn(plan),
    run({ plan }) {
      requirePlanning(session);
      const { number, digest } = receiver.receive(planIn(plan, session, receiver), "complete", "tool");
      const summary = `Revision ${number} is ready for review.`;
      return {
        text: `${summary} Stop here and wait for the user.`,
        summary,
        details: { revision: number, digest },
        endsTurn: true,
      };
    },
  };
}

export function draftPlanTool(session: PlanSession, receiver: PlanReceiver): PlanTool {
  return {
    name: "update_plan_draft",
    subject: ({ content }) => titleIn(content),
    run({ content, expectedRevision }) {
      requirePlanning(session);
      const { latest } = session;
      if (expectedRevision !== (latest?.number ?? 0)) {
        const current = latest ? `${latest.number}. Start from its text:\n\n${latest.text}` : "0: there is none yet.";
        throw new Refusal(
          `Nothing was stored: expectedRevision ${expectedRevision} is stale.\nThe latest revision is ${current}`,
        );
      }
      const { number: revision, digest } = receiver.receive(planIn(content, session, receiver), "draft", "tool");
      return {
        text: JSON.stringify({ revision, digest }),
        summary: `Stored as revision ${revision}.`,
        details: { revision, digest },
      };
    },
  };
}

export function publishPlanTool(session: PlanSession, finalization: FinalizationTurn): PlanTool {
  return {
    name: "create_plan",
    async run({ revision }) {
      requirePlanning(session);
      const text = await finalization.publish(Number(revision));
      return { text, summary: text, endsTurn: true };
    },
  };
}

function planIn(argument: unknown, session: PlanSession, { hasPlan }: PlanReceiver): string {
  try {
    return planInArgument(argument, hasPlan);
  } catch (error) {
    const next = hasPlan
      ? `Revision ${session.latest?.number} has already arrived, so stop here and wait for the user.`
      : "Send the whole plan, as Markdown.";
    throw error instanceof Refusal ? new Refusal(`Nothing was stored. ${error.message} ${next}`) : error;
  }
}

export function requirePlanning(session: PlanSession): void {
  if (!session.isPlanning)
    throw new Refusal("Plan Mode is off, so this tool does nothing. Say it in your reply instead.");
}

function titleIn(plan: unknown): string {
  return typeof plan === "string" ? titleOf(plan) : "";
}
