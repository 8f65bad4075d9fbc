import { type Grammar, grammarFor } from "./grammars.js";
import type { ParsedPlan } from "./parse.js";

/** The libraries that only some plans need. Until one has loaded, its blocks are drawn as plain source. */
export const libraries: {
  mermaid?: typeof import("lovely-mermaid");
  refractor?: typeof import("refractor/core").refractor;
} = {};

const MERMAID = "mermaid";
const loaded = new Set<string>();

/** Loads what draws these languages, or gives `undefined` if nothing is lacking. Lay the text out again afterwards. */
export function loadLanguages(languages: Iterable<string>): Promise<void> | undefined {
  const lacking = [...languages].filter((name) => !loaded.has(name) && (name === MERMAID || grammarFor(name)));
  return lacking.length > 0 ? load(lacking) : undefined;
}

export function languagesOf({ items }: ParsedPlan): Set<string> {
  const languages = new Set<string>();
  for (const { content } of items) if ("code" in content) languages.add(content.code.language);
  return languages;
}

/** One at a time, so that keys are answered in between. */
async function load(languages: readonly string[]): Promise<void> {
  for (const language of languages) {
    const grammar = grammarFor(language);
    if (grammar) await register(grammar);
    else libraries.mermaid = await import("lovely-mermaid");
    loaded.add(language);
  }
}

async function register({ imports }: Grammar): Promise<void> {
  const { refractor } = await import("refractor/core");
  // The markup grammar must be registered first, because other grammars extend it.
  refractor.register((await import("refractor/markup")).default);
  for (const importSyntax of imports) refractor.register((await importSyntax()).default);
  libraries.refractor = refractor;
}
