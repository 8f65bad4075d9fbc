import { setTimeout as delay } from "node:timers/promises";
import { mountReview } from "../../components/mount.js";
import type { PlanSession } from "../../src/core/session.js";
import { stripStyles } from "../../src/text/cells.js";
import { BARE_PASTE_WAIT_MS } from "../../src/text/key-reader.js";
import { ansiPalette } from "../../src/text/palette.js";
import { drive, sessionWith } from "../support/review.js";
import { KEY, pasted } from "../support/terminal.js";
import { cpuTime, inTurns, inWorld, planOf, type Row, WIDE, withProbe } from "./support.js";

/** What one read from a terminal holds on Linux. */
const READ_SIZE = 4096;
const REVERT = "\x12";

/** The review as a host mounts it. `press` writes to it and draws one frame. */
function mounted(session: PlanSession) {
  const review = drive(session, { size: { columns: WIDE.cols, rows: WIDE.rows }, palette: ansiPalette });
  const onError = (error: unknown) => {
    throw error;
  };
  const ink = mountReview(review.controller, { caretMarker: "", onFrame() {}, onError });
  ink.frame();
  return {
    press(keys: string) {
      review.wait();
      ink.write(keys);
      ink.frame();
    },
    see(text: string) {
      const screen = stripStyles(ink.frame().join("\n"));
      if (!screen.includes(text)) throw new Error(`No "${text}" on this screen:\n${screen}`);
    },
    close: ink.unmount,
  };
}

/** Each revision rewords one line and adds one, and gets its share of the comments, which stay open. */
function roundWith(revisions: number, comments: number) {
  const session = sessionWith();
  const lines = planOf(60).split("\n");
  const someItem = (seed: number) => {
    const items = lines.flatMap((line, index) => (/^(?:-|\d+\.) /.test(line) ? index : []));
    return items[(seed * 7919) % items.length];
  };
  for (let revision = 1, written = 0; revision <= revisions; revision++) {
    lines[someItem(revision)] += ` (see ticket ${revision})`;
    lines.splice(someItem(revision * 3), 0, `- Also handle case ${revision} of ${revisions}.`);
    session.revise(lines.join("\n"), "model");
    for (; written < (revision * comments) / revisions; written++) {
      const line = someItem(written + 11);
      const comment = { id: `c${written}`, revision, start: line, end: line, heading: "", text: "Why?", sent: true };
      session.dispatch({ type: "commented", comment });
    }
  }
  return session;
}

export async function saving(): Promise<Row[]> {
  const saver = (revisions: number, comments: number) => {
    const review = mounted(roundWith(revisions, comments));
    return async () => {
      for (const keys of ["j".repeat(20), "e", KEY.end, " today"]) review.press(keys);
      const time = await cpuTime(() => review.press(KEY.save));
      review.see("Saved as revision");
      return time;
    };
  };
  const [ours, baseline] = await inTurns(15, [saver(200, 500), saver(20, 50)]);
  const measure = "Saving an edit with 200 revisions and 500 comments, against 20 and 50";
  return [{ measure, ours, baseline, unit: "ms", ratio: 3, aim: 1.5 }];
}

export async function records(): Promise<Row[]> {
  const [EDITS, TOP, END] = [10, "\x1b[1;5H", "\x1b[1;5F"];
  const session = sessionWith(planOf(60));
  const review = mounted(session);
  const before = JSON.stringify(session.records).length;
  for (let edit = 0; edit < EDITS; edit++) {
    // Leaving the editor stores a draft, and saving stores a revision.
    for (const keys of ["e", TOP, "x", END, "y", "\x1b[27u", "e", KEY.save]) review.press(keys);
    review.see(`Saved as revision ${edit + 2}`);
  }
  const ours = (JSON.stringify(session.records).length - before) / EDITS;
  return [{ measure: "Records for an edit at both ends of 60 KiB", ours, baseline: 2000, unit: "bytes" }];
}

export async function unbracketed(): Promise<Row[]> {
  const text = planOf(98).replaceAll("\n", "\r");
  const inputs = [text, pasted(text)];
  const proof = `line ${text.split("\r").length}/`;
  const inMount = (input: string) => async () => {
    const review = mounted(sessionWith("# Plan"));
    review.press("e");
    const time = await cpuTime(async () => {
      for (let at = 0; at < input.length; at += READ_SIZE) review.press(input.slice(at, at + READ_SIZE));
      await delay(BARE_PASTE_WAIT_MS);
      review.press("");
    });
    review.see(proof);
    review.close();
    return time;
  };
  const inPi = await inWorld(async (world) => {
    const probe = withProbe(world);
    const pi = await world.reviewing("# Plan", [], WIDE);
    await pi.press("e", "Edit the plan");
    const paster = (input: string) => async () => {
      const before = await probe(pi);
      await pi.press(input, proof);
      const time = (await probe(pi)).cpuMs - before.cpuMs;
      await pi.press(REVERT, "line 1/1");
      return time;
    };
    return inTurns(7, inputs.map(paster));
  });
  return Object.entries({ "the review alone": await inTurns(15, inputs.map(inMount)), "all of Pi": inPi }).map(
    ([where, [ours, baseline]]) => ({
      measure: `100 KB pasted without bracketing, against bracketed: ${where}`,
      ours,
      baseline,
      unit: "ms",
      ratio: 3,
      aim: 1.5,
    }),
  );
}
