// The package export `pi-plan-review/controller`: the review without React or Pi.
export type { Comment, HandoffTarget } from "../core/events.js";
export type { Handoff } from "../core/handoff.js";
export type { PlanStore } from "../core/journal.js";
export { createMemoryStore } from "../core/memory-store.js";
export type { PlanRecord } from "../core/records.js";
export { Refusal } from "../core/refusal.js";
export { PlanSession } from "../core/session.js";
export type { Phase, Revision, Round } from "../core/state.js";
export { createKeyDecoder, type Input } from "../text/keys.js";
export { ansiPalette, type Palette, plainPalette } from "../text/palette.js";
export { type Action, createReview, KEY_PAUSE_MS, type ReviewController, type ReviewOptions } from "./controller.js";
export type { Destination, Opening, Outcome, ReviewHost } from "./host.js";
export type { Size, Snapshot, View } from "./view.js";
