import { PANES } from "../../components/layout.js";
import { createMemoryStore } from "../core/memory-store.js";
import { digestOf } from "../core/plan-text.js";
import type { PlanFiles } from "../core/publication.js";
import type { Question } from "../core/questions.js";
import { PlanSession } from "../core/session.js";
import { createReview, KEY_PAUSE_MS, type ReviewController } from "../review/controller.js";
import type { Opening, ReviewHost, ToolChoice } from "../review/kit/host.js";
import type { Size } from "../review/kit/snapshot.js";
import { createKeyDecoder } from "../text/keys.js";
import { loadLanguages } from "../text/markdown/libraries.js";
import { FIRST_PLAN, SECOND_PLAN } from "./sample-plan.js";
import { implementSample } from "./sample-work.js";
import { CITING_PLAN, SAMPLE_WORKSPACE } from "./sample-workspace.js";

interface Scene {
  readonly about: string;
  readonly opening?: Opening;
  /** Shows the plan that cites files, with a workspace to check it against. */
  readonly hasFiles?: boolean;
  /** Opens the check, on the whole plan or on its first part. */
  readonly built?: "all" | "part";
  /** Typed before the scene is shown, each with a pause after it. */
  readonly keys?: readonly string[];
}

const QUESTIONS: Question[] = [
  {
    id: "errors",
    header: "Errors",
    question: "Which errors should be retried?",
    options: [
      { label: "Network errors only (recommended)", description: "A refused upload fails at once, as it does today." },
      { label: "Every error", description: "Simpler, but a bad file is sent five times." },
    ],
  },
  {
    id: "limit",
    header: "Limit",
    question: "When should it give up?",
    options: [
      { label: "After 5 tries", description: "About three seconds in all." },
      { label: "After a minute", description: "Outlasts a restart of the server." },
    ],
  },
];

const TOOLS: ToolChoice[] = [
  { name: "search_docs", about: "from docs-extension", isChosen: true, isFixed: false },
  { name: "subagent", about: "from agents-extension", isChosen: false, isFixed: false },
  { name: "read", about: "runs", isChosen: true, isFixed: true },
  { name: "write", about: "refused", isChosen: false, isFixed: true },
];

const SECOND_NOTE = `The delay now doubles, and I left out the logging step: \`send()\` already logs each failure.

Comment 2: Yes. The server stores an upload under its checksum, so a second copy replaces the first.`;

const COMMENT = ["/every\r", "\x1b", "c", "Not on a 4xx reply: that would never succeed."];

/** Every screen on sample data, for `plan-review demo`, the snapshot tests and the README's pictures. */
export const SCENES = {
  viewer: { about: "a second revision, with change marks, comments and a reply", keys: ["]"] },
  source: { about: "the exact source", keys: ["S"] },
  search: { about: "searching", keys: ["/upload"] },
  outline: { about: "the headings", keys: ["o"] },
  comment: { about: "commenting on one step", keys: COMMENT },
  select: { about: "selecting lines, to comment on them or copy them", keys: ["]", "vjj"] },
  thread: {
    about: "answering the model under its reply",
    keys: ["/send(file)\r", "\x1b", "jj", "c", "Then drop that risk."],
  },
  note: { about: "all of the model's words", keys: ["w"] },
  feedback: { about: "the feedback form", keys: [...COMMENT, "\x13", "f", "Please keep the logging step."] },
  editor: { about: "editing the plan", keys: ["]", "e"] },
  diff: { about: "what changed", keys: ["d"] },
  split: { about: "what changed, side by side", keys: ["d", "t"] },
  "diff-comment": { about: "commenting on a removed line", keys: ["d", "]]]", "c", "Keep this step."] },
  history: { about: "the revisions", keys: ["h"] },
  approval: { about: "step 1 of approval", keys: [...COMMENT, "\x13", "a"] },
  confirm: { about: "step 2 of approval", keys: ["a", "\r"] },
  "approval-note": {
    about: "a note with the approval, at step 2",
    keys: ["a", "c", "Keep the old flag working.\x13", "\r"],
  },
  model: { about: "choosing the implementation model", keys: ["a", "m"] },
  extent: { about: "choosing how far to build", keys: ["a", "b"] },
  part: { about: "approving a part, to be verified when the model stops", keys: ["a", "b", "j\r", "T", "\r"] },
  scope: { about: "what an approval covers", keys: ["a", "o"] },
  check: { about: "the work, held against the approved plan", built: "all" },
  output: { about: "the output of a failed command", built: "all", keys: ["\r"] },
  "check-diff": {
    about: "commenting on a changed line",
    built: "all",
    keys: ["d", "]jj", "c", "No new dependency."],
  },
  "check-part": { about: "the first part of a plan, with a comment", built: "part", keys: ["c", "Why this?\x13"] },
  verify: { about: "confirming the commands to run", built: "part", keys: ["T"] },
  "next-part": { about: "approving the rest", built: "part", keys: ["r"] },
  done: { about: "closing a plan with something outstanding", built: "all", keys: ["D"] },
  publish: { about: "saving to a file", opening: { screen: "publish" } },
  path: { about: "choosing where to save", opening: { screen: "publish" }, keys: ["G\r"] },
  exit: { about: "leaving Plan Mode", keys: ["x"] },
  questions: { about: "the model's questions", opening: { screen: "questions", questions: QUESTIONS } },
  answer: {
    about: "answering in your own words",
    opening: { screen: "questions", questions: QUESTIONS },
    keys: ["G\r", "Network errors, and 5xx replies."],
  },
  tools: { about: "choosing the planning tools", opening: { screen: "tools", tools: TOOLS } },
  references: { about: "cited files, checked against the workspace, and a diagram", hasFiles: true, keys: ["jj"] },
  file: { about: "a cited file beside the plan", hasFiles: true, keys: ["jj", "\r"] },
  mention: { about: "completing a path in a comment", hasFiles: true, keys: ["jjjj", "c", "It is @log"] },
  missing: { about: "approving a plan that cites a missing file", hasFiles: true, keys: ["a"] },
  help: { about: "the keys", keys: ["?"] },
} satisfies Record<string, Scene>;

