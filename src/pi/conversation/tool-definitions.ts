import type { ToolInfo } from "@mariozechner/pi-coding-agent";
import { STEP_STATUSES } from "../../core/work-events.js";
import type { PiHost } from "../host/pi-host.js";

const text = { type: "string" };
const integer = { type: "integer" };

function object(required: Record<string, object>, optional: Record<string, object> = {}): object {
  const names = Object.keys(required);
  return { type: "object", properties: { ...required, ...optional }, ...(names.length > 0 && { required: names }) };
}

function list(items: object): object {
  return { type: "array", items };
}

/** Every session carries these, planning or not, so they stay short. The contract says the rest. */
export const TOOLS = {
  plan_mode_question: {
    label: "Questions",
    description:
      "Plan Mode only. Ask the user 1-3 questions with 2-4 options each, the recommended one first. Other is added for you. multiple allows several choices.",
    parameters: object({
      questions: list(
        object(
          { id: text, header: text, question: text, options: list(object({ label: text, description: text })) },
          { multiple: { type: "boolean" } },
        ),
      ),
    }),
  },
  plan_mode_complete: {
    label: "Plan",
    description: "Plan Mode only. Use only if you cannot send a <proposed_plan> block. Ends the turn.",
    parameters: object({ plan: text }),
  },
  revise_plan: {
    label: "Revise plan",
    description:
      "Plan Mode only. Edit the latest revision, reply to comments by number, or both. Each oldText must match exactly once. Ends the turn.",
    parameters: object(
      {},
      { edits: list(object({ oldText: text, newText: text })), replies: list(object({ comment: integer, text })) },
    ),
  },
  update_plan_draft: {
    label: "Plan draft",
    description: "Plan Mode only. Store the whole unfinished plan. expectedRevision is the latest revision, or 0.",
    parameters: object({ content: text, expectedRevision: integer }),
  },
  create_plan: {
    label: "Save plan",
    description: "Plan Mode only, and only when told to call it. Save that revision to the file the user chose.",
    parameters: object({ revision: integer }),
  },
  plan_progress: {
    label: "Progress",
    description:
      "Only while implementing an approved plan. Report one of its numbered steps. In note, say why it is skipped or blocked, or how you departed from it.",
    parameters: object({ step: integer, status: { ...text, enum: [...STEP_STATUSES] } }, { note: text }),
  },
};

export type ToolName = keyof typeof TOOLS;
export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];

/** Pi leaves a tool out under `--tools`, and we leave this one out when the setting says so. */
export function hasProgressTool({ pi }: PiHost): boolean {
  return pi.getActiveTools().includes("plan_progress");
}

/** The tools whose arguments hold a plan, or changes to one. */
export const PLAN_TOOLS: readonly string[] = ["plan_mode_complete", "revise_plan", "update_plan_draft"];

/** The arguments, of any of our tools, that are lists. */
export const LIST_ARGUMENTS: readonly string[] = ["questions", "options", "edits", "replies"];

/** Compares the schema by identity, so that another extension's tool of the same name is not taken for ours. */
export function isOwnTool({ name, parameters }: ToolInfo): boolean {
  return TOOL_NAMES.some((own) => own === name && TOOLS[own].parameters === parameters);
}
