import { NOTE_FIELD } from "../../core/drafts.js";
import { openSteps, stepCount } from "../../core/implementation.js";
import { continuationOf } from "../../core/inheritance.js";
import { digestOf, plural, titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { type Implementation, latestOf, type Round } from "../../core/state.js";
import { visible } from "../../text/visible.js";
import type { Basics } from "../host/basics.js";
import { typedPath } from "../host/file-paths.js";
import type { PlanMode } from "../mode/plan-mode.js";
import type { Review } from "../review/review.js";
import { type EarlierWork, earlierWorkOn } from "../session/earlier-work.js";
import type { SessionStore } from "../session/store.js";

const READ_IT = "Review it now, without a model turn";
const CHECK_IT = "Have the model check it against the code first";
const START_OVER = "Start over from the file";

interface Deps extends Basics<"host" | "session" | "notices" | "runs" | "planFiles"> {
  readonly planMode: PlanMode;
  readonly review: Review;
  readonly store: SessionStore;
}

interface PlanFile {
  readonly path: string;
  readonly text: string;
  readonly fileDigest: string;
}

/** `/plan open`: makes a file the plan, or goes on with what was begun on it earlier. */
export class OpenVerb {
  constructor(private readonly deps: Deps) {}

  async run(argument: string): Promise<void> {
    const { host, session, planFiles } = this.deps;
    const { ctx } = host;
    const chosen = argument ? typedPath(ctx.cwd, argument) : await this.pick();
    if (chosen === undefined) return;
    const path = planFiles().normalize(chosen);
    const file = { path, ...(await planFiles().read(path)) };
    session.checkPlan(file.text);
    if (!ctx.hasUI) return this.startOver(file);

    if (session.isPlanning && session.latest) {
      const replace = "Open the file in its place";
      if ((await ctx.ui.select("You are working on another plan.", ["Stay with this plan", replace])) !== replace)
        return;
    }
    const earlier = await earlierWorkOn(ctx, session.state.stage, digestOf(file.text));
    if (!earlier) return this.startOver(file);

    const goOn = offerOf(earlier);
    const answer = await ctx.ui.select(`You have worked on ${visible(path)} before.`, [goOn, START_OVER]);
    if (answer === START_OVER) return this.startOver(file);
    if (answer !== goOn) return;
    if (earlier.kind === "building") return this.continueWork(file, earlier.work);
    await host.commandContext?.switchSession(earlier.file);
  }

  private async startOver(file: PlanFile): Promise<void> {
    const { host, runs, review } = this.deps;
    // Programs that drive Pi over RPC do not expect this question.
    const way =
      host.mode === "tui" ? await host.ctx.ui.select(`Open ${visible(file.path)}`, [READ_IT, CHECK_IT]) : CHECK_IT;
    if (way === undefined) return;
    await this.makePlan(file);
    if (way === READ_IT) return review.open({ screen: "review" });
    await runs.send(
      `I opened the plan in ${JSON.stringify(file.path)} as revision 1. Check it against the code as it is today. If it still holds, say so briefly; if not, send a revised plan.`,
    );
  }

  private async continueWork(file: PlanFile, work: Implementation): Promise<void> {
    const { host, session, notices, review } = this.deps;
    await this.makePlan(file);
    session.dispatch(continuationOf(work));
    // The note of an approval is offered again only while the part that it came with is unfinished.
    if (work.notes && openSteps(work).length > 0) {
      session.dispatch({ type: "drafted", field: NOTE_FIELD, draft: { text: work.notes, revision: 1 } });
    }
    const notice = "The work so far is kept, and goes on once you approve.";
    if (host.mode === "tui") await review.open({ screen: "review", notice });
    else notices.tell(`${notice} /plan implement does that.`);
  }

  private async makePlan({ path, text, fileDigest }: PlanFile): Promise<void> {
    const { host, session, runs, planMode, store } = this.deps;
    await runs.settled();
    await planMode.enter({ isNewRound: true });
    // Pi lists a session by its first message, and this one has none.
    if (!session.isDurable && !host.pi.getSessionName()) host.pi.setSessionName(visible(titleOf(text)));
    store.startFile();
    const { digest } = session.revise(text, "person");
    session.dispatch({ type: "published", path, digest, fileDigest });
  }

  private async pick(): Promise<string | undefined> {
    const { ctx } = this.deps.host;
    const files = this.deps.planFiles();
    const paths = await files.list();
    if (paths.length === 0)
      throw new Refusal(`There are no plans in ${files.folder}. /plan open <file> opens any file.`);
    if (!ctx.hasUI) throw new Refusal(`Without a UI, name the file with /plan --open <file>:\n${paths.join("\n")}`);
    const labels = paths.map(visible);
    return paths[labels.indexOf((await ctx.ui.select("Open a saved plan", labels)) ?? "")];
  }
}

function offerOf(earlier: EarlierWork): string {
  if (earlier.kind === "reviewing") return `Continue the review in its session (${stateOf(earlier.round)})`;
  const { work } = earlier;
  const steps = work.steps.length > 0 ? [stepCount(work)] : [];
  if (earlier.kind === "revised")
    return `Continue the work in its session (${[`revision ${work.revision}`, ...steps].join(", ")})`;
  return steps.length > 0 ? `Continue the work (${steps})` : "Continue the work";
}

function stateOf(round: Round): string {
  const comments = round.comments.length > 0 ? `, ${plural(round.comments.length, "comment")}` : "";
  return `revision ${latestOf(round)?.number}${comments}`;
}
