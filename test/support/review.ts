import { PANES } from "../../components/layout.js";
import { createMemoryStore } from "../../src/core/memory-store.js";
import { PlanSession } from "../../src/core/session.js";
import { createReview, KEY_PAUSE_MS, type ReviewOptions } from "../../src/review/controller.js";
import type { Outcome, ReviewHost } from "../../src/review/kit/host.js";
import { createKeyDecoder } from "../../src/text/keys.js";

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
    /** The pane that has the focus, as plain strings. */
    // biome-ignore lint/suspicious/noExplicitAny: tests read the fields of whichever screen they expect
    get view(): any {
      return controller.getSnapshot().view;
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
      return driver.view.rows.map((row: { text: string }) => row.text);
    },
    get cursorRow() {
      return driver.view.rows.find((row: { isCursor: boolean }) => row.isCursor);
    },
  };
  void controller.outcome.then((outcome) => {
    driver.outcome = outcome;
  });
  return driver;
}