export type SceneName = keyof typeof SCENES;

/** A live review in the state of the scene. It touches no file. */
export async function playScene(
  name: SceneName,
  size?: Size,
  moreKeys: readonly string[] = [],
): Promise<ReviewController> {
  const { opening, built, hasFiles, keys = [] }: Scene = SCENES[name];
  await loadLanguages(["js", "ts", "json", "mermaid"]);
  let skipped = 0;
  const session = hasFiles ? sessionOn(CITING_PLAN) : sampleSession();
  const work = built && implementSample(session, built === "part" ? 1 : undefined);
  if (work) session.modelSaid("That is built, and the tests pass.");
  const controller = createReview({
    session,
    host: { ...sampleHost(), workspace: hasFiles ? SAMPLE_WORKSPACE : undefined },
    opening: work ? { screen: "check", work } : opening,
    size,
    now: () => performance.now() + skipped,
  });
  controller.dispatch({ type: "layout", layout: PANES });
  const decode = createKeyDecoder();
  for (const chunk of ["", ...keys, ...moreKeys]) {
    for (const input of decode(chunk)) controller.dispatch(input);
    skipped += KEY_PAUSE_MS;
    // Dialogs that ask the host something appear a moment later.
    await new Promise(setImmediate);
  }
  return controller;
}

function sessionOn(plan: string): PlanSession {
  const session = new PlanSession(createMemoryStore(), () => new Date("2026-03-14T09:30:00Z"));
  session.startRound();
  session.revise(plan, "model");
  return session;
}

function sampleSession(): PlanSession {
  const session = sessionOn(FIRST_PLAN);
  const comment = (passage: string, heading: string, text: string): void => {
    const line = FIRST_PLAN.split("\n").findIndex((each) => each.includes(passage));
    session.dispatch({
      type: "commented",
      comment: { id: passage, revision: 1, start: line, end: line, heading, text, sent: false },
    });
  };
  comment("fixed delay", "Steps", "Back off instead.");
  comment("send(file)", "Steps", "Is sending twice safe?");
  session.messageStarted(session.composeFeedback(""));
  session.revise(SECOND_PLAN, "model");
  session.addNote(SECOND_NOTE);
  session.dispatch({ type: "replies_read", id: "send(file)" });
  return session;
}

function sampleHost(): ReviewHost {
  const files: PlanFiles = {
    folder: ".pi/plans",
    normalize: (path) => path,
    inspect: async () => ({ kind: "absent" }),
    write: async (_path, text) => digestOf(text),
  };
  return {
    hasModel: true,
    followsWork: true,
    files,
    copy: () => {},
    models: () => ["demo/scripted", "demo/faster"],
    destinations: (model = "demo/scripted") => [
      { target: "current", label: "In this session", model },
      { target: "fresh", label: "In a fresh session", model },
    ],
  };
}
