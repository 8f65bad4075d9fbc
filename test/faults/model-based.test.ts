// @module-tag slow
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Comment } from "../../src/core/events.js";
import type { Handoff } from "../../src/core/handoff.js";
import { approvedRevision } from "../../src/core/implementation.js";
import { digestOf } from "../../src/core/plan-text.js";
import { replay } from "../../src/core/records.js";
import { Refusal } from "../../src/core/refusal.js";
import { PlanSession } from "../../src/core/session.js";
import type { Implementation } from "../../src/core/state.js";
import { STEP_STATUSES } from "../../src/core/work-events.js";
import { KEY_PAUSE_MS } from "../../src/review/controller.js";
import { memo } from "../../src/review/kit/memo.js";
import type { Size } from "../../src/review/kit/snapshot.js";
import type { LiveWork } from "../../src/work/live-work.js";
import { judge } from "../../src/work/verdict/judge.js";
import { placeFiles } from "../../src/work/verdict/place-files.js";
import { drive } from "../support/review.js";
import { KEY, pasted } from "../support/terminal.js";
import { seeded } from "./seed.js";

/** How often each path that matters was taken, so that the test cannot pass by never getting anywhere. */
const reached = {
  approved: 0,
  accepted: 0,
  feedback: 0,
  edited: 0,
  commented: 0,
  typed: 0,
  refusedWrite: 0,
  progressed: 0,
  amended: 0,
  carried: 0,
  closed: 0,
  checked: 0,
};

/** The controller and the core under a host that can fail, beside a plain account of what the person may expect. */
class Simulation {
  isStoreBroken = false;
  session!: PlanSession;
  review: ReturnType<typeof drive> | undefined;
  private size: Size = { columns: 80, rows: 24 };
  private readonly disk: string[] = [];
  /** Messages that the host has been given and has not started. */
  private outbox: { message: string; handoff?: Handoff }[] = [];

  private mayBeOpen = false;
  private revisions: string[] = [];
  private comments: readonly Comment[] = [];
  /** Words that were typed, each of which must be kept somewhere until the person deletes text. */
  private words: string[] = [];
  /** The approved plan, and what the model last reported of each of its steps. */
  private work:
    | { text: string; isClosed: boolean; steps: { number: number; title: string; wording?: string; status?: string }[] }
    | undefined;
  private wordCount = 0;
  private delivered = "";
  /** How far the person has come: 1 and 2 are the steps, and 3 is step 2 after an arrow key that counted. */
  private progress = 0;
  private digestShown = "";
  private sinceStepTwo = 0;
  private sincePaste = Infinity;

  constructor() {
    this.boot();
    this.session.startRound();
    this.revise("# Plan\n\n- one\n- two", "complete");
  }

  open() {
    if (this.review || (this.session.phase === "off" && !this.isImplementing)) return;
    const opening = this.isImplementing
      ? ({ screen: "check", work: workOf(this.session) } as const)
      : ({ screen: "review" } as const);
    if (this.isImplementing) reached.checked++;
    this.review = drive(this.session, { size: this.size, opening });
    this.progress = 0;
  }

  async press(bytes: string, wait = KEY_PAUSE_MS) {
    this.open();
    const { review, session } = this;
    if (!review) return;
    const [{ title, content: before = {} } = {}, latest] = [review.pane, session.latest];
    review.wait(wait);
    this.sinceStepTwo += wait;
    this.sincePaste = bytes.startsWith("\x1b[200~") && before.kind === "approval" ? 0 : this.sincePaste + wait;
    review.send(bytes);
    await settle();

    // Outside a field, a key may delete a comment only if the screen says so.
    const isDeleting = DELETING.includes(bytes) && (before.field || review.notice?.startsWith("Deleted"));
    if (isDeleting) [this.words, this.comments] = [[], []];
    // Saving a comment may replace its text.
    if (title?.startsWith("Comment") && bytes === KEY.save) this.comments = [];
    if (session.latest?.digest !== latest?.digest) {
      expect(session.latest?.author).toBe("person");
      this.revisions.push(session.latest?.text ?? "");
      reached.edited++;
    }
    const mayApprove = this.progress === 3 && bytes === KEY.enter && this.sinceStepTwo >= KEY_PAUSE_MS;
    expect(review.outcome?.kind === "approved" && !mayApprove, "approved without both steps").toBe(false);
    this.followApproval(bytes);
    this.collect();
  }

