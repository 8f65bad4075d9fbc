import { expect, onTestFinished } from "vitest";
import { mountReview } from "../../components/mount.js";
import type { PlanSession } from "../../src/core/session.js";
import type { ReviewController, ReviewOptions } from "../../src/review/controller.js";
import { stripStyles, widthOf } from "../../src/text/cells.js";
import { mouseReport } from "../../src/text/terminal-modes.js";
import { drive } from "./review.js";

export const WIDE = { columns: 160, rows: 45 };

export function mounted(controller: ReviewController) {
  const review = mountReview(controller, {
    caretMarker: "",
    onFrame() {},
    onError: (error) => expect.fail(String(error)),
  });
  onTestFinished(review.unmount);
  return review;
}

/** A driven review in the real mount, with a mouse that finds things by the text that is drawn. */
export function onScreen(session: PlanSession, options: Partial<ReviewOptions> = {}) {
  const review = drive(session, options);
  const ink = mounted(review.controller);
  ink.frame();
  const lines = () => ink.frame().map((row) => stripStyles(row).trimEnd());
  const cellOf = (text: string, fromColumn = 0) => {
    const row = lines().findIndex((line) => line.includes(text, fromColumn));
    if (row === -1) expect.fail(`No "${text}" on this screen:\n${lines().join("\n")}`);
    const line = lines()[row];
    return [widthOf(line.slice(0, line.indexOf(text, fromColumn))), row] as const;
  };
  const mouse = async (action: Parameters<typeof mouseReport>[0], text: string, fromColumn?: number) => {
    review.wait();
    ink.write(mouseReport(action, ...cellOf(text, fromColumn)));
    await new Promise(setImmediate);
  };
  return Object.assign(review, {
    ink,
    lines,
    text: () => lines().join("\n"),
    rowOf: (text: string) => cellOf(text)[1],
    mouse,
    click: (text: string, fromColumn?: number) => mouse("press", text, fromColumn),
  });
}
