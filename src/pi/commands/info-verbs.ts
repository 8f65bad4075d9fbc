import { approvedRevision } from "../../core/implementation.js";
import { titleOf } from "../../core/plan-text.js";
import { assess } from "../../core/publication.js";
import { messageOf } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { Implementation } from "../../core/state.js";
import { nameOfSteps } from "../../core/step-names.js";
import type { DiskPlanFiles } from "../../io/plan-files.js";
import type { SandboxProbe } from "../../io/sandbox/probe.js";
import type { Settings } from "../../io/settings-schema.js";
import type { ModelContext } from "../conversation/model-context.js";
import type { Gate } from "../gate/gate.js";
import type { Basics } from "../host/basics.js";
import type { LiveSettings } from "../host/live-settings.js";
import { phaseName, progressOf } from "../mode/footer.js";
import { pendingAdvice } from "../mode/ways-out.js";
import { helpText, standingOf } from "./offered-verbs.js";

interface Deps extends Basics<"host" | "session" | "settings" | "notices" | "planFiles"> {
  readonly gate: Gate;
  readonly modelContext: ModelContext;
}

/** The verbs that only tell the person something. */
export function infoVerbs(deps: Deps): Record<"status" | "settings" | "help", () => unknown> {
  const { session, settings, notices } = deps;
  return {
    status: async () => notices.tell(await statusText(deps)),
    settings() {
      if (!session.isGateShut) settings.reload();
      notices.tell(settingsText(settings));
    },
    help: () => notices.tell(helpText(standingOf(session, settings.values))),
  };
}

async function statusText({ host, session, settings, gate, modelContext, planFiles }: Deps): Promise<string> {
  const { stage } = session.state;
  const { latest } = session;
  const plan = latest ? `revision ${latest.number}${latest.kind === "draft" ? " (draft)" : ""}` : "no plan yet";
  const storage = latest && !session.isDurable ? " · memory only" : "";
  const { implementation } = stage;
  const lines = [
    `Plan Mode: ${phaseName(session.phase, host.mode)} · ${plan}${storage}`,
    session.pendingApproval && `The approved work has not started. ${pendingAdvice(session)}`,
    stage.phase === "off" && stage.round && !implementation && "The plan is kept: /plan brings it back.",
    implementation &&
      workLine(implementation, !session.isPlanning, modelContext.isRetained(implementation), settings.values),
    latest && `File: ${await publicationOf(session, planFiles())}`,
    // These protect only planning, and must not seem to cover the work.
    !session.work &&
      `Policy: ${settings.values.policy} · sandbox: ${protectionOf(await gate.sandbox(), settings.values)}`,
    session.problem,
    ...settings.problems,
  ];
  return lines.filter(Boolean).join("\n");
}

function workLine(
  implementation: Implementation,
  isShown: boolean,
  isRetained: boolean,
  { progress }: Settings,
): string {
  const { session, revision, steps, through, isClosed } = implementation;
  const subject = isShown ? "It" : `Revision ${revision} of "${titleOf(approvedRevision(implementation).text)}"`;
  if (session) return `${subject} is being built in ${session}`;
  const part = through === undefined ? "" : ` through ${nameOfSteps(implementation, through)}`;
  const fate = isClosed ? ", and is closed" : isRetained ? ", and is retained" : "";
  return `${subject} was approved${part}${fate}.${progress && steps.length > 0 ? ` Progress: ${progressOf(implementation)}.` : ""}`;
}

function settingsText(settings: LiveSettings): string {
  const values = Object.entries(settings.values).map(([key, value]) => `  ${key}: ${JSON.stringify(value)}`);
  return [`Settings in force, from ${settings.path}`, ...values, ...settings.problems].join("\n");
}

async function publicationOf(session: PlanSession, files: DiskPlanFiles): Promise<string> {
  const { round } = session.requirePlan();
  if (!round.path || !round.publications[round.path]) return "not saved";
  try {
    const found = await assess(session, files, round.path);
    if ("reason" in found) return `conflict, ${found.reason}`;
    return `${found.action === "unchanged" ? "up to date" : "an earlier revision"} in ${round.path}`;
  } catch (error) {
    return messageOf(error);
  }
}

function protectionOf(probe: SandboxProbe, settings: Settings): string {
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
