import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Handoff } from "../../src/core/handoff.js";
import type { Ticket } from "../../src/core/ledger.js";
import { createMemoryStore } from "../../src/core/memory-store.js";
import { Refusal } from "../../src/core/refusal.js";
import { PlanSession } from "../../src/core/session.js";
import { sessionWith } from "../support/review.js";

const HERE = { target: "current", withNotes: true } as const;
const approve = (session: PlanSession) => session.approve(session.openApproval(), HERE);

describe("revisions", () => {
  test("the same text twice is one revision, and completing a draft promotes it", () => {
    const session = sessionWith();
    session.revise("A", "model", "draft");
    expect(session.phase).toBe("planning");
    session.revise("A", "model");
    expect([session.phase, session.round?.revisions]).toMatchObject(["ready", [{ number: 1, kind: "complete" }]]);
  });

  test("a checkpoint of the same text leaves a ready plan ready", () => {
    const session = sessionWith("A");
    session.revise("A", "model", "draft");
    expect([session.phase, session.latest?.kind]).toEqual(["ready", "complete"]);
  });

  test("going back to an earlier text is a new revision whose body is not stored again", () => {
    const session = sessionWith("A", "B", "A");
    expect(session.latest).toMatchObject({
      number: 3,
      digest: "559aead08264d5795d3909718cdd05abd49572e84fe55590eef31a88a08fdffd",
    });
    expect(session.records.map(({ text }) => text)).toEqual([undefined, "A", "B", undefined]);
  });

  test("the limit counts bytes, and a plan over it is refused whole", () => {
    const session = sessionWith();
    session.maxPlanBytes = 6;
    session.revise("計画", "model");
    expect(() => session.revise("計画!", "model")).toThrow("7 bytes, over the limit of 6 bytes");
    expect(session.latest?.text).toBe("計画");
  });

  test("a question costs no rewrite, but is remembered", () => {
    const session = sessionWith("A");
    session.messageStarted("why?");
    expect(session.phase).toBe("planning");
    session.runSettled();
    expect([session.phase, session.latest?.number, session.round?.movedOn]).toEqual(["ready", 1, true]);
  });
});

describe("approval", () => {
  test("the gate opens only when the approved message starts, with or without additions", () => {
    const session = sessionWith("A");
    const { message } = approve(session);
    expect([session.phase, session.isGateShut]).toEqual(["handoff_pending", true]);
    session.messageStarted(`[note]\n${message}`);
    expect(session.isGateShut).toBe(false);
  });

  test.each([
    ["a new revision", (session: PlanSession) => session.revise("B", "model")],
    ["a run", (session: PlanSession) => session.runStarted()],
    ["a branch change", (session: ReturnType<typeof sessionWith>) => session.restore(session.records)],
  ])("%s voids an open dialog", (_, happen) => {
    const session = sessionWith("A");
    const ticket = session.openApproval();
    happen(session);
    expect(() => session.approve(ticket, HERE)).toThrow("nothing was approved");
  });

  test("an approval that cannot be read back is withdrawn", () => {
    const session = new PlanSession({
      ...createMemoryStore(),
      confirm() {
        throw new Error("disk says no");
      },
    });
    session.startRound();
    session.revise("A", "model");
    expect(() => approve(session)).toThrow("disk says no");
    expect([session.phase, session.handoff]).toEqual(["ready", undefined]);
  });

  test("no sequence of events opens the gate without a matching approval or an exit", { tags: ["slow"] }, () => {
    const STEPS = [
      "start",
      "resume",
      "exit",
      "draft",
      "complete",
      "open",
      "approve",
      "deliver",
      "deliverOld",
      "rewrite",
      "say",
      "continue",
      "cancel",
      "run",
      "settle",
      "restart",
    ] as const;
    const step = fc.oneof(fc.constantFrom(...STEPS), fc.constantFrom("complete", "open", "approve", "deliver"));
    let handoffsAccepted = 0;
    fc.assert(
      fc.property(
        fc.array(fc.tuple(step, fc.constantFrom("plan A", "plan B")), { maxLength: 40, size: "max" }),
        (steps) => {
          const session = sessionWith();
          const handoffs: Handoff[] = [];
          let ticket: Ticket | undefined;
          /** The test's own account of the approval that may still open the gate. */
          let standing: Handoff | undefined;
          for (const [name, text] of steps) {
            const [wasShut, approvedText] = [session.isGateShut, session.latest?.text];
            const last = handoffs.at(-1);
            const actions = {
              start: () => session.startRound(),
              resume: () => session.dispatch({ type: "resumed" }),
              exit: () => session.dispatch({ type: "exited" }),
              draft: () => session.revise(text, "model", "draft"),
              complete: () => session.revise(text, "person"),
              open: () => (ticket = session.openApproval()),
              approve() {
                if (!ticket) return;
                standing = session.approve(ticket, HERE);
                handoffs.push(standing);
              },
              deliver: () => session.messageStarted(last?.message ?? ""),
              deliverOld: () => session.messageStarted(handoffs.at(-2)?.message ?? ""),
              rewrite: () => session.messageStarted(last?.message.replace(/plan [AB]/, "plan C") ?? ""),
              say: () => session.messageStarted(`Implement the plan.\n${text}`),
              continue: () => session.dispatch({ type: "continued" }),
              cancel: () => session.dispatch({ type: "handoff_cancelled" }),
              run: () => session.runStarted(),
              settle: () => session.runSettled(),
              restart: () => session.restore(JSON.parse(JSON.stringify(session.records))),
            };
            try {
              actions[name]();
            } catch (error) {
              if (!(error instanceof Refusal)) throw error;
              continue;
            }
            if (wasShut && !session.isGateShut && name !== "exit") {
              expect([name, standing?.revision.text]).toEqual(["deliver", approvedText]);
              handoffsAccepted++;
            }
            if (!["approve", "run", "settle"].includes(name)) standing = undefined;
          }
        },
      ),
      { seed: 1, numRuns: 2000 },
    );
    expect(handoffsAccepted).toBeGreaterThan(50);
  });
});
