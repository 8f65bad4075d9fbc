// `plan-review hook AGENT`: one event in, one answer out. It exits 0 whatever happens, because each agent gives
// the other codes a meaning of its own, and only a person's verdict ever becomes an approval.
import type { Readable } from "node:stream";
import * as v from "valibot";
import { LARGEST_PLAN_BYTES } from "../../core/plan-text.js";
import { readTextStream } from "../../io/text-file.js";
import { visible } from "../../text/visible.js";
import type { Agent } from "../agents/agent.js";
import { type AgentName, loadAgent } from "../agents/index.js";
import { checked } from "../agents/reading.js";
import { causeFor, type Report } from "../streams/report.js";
import { Call, type Reply, SILENCE } from "./call.js";
import { RequestFolder } from "./requests.js";
import { answerQuestion, passOn } from "./sequel.js";

const EVENT = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({
    hook_event_name: v.string(),
    session_id: v.pipe(v.string(), v.nonEmpty()),
    cwd: v.string(),
    transcript_path: v.nullish(v.string()),
  }),
);
const LARGEST_EVENT = 16 * LARGEST_PLAN_BYTES;

export async function runHook(name: AgentName, input: Readable): Promise<Report> {
  const agent = await loadAgent(name);
  try {
    const { text } = await readTextStream(input, "The event", LARGEST_EVENT);
    // Cursor can be set to run Claude's hooks, with events of its own.
    if (/"cursor_version": ?"/.test(text)) return reportOf(agent, SILENCE);
    const event = checked(EVENT, text);
    const cwd = agent.projectOf?.(event) ?? event.cwd;
    return reportOf(agent, await replyTo(new Call(name, agent, { ...event, cwd })));
  } catch (error) {
    const systemMessage = `plan-review stepped aside, and approved nothing. ${causeFor(error)}`;
    return reportOf(agent, { answer: { systemMessage } });
  }
}

async function replyTo(call: Call): Promise<Reply> {
  const reading = await call.agent.read(call.event).catch((error) => {
    // This may be a newer plan, which an older approval must not be taken for.
    call.remember({ decision: undefined });
    throw error;
  });
  if (!reading) return SILENCE;
  // A prompt may only have been queued, so it closes no review.
  if (reading.kind === "turn_start") return startTurn(call).then(() => SILENCE);
  // The session has moved on, so a review that is still open for it has nobody to answer to.
  const { history } = call.memory;
  for (const each of RequestFolder.all()) if (each.session === history || !each.isWanted) each.remove();
  switch (reading.kind) {
    case "proposal": {
      const dropped = call.takeDropped();
      if (dropped) return { answer: reading.feedback(dropped) };
      return (await import("./proposal.js")).review(call, reading);
    }
    case "question":
      return answerQuestion(call, reading);
    case "sequel":
      await startTurn(call, !reading.goesAhead && call.memory.decision?.approval !== undefined);
      return passOn(call, reading);
    case "turn_end": {
      call.remember({ decision: undefined });
      const dropped = call.takeDropped();
      if (dropped) return { answer: reading.sendBack(dropped) };
      return (await import("./turn-end.js")).endTurn(call, reading);
    }
  }
}

/** After Esc, or for a prompt in the middle of a turn, no turn has ended, and the changes may be the model's. */
async function startTurn(call: Call, isUnstarted = false): Promise<void> {
  const { following } = call.memory;
  if (!following || !(following.isAtRest || isUnstarted)) return;
  call.remember({ following: { ...following, isAtRest: false } });
  await (await import("./following.js")).setApartOwnChanges(call);
}

function reportOf(agent: Agent, { answer: worded, onDelivered }: Reply): Report {
  const answer = { ...worded, systemMessage: worded.systemMessage ? visible(worded.systemMessage) : undefined };
  const settle = (isDelivered: boolean): string => {
    try {
      if (isDelivered) onDelivered?.();
      return "";
    } catch (error) {
      return causeFor(error);
    }
  };
  return { output: agent.print?.(answer) ?? `${JSON.stringify(answer)}\n`, exitCode: 0, settle };
}