  /** Types a character that occurs nowhere else, if a field that keeps drafts is open. */
  async type(how: "key" | "paste") {
    if (!this.review?.content.field) return;
    const word = String.fromCodePoint(0x4e00 + this.wordCount++);
    await this.press(how === "key" ? word : pasted(`${word}\r\n`));
    this.words.push(word);
    reached.typed++;
  }

  resize(size: Size) {
    this.size = size;
    this.review?.controller.dispatch({ type: "resize", size });
  }

  revise(text: string, kind: "draft" | "complete") {
    if (this.session.phase === "off") return;
    const revision = this.session.revise(text, "model", kind);
    expect(revision.text).toBe(Buffer.from(text).toString());
    if (this.revisions.at(-1) !== revision.text) this.revisions.push(revision.text);
  }

  /** The host starts the oldest message, whole or not. */
  deliver(how: "whole" | "rewritten" | "swallowed") {
    const { message, handoff } = this.outbox.shift() ?? {};
    if (!message || how === "swallowed") return;
    const text = how === "whole" ? message : message.replace(handoff?.revision.text ?? "Feedback", "");
    const wasShut = this.session.isGateShut;
    this.delivered += text;
    mayRefuse(() => this.session.messageStarted(text));
    if (!wasShut || this.session.isGateShut) return;
    expect(handoff && text.includes(handoff.revision.text) && this.session.latest?.digest).toBe(handoff?.digest);
    expect(handoff).toBeDefined();
    this.mayBeOpen = true;
    reached.accepted++;
    const earlier = [...(this.work?.steps ?? [])];
    const steps = (handoff?.scope?.steps ?? []).map(({ number, title, wording }) => {
      const index = earlier.findIndex((step) => step.title === title);
      const [known] = index === -1 ? [] : earlier.splice(index, 1);
      return { number, title, wording, status: known?.wording === wording ? known?.status : undefined };
    });
    if (steps.some(({ status }) => status)) reached.carried++;
    this.work = { text: this.revisions.at(-1) ?? "", isClosed: false, steps };
  }

  /** A report counts only for a step of the approved plan, and only while the gate is open. */
  report(number: number, status: (typeof STEP_STATUSES)[number]) {
    const step = this.mayBeOpen && this.work?.steps.find((each) => each.number === number);
    const dispatch = () => this.session.dispatch({ type: "progressed", step: number, status });
    if (!step) return expect(dispatch).toThrow(Refusal);
    dispatch();
    step.status = status;
    reached.progressed++;
  }

  async amend() {
    await this.close();
    this.decide("amended");
  }

  async done() {
    await this.close();
    this.decide("closed");
  }

  exit() {
    mayRefuse(() => {
      this.session.dispatch({ type: "exited" });
      this.mayBeOpen = true;
    });
  }

  async enter() {
    await this.close();
    if (this.session.phase !== "off") return;
    this.mayBeOpen = false;
    if (this.session.state.stage.round) return this.session.dispatch({ type: "resumed" });
    this.session.startRound();
    [this.revisions, this.comments, this.words, this.work] = [[], [], [], undefined];
    this.revise("# Next\n\n- three", "complete");
  }

  async close() {
    this.review?.controller.dispatch({ type: "close" });
    await settle();
    this.collect();
  }

