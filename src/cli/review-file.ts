import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf, Refusal } from "../core/refusal.js";
import { PlanSession } from "../core/session.js";
import { latestOf, unsentComments } from "../core/state.js";
import { reportBug } from "../io/bug-log.js";
import { editExternally, editFile } from "../io/external-editor.js";
import { DiskPlanFiles } from "../io/plan-files.js";
import { loadSettings } from "../io/settings.js";
import { takenKeys } from "../io/taken-keys.js";
import { DiskWorkspace } from "../io/workspace.js";
import { createReview } from "../review/controller.js";
import type { Destination } from "../review/host.js";
import { keyProblems } from "../review/keymap.js";
import { attentionSignal } from "../text/terminal-modes.js";
import type { Invocation } from "./arguments.js";
import { FileStore, stateFolder } from "./file-store.js";
import type { PlanInput } from "./plan-input.js";
import { EXIT_CODES, markdownOf, resultOf } from "./result.js";
import { runOnTerminal } from "./run-on-terminal.js";
import { Terminal } from "./terminal.js";

export interface Report {
  readonly output: string;
  readonly exitCode: number;
  /** For standard error. */
  readonly notices?: readonly string[];
}

/** A checkout writes the plan and the code within moments of each other, in any order. */
const CHECKOUT_MS = 2000;
const CALLER: Destination = { target: "current", label: "Go on to step 2" };

export async function reviewFile(
  { file, json, write }: Extract<Invocation, { kind: "review" }>,
  input: PlanInput,
): Promise<Report> {
  const terminal = new Terminal();
  const settings = loadSettings(process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi", "agent"), keyProblems);
  const isPiped = file === "-" || file.startsWith("/dev/");
  const store = new FileStore(isPiped ? input.plan.text : resolve(file));
  const { session, notice } = resume(store, input);
  const files = new DiskPlanFiles(process.cwd(), settings.values.planDir);
  const host = {
    destinations: () => [CALLER],
    files,
    workspace: new DiskWorkspace(process.cwd()),
    writtenAt: isPiped ? undefined : statSync(file).mtimeMs + CHECKOUT_MS,
    editFile: (path: string, line: number) => editFile(resolve(path), line, terminal.lend),
    editExternally: (text: string) => editExternally(text, terminal.lend),
    copy: terminal.copy,
    takenKeys: takenKeys(),
    reportBug: (error: unknown) => reportBug(error, stateFolder()),
  };
  terminal.send(attentionSignal(settings.values.notify, "A plan is ready for review"));

  const outcome = await runOnTerminal(
    createReview({ ...settings.values, session, host, opening: { screen: "review", notice } }),
    terminal,
  );
  const { round, revision } = session.requirePlan();
  const result = resultOf(outcome, round, revision);
  const wasEdited = revision.text !== input.plan.text;
  if (write && wasEdited && result.decision !== "cancelled") {
    await files.write(realpathSync(file), revision.text, input.plan.fileDigest).catch((error) => {
      throw new Refusal(`${messageOf(error)} Your edits are kept for the next review of it.`);
    });
  }

  if (outcome.kind === "feedback") session.messageStarted(outcome.message);
  const hasUnsentWork = wasEdited || unsentComments(round).length > 0 || Object.keys(round.drafts).length > 0;
  const isWorthKeeping = hasUnsentWork || round.comments.length > 0 || (!isPiped && (round.place ?? 0) > 0);
  if (outcome.kind === "approved" || (result.decision === "cancelled" && !isWorthKeeping)) store.discard();
  const notices = [
    ...settings.problems,
    ...("notice" in outcome && outcome.notice ? [outcome.notice] : []),
    ...(result.decision === "cancelled"
      ? [session.problem ?? (hasUnsentWork ? "Cancelled. Unsent work is kept for next time." : "Cancelled.")]
      : []),
  ];
  return {
    output: json ? `${JSON.stringify(result)}\n` : markdownOf(outcome, revision, wasEdited),
    exitCode: EXIT_CODES[result.decision],
    notices,
  };
}

/** The stored review of this file, brought up to date with what the file says now. */
function resume(store: FileStore, { plan, old, note }: PlanInput): { session: PlanSession; notice?: string } {
  const session = new PlanSession(store);
  session.restore(store.read());
  if (session.state.damage) throw new Refusal(`${session.state.damage} Delete ${store.path} to start afresh.`);
  if (session.phase === "off") session.startRound();

  const { round } = session;
  const lastRead = round?.revisions.findLast(({ author }) => author === "model")?.text;
  // An edit that was neither sent nor written is unsent work, and stays the latest revision while the file is the same.
  const keepsEdit = lastRead === plan.text && round?.movedOn === false;
  const latest = keepsEdit ? session.requirePlan().revision : { text: plan.text, author: "model" as const };
  const baseline = round?.revisions.findLast(({ text }) => text !== latest.text && text !== plan.text);
  if (old && baseline?.text !== old.text) {
    session.dispatch({ type: "seen", revision: session.revise(old.text, "model").number });
    session.revise(plan.text, "model");
  }
  session.revise(latest.text, latest.author);
  if (note) session.addNote(note);

  const before = latestOf(round);
  const setAside = [
    before?.author === "person" &&
      !round?.movedOn &&
      before.text !== latest.text &&
      `your edit is revision ${before.number} in the history`,
    round && unsentComments(round).length > 0 && "your unsent comments are from before",
  ].filter(Boolean);
  const isNews = lastRead !== plan.text && setAside.length > 0;
  return { session, notice: isNews ? `The file has changed: ${setAside.join(", and ")}.` : undefined };
}
