import { shortDigest, sizeOf } from "../../core/plan-text.js";
import { assess } from "../../core/publication.js";
import { messageOf } from "../../core/refusal.js";
import type { SandboxProbe } from "../gate/sandbox-probe.js";
import { PENDING_ADVICE } from "../handoff.js";
import type { Parts } from "../parts.js";
import type { Planner } from "../planner.js";
import { planFiles } from "../publishing.js";

export async function statusText({ planner, gate }: Parts): Promise<string> {
  const { session, settings } = planner;
  const { stage } = session.state;
  const { latest } = session;
  const plan = latest
    ? [
        `revision ${latest.number}${latest.kind === "draft" ? " (draft)" : ""}`,
        shortDigest(latest.digest),
        sizeOf(latest.text),
      ]
    : ["no plan yet"];
  const implementation = stage.phase === "off" ? stage.implementation : undefined;
  const lines = [
    `Plan Mode: ${[stage.phase, ...plan, session.isDurable ? "on disk" : "memory only"].join(" · ")}`,
    stage.phase === "handoff_pending" && `The approved plan has not started. ${PENDING_ADVICE}`,
    stage.phase === "off" && stage.round && "The round is kept: /plan brings it back.",
    implementation &&
      (implementation.session
        ? `It was handed off to ${implementation.session}`
        : `It was approved${implementation.retained ? ", and is retained" : ""}.`),
    latest && `Publication: ${await publicationOf(planner)}`,
    `Policy: ${settings.policy} · sandbox: ${protectionOf(await (await gate()).sandbox(), planner)}`,
    session.problem,
    ...planner.settingsFile.problems,
  ];
  return lines.filter(Boolean).join("\n");
}

export function settingsText(planner: Planner): string {
  const values = Object.entries(planner.settings).map(([key, value]) => `  ${key}: ${JSON.stringify(value)}`);
  return [`Settings in force, from ${planner.settingsFile.path}`, ...values, ...planner.settingsFile.problems].join(
    "\n",
  );
}

async function publicationOf(planner: Planner): Promise<string> {
  const { round } = planner.session.requirePlan();
  if (!round.path || !round.publications[round.path]) return "not published";
  try {
    const found = await assess(planner.session, planFiles(planner), round.path);
    if ("reason" in found) return `conflict, ${found.reason}`;
    return `${found.action === "unchanged" ? "up to date" : "an earlier revision"} in ${round.path}`;
  } catch (error) {
    return messageOf(error);
  }
}

function protectionOf(probe: SandboxProbe, { settings }: Planner): string {
  if (settings.policy === "strict") return "not needed, the shell is refused";
  if (probe.available)
    return `${probe.sandbox.kind}, ${probe.sandbox.overlay ? "writes are thrown away" : "read-only"}`;
  const effect =
    settings.sandbox === "require"
      ? "The shell is refused"
      : settings.policy === "open"
        ? "The shell can write"
        : "Unknown commands are asked about";
  return `none (${probe.reason}). ${effect}. ${probe.remedy}`;
}