  /** A crash loses the last moments of an open field. A store that is failing loses more, but has said so. */
  async restart(how: "shutdown" | "crash") {
    if (how === "shutdown") {
      await this.close();
      this.session.flush();
    }
    const hasWarned = this.session.problem !== undefined;
    const hadField = this.review !== undefined;
    this.review = undefined;
    this.outbox = this.outbox.map(({ message }) => ({ message }));
    this.boot();
    expect(this.session.handoff).toBeUndefined();
    if (hadField || hasWarned) this.words = [];
    if (!hasWarned) return;
    const kept = this.session.round?.revisions.map(({ text }) => text) ?? [];
    [this.revisions, this.comments] = [kept, []];
    // An entry that was never stored leaves the earlier exit in force.
    this.mayBeOpen = this.session.phase === "off";
    if (!this.session.latest) this.revise("# Again", "complete");
    this.work = this.storedWork();
  }

  async check() {
    await settle();
    this.collect();
    const { session, review } = this;
    const { round } = session;
    expect(session.isGateShut, "the gate").toBe(!this.mayBeOpen);
    expect(round?.revisions.map(({ text }) => text)).toEqual(this.revisions);
    expect(this.storedWork(), "the approved plan and its progress").toEqual(this.work);
    if (!session.problem) expect(replay(this.records()).state).toEqual(session.state);
    else expect(session.problem).toContain("disk full");

    const snapshot = review?.controller.getSnapshot();
    if (review?.content.rows) expect(review.content.rows.length).toBeLessThanOrEqual(snapshot.bodyHeight);
    expect(snapshot?.notice?.rows.join(" ") ?? "").not.toMatch(/undefined|null|is not a function/);

    for (const { id, text } of this.comments) {
      if (!this.delivered.includes(text))
        expect(round?.comments.find((each) => each.id === id)).toMatchObject({ text, sent: false });
    }
    if ((round?.comments.length ?? 0) > this.comments.length) reached.commented++;
    this.comments = round?.comments ?? [];
    if (review) return;
    const kept = JSON.stringify([round?.drafts, round?.comments, round?.revisions]) + this.delivered;
    expect(
      this.words.filter((word) => !kept.includes(word)),
      "typed text that is lost",
    ).toEqual([]);
  }

  private get isImplementing() {
    return this.mayBeOpen && this.work?.isClosed === false;
  }

  private decide(type: "amended" | "closed") {
    const dispatch = () => this.session.dispatch({ type });
    if (!this.mayBeOpen || !this.work) return expect(dispatch).toThrow(Refusal);
    dispatch();
    if (type === "amended") this.mayBeOpen = false;
    else this.work.isClosed = true;
    reached[type]++;
  }

  private storedWork() {
    const { implementation } = this.session;
    if (!implementation) return undefined;
    const steps = implementation.steps.map(({ number, title, wording, status }) => ({
      number,
      title,
      wording,
      status,
    }));
    return { text: approvedRevision(implementation).text, isClosed: implementation.isClosed, steps };
  }

  private followApproval(bytes: string) {
    const { content, controller } = this.review;
    if (controller.getSnapshot().isTooSmall) return;
    if (content.kind !== "approval") this.progress = 0;
    else if (content.step === 1) [this.progress, this.digestShown] = [1, this.session.latest?.digest ?? ""];
    else if (this.progress === 1 && bytes === KEY.enter) [this.progress, this.sinceStepTwo] = [2, 0];
    else if (this.progress >= 2 && bytes.startsWith("\x1b[200~")) [this.progress, this.sinceStepTwo] = [2, 0];
    else if (this.progress === 2 && [KEY.right, KEY.down].includes(bytes) && this.sincePaste >= KEY_PAUSE_MS)
      this.progress = 3;
  }

  /** Acts on the outcome of a review that has ended, as a host does. */
  private collect() {
    const outcome = this.review?.outcome;
    if (!outcome) return;
    this.review = undefined;
    if (outcome.kind === "exit") this.exit();
    if (outcome.kind === "amend") this.decide("amended");
    if (outcome.kind === "done") this.decide("closed");
    if (outcome.kind === "feedback") {
      this.outbox.push(outcome);
      reached.feedback++;
    }
    if (outcome.kind !== "approved") return;
    const { handoff } = outcome;
    expect(digestOf(handoff.revision.text)).toBe(this.digestShown);
    expect(handoff.message).toContain(`>\n${this.revisions.at(-1)}\n</approved_plan>`);
    expect(this.disk.join()).toContain(handoff.token);
    this.outbox.push({ message: handoff.message, handoff });
    reached.approved++;
  }

