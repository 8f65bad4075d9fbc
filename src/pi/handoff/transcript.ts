import { titleOf } from "../../core/plan-text.js";

const HANDOFF =
  /^Implement (a part of )?the plan\.\n\n<approved_plan revision="(\d+)" sha256="\w{64}">\n(.*)\n<\/approved_plan>\n\n(.*)Handoff token: [^\n]+$/s;
const FURTHER_PART = /^(Go on with the approved plan\.)\n\n(.*)Handoff token: [^\n]+$/s;
const NOTES = /^Notes that come with the approval:\n\n.*(?=\n\nThe plan's steps:\n)|^Notes that.*(?=\n\nFinish )/s;

/** How the handoff reads in Pi's transcript: the person has just read the plan, so only its name and the notes stay. */
export function shortHandoff(markdown: string): string {
  const [, part = "", revision, plan, rest = ""] = HANDOFF.exec(markdown) ?? [];
  if (!plan) return shortFurtherPart(markdown);
  const name = `Implement ${part}the plan: ${titleOf(plan)} (revision ${revision}). \`/plan show\` opens it.`;
  return [name, ...(NOTES.exec(rest) ?? [])].join("\n\n");
}

function shortFurtherPart(markdown: string): string {
  const [, lead, rest = ""] = FURTHER_PART.exec(markdown) ?? [];
  return lead ? [lead, ...(NOTES.exec(rest) ?? [])].join("\n\n") : markdown;
}
