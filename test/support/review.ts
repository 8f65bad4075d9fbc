import { PANES } from "../../components/layout.js";
import { createMemoryStore } from "../../src/core/memory-store.js";
import { PlanSession } from "../../src/core/session.js";
import { createReview, KEY_PAUSE_MS, type ReviewOptions } from "../../src/review/controller.js";
import type { Outcome, ReviewHost } from "../../src/review/kit/host.js";
import { paintDiffRow } from "../../src/review/strings/diff-rows.js";
import { paintPlanRow, paintTextRow } from "../../src/review/strings/paint.js";
import { createKeyDecoder } from "../../src/text/keys.js";
import { plainPalette } from "../../src/text/palette.js";
import { plainOf } from "../../src/text/phrase.js";

export const HOST: ReviewHost = {
  hasModel: true,
  destinations: () => [
    { target: "current", label: "In this session", model: "mock/m1" },
    { target: "fresh", label: "In a fresh session", model: "mock/m1" },
  ],
};

export function sessionWith(...plans: string[]) {
  const store = createMemoryStore();
  const session = new PlanSession(store);
  session.startRound();
  for (const plan of plans) session.revise(plan, "model");
  return Object.assign(session, { records: store.records });
}

/** The controller with no React, on a clock that the test owns. */
export function drive(session: PlanSession, options: Partial<ReviewOptions> = {}) {
  let time = 0;
  const controller = createReview({ session, host: HOST, now: () => time, ...options });
  controller.dispatch({ type: "layout", layout: PANES });
  const decode = createKeyDecoder();
  const driver = {
    controller,
    outcome: undefined as Outcome | undefined,
    wait(milliseconds = KEY_PAUSE_MS) {
      time += milliseconds;
    },
    /** Sends terminal bytes with no time passing. */
    send(bytes: string) {
      for (const input of decode(bytes)) controller.dispatch(input);
    },
    /** Sends each chunk at a person's pace. */
    async press(...chunks: string[]) {
      for (const chunk of chunks) {
        driver.wait();
        driver.send(chunk);
        await new Promise(setImmediate);
      }
    },
    /** The pane that has the focus. */
    // biome-ignore lint/suspicious/noExplicitAny: tests read the fields of whichever screen they expect
    get pane(): any {
      return Object.values(controller.getSnapshot().panes).find(({ hasFocus }) => hasFocus);
    },
    get content() {
      return driver.pane?.content ?? {};
    },
    get facts(): string[] {
      return driver.pane.facts.map(plainOf);
    },
    /** The text of the dialog or form that has the focus, row by row. */
    get paragraphs(): string[] {
      return (driver.content.text ?? driver.content.about).map((row) => paintTextRow(row, plainPalette));
    },
    get choices(): string[] {
      return driver.content.choices.map(({ words }) => plainOf(words));
    },
    // biome-ignore lint/suspicious/noExplicitAny: as above
    get panes(): any {
      return controller.getSnapshot().panes;
    },
    get notice() {
      return controller.getSnapshot().notice?.rows.join(" ");
    },
    get hints() {
      return controller.getSnapshot().hints.map(({ key, label }) => `${key} ${label}`);
    },
    get rows(): string[] {
      return driver.content.rows.map((each) => (each.row ? textOf(each.row) : plainOf(each)));
    },
    get cursorRow() {
      const { row } = driver.content.rows.find(({ isCursor }) => isCursor);
      return { ...row, text: textOf(row) };
    },
  };
  const textOf = (row) => {
    const { palette } = controller.getSnapshot();
    const { kind, digits } = driver.content;
    if (kind === "plan" || row.kind === "comment") return paintPlanRow(row, palette);
    return paintDiffRow(row, driver.pane.room.columns - PANES.gutters.diff, digits, palette);
  };
  void controller.outcome.then((outcome) => {
    driver.outcome = outcome;
  });
  return driver;
}