  private records() {
    return this.disk.map((line) => JSON.parse(line));
  }

  private boot() {
    this.session = new PlanSession({
      append: (record) => {
        if (!this.isStoreBroken) return void this.disk.push(JSON.stringify(record));
        reached.refusedWrite++;
        throw new Error("disk full");
      },
      isDurable: () => true,
      confirm: () => {},
    });
    this.session.restore(this.records());
  }
}

const change = { path: "a.txt", kind: "modified", read: async () => ({ before: "a\n", after: "b\n" }) } as const;

const EMPTY_SCOPE = { steps: [], phases: [], files: [], ruledOut: [], symbols: [], commands: [], manualChecks: [] };

/** Work that changed one file, which the plan does not name. */
function workOf(session: PlanSession): LiveWork {
  const changes = { files: [change], fromOtherCommits: [], unknown: [] };
  const scope = session.implementation?.scope ?? EMPTY_SCOPE;
  const placement = placeFiles(scope, changes.files);
  const measurement = { from: "a", to: "b", scope, changes, placement, spans: new Map(), changedScripts: new Map() };
  const verdictOn = memo((work: Implementation) => judge(work, measurement));
  const refuse = () => Promise.reject(new Refusal("There are no files here."));
  return {
    get verdict() {
      return verdictOn(session.implementation);
    },
    subscribe: () => () => {},
    refresh: async () => {},
    compare: async () => changes,
    verify: refuse,
    undo: refuse,
    redo: refuse,
  };
}

/** Lets the promises of a flow run. */
const settle = () => new Promise(setImmediate);

function mayRefuse(action: () => void) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

const DELETING = [KEY.backspace, KEY.delete, KEY.undo, "\x12", "\x15", "\x17"];
const { enter, escape: esc, right, down, save } = KEY;

type Step = fc.AsyncCommand<object, Simulation>;

function step<Value>(name: string, values: fc.Arbitrary<Value>, act: (sim: Simulation, value: Value) => unknown) {
  return values.map(
    (value): Step => ({
      check: () => true,
      async run(_model, sim) {
        await act(sim, value);
        await sim.check();
      },
      toString: () => `${name}(${JSON.stringify(value)})`,
    }),
  );
}

const oneOf = fc.constantFrom;
const nothing = fc.constant(null);
const key = oneOf(
  ...Object.values(KEY),
  ...DELETING,
  ..."acefdhjkvrmnoxqtAG][/? ",
  enter,
  enter,
  right,
  pasted(`a\r${right}\r`),
);
const line = oneOf(
  "# Title",
  "- one",
  "- two",
  "1. First.",
  "1. First.\n2. Second.",
  "",
  "| a | b |\n|---|---|\n| 1 | 2 |",
  "```",
  "👩‍💻\t\x1b[2J",
  "\ud83d",
  "\ufffd",
);
const plan = fc.array(line, { maxLength: 5 }).map((lines) => [...lines, "End."].join("\n"));

/** Random keys alone would seldom get through a form or both steps, so these start a person on the way. */
const HABITS = [
  ["a", enter, right, enter],
  ["a", enter, down],
  ["a", enter],
  ["c", "word", save],
  ["c", "word", esc],
  ["e", "word", save],
  ["e", "word"],
  ["f", "word", save],
  ["f", "word", esc],
  ["h", down, "r"],
  [enter, "c", "word", esc],
];

