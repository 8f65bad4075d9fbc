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

/** The source of validation, defaults, the JSON Schema and the table in docs/settings.md. */
export const settingsSchema = v.object({
  policy: setting(v.picklist(["guarded", "open", "strict"]), "guarded", "Which tools and commands run while planning."),
  sandbox: setting(
    v.picklist(["auto", "require", "off"]),
    "auto",
    "Use the shell sandbox where it works, refuse the shell without it, or never use it.",
  ),
  allowTools: setting(words, [], "Tools that run without a question under the guarded policy."),
  allowCommands: setting(words, [], 'Command prefixes, such as "npm test", that count as read-only.'),
  webToolSources: setting(words, [], "Sources or paths whose web_search and web_fetch tools are trusted."),
  hideBlockedTools: setting(v.boolean(), false, "Also take the editing tools out of the model's tool list."),
  context: setting(v.picklist(["cache", "lean"]), "cache", "Keep requests append-only, or shorten superseded plans."),
  retention: setting(
    v.picklist(["until-done", "clear-on-start", "clear-after-first-run", "keep"]),
    "until-done",
    "How long an approved plan is put back when compaction removes it.",
  ),
  progress: setting(
    v.boolean(),
    true,
    "After approval, follow the steps and the changed files, for the footer and /plan check. A change needs /reload.",
  ),
  planModel: setting(model, "inherit", 'The model for planning, as "provider/model".'),
  implementModel: setting(model, "inherit", 'The model for implementing, as "provider/model".'),
  thinkingLevel: setting(
    v.picklist(["inherit", "off", "minimal", "low", "medium", "high", "xhigh", "max"]),
    "inherit",
    "The thinking level while planning.",
  ),
  planDir: setting(word, ".pi/plans", "Where plans are published, from the working directory."),
  maxPlanBytes: setting(
    v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(LARGEST_PLAN_BYTES)),
    64 * 1024,
    "The largest plan that is accepted, at most 1 MiB.",
  ),
  autoReview: setting(v.boolean(), true, "Open the review when a plan arrives."),
  sidePane: setting(v.boolean(), true, "Show the outline beside the plan, from 120 columns."),
  notify: setting(
    v.picklist(["bell", "desktop", "off"]),
    "bell",
    "How the terminal tells you that a plan or a question has arrived.",
  ),
  submitOnEnter: setting(v.boolean(), false, "In text fields Enter saves, and Shift+Enter or Ctrl+J adds a line."),
  shortcut: setting(shortcut, "ctrl+alt+p", 'The key for a bare /plan, or "none". A change needs /reload.'),
  keys: setting(v.record(v.string(), v.union([word, words])), {}, "Keys of the review, by command name."),
});

export type Settings = v.InferOutput<typeof settingsSchema>;
