import { resolve } from "node:path";
import type { PlanSession } from "../../core/session.js";
import { reportBug } from "../../io/bug-log.js";
import { abandonedEdits, editExternally, editFile } from "../../io/external-editor.js";
import { stateFolder } from "../../io/history/state-folder.js";
import { DiskPlanFiles } from "../../io/plan-files.js";
import { piEditorSetting } from "../../io/settings.js";
import { takenKeys } from "../../io/taken-keys.js";
import { DiskWorkspace } from "../../io/workspace.js";
import { createReview } from "../../review/controller.js";
import type { Destination, Outcome, ReviewHost } from "../../review/kit/host.js";
import { attentionSignal } from "../../text/terminal-modes.js";
import type { LiveWork } from "../../work/live-work.js";
import { agentDir, commandSettings } from "./command-settings.js";
import type { FollowedFile } from "./followed-file.js";
import { runOnTerminal } from "./run-on-terminal.js";
import type { Terminal } from "./terminal.js";

/** A way to go on after an approval, with the true sentence on what follows. A single one needs no label. */
export type Choice = Partial<Pick<Destination, "label" | "consequence" | "mode">>;

export interface Showing {
  readonly session: PlanSession;
  /** With it, the check opens in place of the plan. */
  readonly work?: LiveWork;
  /** How an agent can go on after an approval. With them, the work is followed, so a part can be approved. */
  readonly choices?: readonly Choice[];
  readonly notice?: string;
  readonly file?: FollowedFile;
  /** The review closes once this is true: nobody waits for its result any more. */
  readonly isAbandoned?: () => boolean;
}

const POLL_MS = 100;
const GO_ON: Destination = { target: "current", label: "Go on to step 2" };

/** Runs the review until the person has decided. `notices` are for standard error. */
export async function showReview(
  terminal: Terminal,
  { session, work, choices, notice, file, isAbandoned }: Showing,
): Promise<{ outcome: Outcome; notices: string[] }> {
  const settings = commandSettings();
  const setting = piEditorSetting(agentDir());
  const host: ReviewHost = {
    destinations: () => choices?.map((choice) => ({ ...GO_ON, ...choice })) ?? [GO_ON],
    followsWork: choices !== undefined && settings.values.progress,
    verifiesByDefault: settings.values.verify === "auto",
    files: new DiskPlanFiles(process.cwd(), settings.values.planDir),
    workspace: new DiskWorkspace(process.cwd()),
    planPath: file?.path,
    get writtenAt() {
      return file?.writtenAt;
    },
    editFile: (path, line) => editFile(resolve(path), line, terminal.lend, setting),
    editExternally: (text, onSaved) => editExternally(text, terminal.lend, { setting, onSaved }),
    abandonedEdits,
    copy: terminal.copy,
    takenKeys: takenKeys(),
    reportBug: (error) => reportBug(error, stateFolder()),
  };
  terminal.send(attentionSignal(settings.values.notify, `${work ? "The work" : "A plan"} is ready for review`));

  const show = async (notice: string | undefined): Promise<Outcome> => {
    const opening = work ? ({ screen: "check", work } as const) : ({ screen: "review", notice } as const);
    const controller = createReview({ ...settings.values, session, host, opening });
    // An editor that has the terminal is left to finish.
    const closeIfAbandoned = (): unknown =>
      !terminal.isLent && isAbandoned?.() && controller.dispatch({ type: "close" });
    const watch = isAbandoned && setInterval(closeIfAbandoned, POLL_MS);
    const running = runOnTerminal(controller, terminal).finally(() => clearInterval(watch));
    const outcome = await (file?.followDuring(running) ?? running);
    const objection = outcome.kind === "approved" && (await file?.objection(outcome.handoff.revision.text));
    return objection ? show(objection) : outcome;
  };
  const outcome = await show(notice);
  return {
    outcome,
    notices: [...settings.problems, ...("notice" in outcome && outcome.notice ? [outcome.notice] : [])],
  };
}
