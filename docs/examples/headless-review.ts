import { createMemoryStore, createReview, KEY_PAUSE_MS, PlanSession } from "pi-plan-review/controller";

const session = new PlanSession(createMemoryStore());
session.startRound();
session.revise("# Plan: greet\n\n- Write hello.txt", "model");

let time = 0;
const review = createReview({
  session,
  host: { destinations: () => [{ target: "current", label: "Here" }] },
  now: () => time,
});

// Step 1, step 2, from Cancel to Approve, and confirm.
for (const name of ["approve", "confirm", "next", "confirm"] as const) {
  const { view } = review.getSnapshot();
  console.log(view.screen, view.facts?.[0]);
  time += KEY_PAUSE_MS;
  review.dispatch({ type: "command", name });
}

const outcome = await review.outcome;
if (outcome.kind === "approved") console.log(outcome.handoff.revision.text);
