// Shows a hook's request to the person, and turns what they did into a verdict.
import { existsSync } from "node:fs";
import { undoNews } from "../../core/work-messages.js";
import type { Outcome } from "../../review/kit/host.js";
import { verdictLine } from "../../work/report/verdict-line.js";
import { FollowedFile } from "../terminal/followed-file.js";
import { type Showing, showReview } from "../terminal/show-review.js";
import type { StoredReview } from "../terminal/stored-review.js";
import type { Terminal } from "../terminal/terminal.js";
import { dropAmendment, workOf } from "./following.js";
import { withHistory } from "./history.js";
import { acceptedNotes } from "./messages.js";
import type { Request, RequestFolder, Verdict } from "./requests.js";

const GO_ON = { consequence: "The model goes on at once." };

export function decide(
  terminal: Terminal,
  folder: RequestFolder,
  request: Request,
  origin?: string,
): Promise<{ verdict: Verdict; notices: string[] }> {
  if (existsSync(request.cwd)) process.chdir(request.cwd);
  // The verification needs the agent's toolchain, in a waiting terminal too.
  if (request.env.PATH) process.env.PATH = request.env.PATH;
  return withHistory(folder.session, async (stored) => {
    const { session } = stored;
    const work = request.screen === "check" ? workOf(session, request.memory) : undefined;
    await work?.refresh();
    const showing = request.screen === "plan" ? planShowing(stored, request) : { work, choices: [GO_ON] };
    const notice = [origin, "notice" in showing && showing.notice].filter(Boolean).join(" ");
    const isAbandoned = (): boolean => !folder.isWanted;
    const { outcome, notices } = await showReview(terminal, { ...showing, session, notice, isAbandoned });

    const verdict = folder.isWanted && verdictOn(outcome, stored);
    if (verdict) return { verdict, notices };
    const reason = work ? verdictLine(work.verdict).text : "The review was closed.";
    if (work && outcome.kind === "done") {
      const news = session.work && undoNews(session.work);
      await work.close();
      stored.discard();
      return { verdict: { kind: "undecided", reason: `Plan closed · ${reason}`, isDone: true, news }, notices };
    }
    const unkept = stored.unkept();
    dropAmendment(session);
    return { verdict: { kind: "undecided", reason }, notices: unkept ? [...notices, unkept] : notices };
  });
}

function planShowing(stored: StoredReview, request: Request & { screen: "plan" }): Partial<Showing> {
  const { plan: text, note, isRepeated, file, choices, notice } = request;
  return {
    notice: [notice, stored.begin({ text, note, isRepeated })].filter(Boolean).join(" "),
    file: file ? new FollowedFile(file, { text }, stored.session) : undefined,
    choices,
  };
}

function verdictOn(outcome: Outcome, { session }: StoredReview): Verdict | undefined {
  if (outcome.kind === "feedback") return { ...outcome, plan: session.requirePlan().revision.text };
  if (outcome.kind !== "approved") return undefined;
  const notes = acceptedNotes(session, outcome.handoff.message);
  return { kind: "approved", plan: outcome.handoff.revision.text, notes, mode: outcome.mode };
}
