import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import * as v from "valibot";
import { digestOf } from "../../core/plan-text.js";

/** What an earlier Pi plan extension left on the branch. */
export interface PeerPlan {
  /** False for a plan that was only saved for later, or was being implemented. */
  readonly isPlanning: boolean;
  readonly isComplete: boolean;
  readonly text?: string;
  /** The tools that were active before that extension narrowed them. */
  readonly toolsBefore?: readonly string[];
}

const PI_DEFAULT_TOOLS = ["read", "bash", "edit", "write"];

const text = v.nullish(v.string());
const phased = v.object({
  phase: v.string(),
  markdown: text,
  artifactId: text,
  beforeTools: v.nullish(v.array(v.string())),
});
const artifact = v.object({ id: v.string(), markdown: v.string() });
const holder = v.nullish(v.object({ plan: v.string() }));
const flagged = v.object({ enabled: v.boolean(), latestPlan: text, savedPlan: holder, activeImplementation: holder });
const themed = v.object({
  version: v.literal(1),
  active: v.boolean(),
  checkpointRevision: v.nullish(v.number()),
  checkpointDigest: text,
});
const checkpoint = v.object({ revision: v.number(), digest: v.string(), content: v.string() });

type Reader = (data: unknown, branch: readonly SessionEntry[]) => PeerPlan | undefined;

const readPhased: Reader = (data, branch) => {
  if (!v.is(phased, data) || data.phase === "off") return undefined;
  const stored = branch
    .flatMap((entry) =>
      entry.type === "custom" && entry.customType === "pi-plan-mode/artifact/v2" && v.is(artifact, entry.data)
        ? entry.data
        : [],
    )
    .find(({ id, markdown }) => id === data.artifactId && digestOf(markdown) === id);
  const toolsBefore = data.beforeTools ?? undefined;
  return { isPlanning: true, isComplete: true, text: data.markdown ?? stored?.markdown, toolsBefore };
};

const READERS: Record<string, Reader> = {
  "pi-plan-mode/v1": readPhased,
  "pi-plan-mode/state/v2": readPhased,
  "plan-mode-state": (data) => {
    if (!v.is(flagged, data)) return undefined;
    const plan = (data.enabled ? data.latestPlan : data.activeImplementation?.plan) ?? data.savedPlan?.plan;
    if (data.enabled) return { isPlanning: true, isComplete: true, text: plan, toolsBefore: PI_DEFAULT_TOOLS };
    return plan ? { isPlanning: false, isComplete: true, text: plan } : undefined;
  },
  "plan-theme-state": (data, branch) => {
    if (!v.is(themed, data) || !data.active) return undefined;
    const draft = branch
      .map(
        (entry) =>
          entry.type === "message" &&
          entry.message.role === "toolResult" &&
          entry.message.toolName === "update_plan_draft" &&
          entry.message.details,
      )
      .filter((details) => v.is(checkpoint, details))
      .findLast(({ revision, digest }) => revision === data.checkpointRevision && digest === data.checkpointDigest);
    return { isPlanning: true, isComplete: false, text: draft?.content };
  },
};

/** Reads the plan from the last entry that another plan extension left on the branch. */
export function findPeerPlan(branch: readonly SessionEntry[]): PeerPlan | undefined {
  const entry = branch.findLast((each) => each.type === "custom" && Object.hasOwn(READERS, each.customType));
  return entry?.type === "custom" ? READERS[entry.customType]?.(entry.data, branch) : undefined;
}
