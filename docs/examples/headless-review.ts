import {
  createKeyDecoder,
  createMemoryStore,
  createReview,
  KEY_PAUSE_MS,
  PlanSession,
} from "pi-plan-review/controller";

const session = new PlanSession(createMemoryStore());
session.startRound();
session.revise("# Plan: greet\n\n- Write hello.txt", "model");

let time = 0;
const review = createReview({
  session,
  host: { destinations: () => [{ target: "current", label: "Here" }] },
  now: () => time,
});

const decode = createKeyDecoder();
for (const keys of ["a", "\r", "\x1b[C\r"]) {
  const { view } = review.getSnapshot();
  console.log(view.screen, view.facts?.[0]);
  time += KEY_PAUSE_MS;
  for (const input of decode(keys)) review.dispatch(input);
}

const outcome = await review.outcome;
if (outcome.kind === "approved") console.log(outcome.handoff.revision.text);