const habit = step(
  "habit",
  fc.tuple(oneOf(...HABITS), oneOf(KEY_PAUSE_MS, KEY_PAUSE_MS, KEY_PAUSE_MS, 100)),
  async (sim, [keys, wait]) => {
    await sim.close();
    for (const [index, each] of keys.entries()) {
      await (each === "word" ? sim.type("key") : sim.press(each, index === 0 ? KEY_PAUSE_MS : wait));
      await sim.check();
    }
  },
);
const keys = step(
  "keys",
  fc.array(fc.tuple(key, oneOf(0, KEY_PAUSE_MS, KEY_PAUSE_MS)), { minLength: 1, maxLength: 5 }),
  async (sim, presses) => {
    for (const [bytes, wait] of presses) {
      await sim.press(bytes, wait);
      await sim.check();
    }
  },
);
const deliver = step("deliver", oneOf("whole", "whole", "whole", "rewritten", "swallowed"), (sim, how) =>
  sim.deliver(how),
);
const implement = step("implement", oneOf(true, false), async (sim, thenAmends) => {
  await sim.close();
  for (const bytes of ["a", enter, right, enter]) await sim.press(bytes);
  sim.deliver("whole");
  if (!thenAmends) return;
  sim.report(1, "done");
  await sim.amend();
});
const report = step("report", fc.tuple(oneOf(1, 1, 2, 3), oneOf(...STEP_STATUSES)), (sim, value) =>
  sim.report(...value),
);
const size = fc.record({ columns: oneOf(80, 200, 20, 21, 1), rows: oneOf(24, 60, 8, 9, 1) });

const STEPS = [
  ...[habit, habit, habit, habit, keys, keys, keys, deliver, deliver, implement, implement, report, report],
  step("after approval", oneOf("amend", "amend", "done"), (sim, verb) => sim[verb]()),
  step("type", oneOf("key", "paste"), (sim, how) => sim.type(how)),
  step("resize", size, (sim, value) => sim.resize(value)),
  step("revise", fc.tuple(plan, oneOf("draft", "complete")), (sim, [text, kind]) => sim.revise(text, kind)),
  step("run", oneOf("start", "settle", "message", "both"), ({ session }, part) => {
    if (part === "start" || part === "both") session.runStarted();
    if (part === "message") session.messageStarted("a question");
    if (part !== "start") session.runSettled();
  }),
  step("break the store", oneOf(true, false, false), (sim, isBroken) => {
    sim.isStoreBroken = isBroken;
  }),
  step("restart", oneOf("shutdown", "crash"), (sim, how) => sim.restart(how)),
  step("command", oneOf("enter", "enter", "enter", "exit"), (sim, verb) => sim[verb]()),
  step("close", nothing, (sim) => sim.close()),
];

/** Hundreds of sessions run in this one test, so a slow and busy machine needs more than the usual limit. */
const HANG_LIMIT_MS = 600_000;

test(
  "no mix of keys, model events, failures and restarts opens the gate unasked or loses work",
  {
    timeout: HANG_LIMIT_MS,
  },
  async () => {
    await fc.assert(
      fc.asyncProperty(fc.commands(STEPS, { maxCommands: 50, size: "max" }), async (steps) => {
        const real = new Simulation();
        real.revise("# Plan\n\n1. First.\n2. Second.", "complete");
        await fc.asyncModelRun(() => ({ model: {}, real }), steps);
        await real.restart("shutdown");
        await real.check();
      }),
      seeded(600),
    );
    for (const [path, count] of Object.entries(reached)) expect(count, path).toBeGreaterThan(10);
  },
  600_000,
);

test("what is changed while feedback waits in a queue is not taken for sent", async () => {
  const sim = new Simulation();
  for (const bytes of ["c", "one", save, "f", "two", save, "c", " more", save, "f", " again", esc])
    await sim.press(bytes);
  sim.deliver("whole");
  expect(sim.session.round).toMatchObject({
    comments: [{ text: "one more", sent: false }],
    drafts: { feedback: { text: "two again" } },
  });
});

test("an unfinished comment that a revision moves onto a saved one does not take its place", async () => {
  const sim = new Simulation();
  for (const bytes of ["G", "c", "unfinished", esc, "k", "c", "saved", save]) await sim.press(bytes);
  sim.revise("# Plan\n\n- one", "complete");
  for (const bytes of ["c", "!", save]) await sim.press(bytes);
  expect(sim.session.round?.comments.map(({ text }) => text)).toEqual(["saved!"]);
  expect(Object.values(sim.session.round?.drafts ?? {})).toMatchObject([{ text: "unfinished" }]);
});
