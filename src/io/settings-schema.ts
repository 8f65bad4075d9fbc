import * as v from "valibot";
import { LARGEST_PLAN_BYTES } from "../core/plan-text.js";

function setting<Schema extends v.GenericSchema>(
  schema: Schema,
  fallback: v.InferOutput<Schema>,
  description: string,
): v.OptionalSchema<v.GenericSchema<v.InferOutput<Schema>>, v.InferOutput<Schema>> {
  return v.optional(v.pipe(schema as v.GenericSchema<v.InferOutput<Schema>>, v.description(description)), fallback);
}

const word = v.pipe(v.string(), v.regex(/\S/, "Expected text that is not blank"));
const words = v.array(word);
const model = v.pipe(v.string(), v.regex(/^(inherit|[^/\s]+\/\S+)$/, 'Expected "provider/model" or "inherit"'));
const shortcut = v.pipe(
  v.string(),
  v.regex(/^(none|f\d{1,2}|((ctrl|alt|shift|super)\+)+\S+)$/, 'Expected a key such as "ctrl+alt+p" or "f6", or "none"'),
);

const COMMON = {
  planModel: setting(model, "inherit", 'The model for planning, as "provider/model". "inherit" keeps the current one.'),
  implementModel: setting(model, "inherit", "The model for implementing an approved plan, in the same form."),
  allowCommands: setting(words, [], 'Command prefixes, such as "npm test", that count as read-only while planning.'),
  notify: setting(
    v.picklist(["bell", "desktop", "off"]),
    "bell",
    "How the terminal tells you that a plan or a question has arrived.",
  ),
};

const REVIEW = {
  autoReview: setting(v.boolean(), true, "Open the review when a plan arrives."),
  sidePane: setting(v.boolean(), true, "Show the outline beside the plan, from 120 columns."),
  submitOnEnter: setting(v.boolean(), false, "In text fields Enter saves, and Shift+Enter or Ctrl+J adds a line."),
  keys: setting(v.record(v.string(), v.union([word, words])), {}, "Keys of the review, by command name."),
  shortcut: setting(shortcut, "ctrl+alt+p", 'The key for a bare /plan, or "none". A change needs /reload.'),
  planDir: setting(word, ".pi/plans", "The folder for saved plans, relative to the working folder."),
};

const GATE = {
  policy: setting(v.picklist(["guarded", "open", "strict"]), "guarded", "Which tools and commands run while planning."),
  sandbox: setting(
    v.picklist(["auto", "require", "off"]),
    "auto",
    "Use the shell sandbox where it works, refuse the shell without it, or never use it.",
  ),
  allowTools: setting(words, [], "Tools that run without a question under the guarded policy."),
  webToolSources: setting(words, [], "Sources or paths of the extensions whose web_search and web_fetch may run."),
  hideBlockedTools: setting(v.boolean(), false, "Take the editing tools out of the model's tool list while planning."),
};

const MODEL = {
  thinkingLevel: setting(
    v.picklist(["inherit", "off", "minimal", "low", "medium", "high", "xhigh", "max"]),
    "inherit",
    "The thinking level while planning.",
  ),
  context: setting(
    v.picklist(["cache", "lean"]),
    "cache",
    "Send earlier revisions whole, which keeps the provider's cache, or shorten each to one line.",
  ),
  maxPlanBytes: setting(
    v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(LARGEST_PLAN_BYTES)),
    64 * 1024,
    "The largest plan that is accepted, at most 1 MiB.",
  ),
};

const AFTER_APPROVAL = {
  verify: setting(
    v.picklist(["ask", "auto"]),
    "ask",
    "With auto, an approval starts with the loop on: the plan's commands run when the model stops.",
  ),
  progress: setting(
    v.boolean(),
    true,
    "Follow the steps and the changed files, for the footer and /plan check. A change needs /reload.",
  ),
  retention: setting(
    v.picklist(["until-done", "clear-on-start", "clear-after-first-run", "keep"]),
    "until-done",
    "For how long the model is given the approved plan again after a compaction.",
  ),
};

/** The headings of docs/settings.md, with the settings under each. */
export const SETTING_GROUPS: Record<string, v.ObjectEntries> = {
  "Most used": COMMON,
  "The review": REVIEW,
  "What runs while planning": GATE,
  "The model": MODEL,
  "After approval": AFTER_APPROVAL,
};

/** The source of validation, defaults, the JSON Schema and the tables in docs/settings.md. */
export const settingsSchema = v.object({ ...COMMON, ...REVIEW, ...GATE, ...MODEL, ...AFTER_APPROVAL });

export type Settings = v.InferOutput<typeof settingsSchema>;
