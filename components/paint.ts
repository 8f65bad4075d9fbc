import type { Paint, Palette } from "../src/text/palette.js";
import { joined, type Phrase, paintPhrase, span } from "../src/text/phrase.js";

/** Comments have a colour that nothing in a plan's prose has. */
export function commentColor(palette: Palette): Paint {
  return palette.syntaxKeyword;
}

export function modelColor(palette: Palette): Paint {
  return palette.syntaxFunction;
}

/** The look of each role that the controller gives to words. */
export function paint(words: Phrase, palette: Palette): string {
  return paintPhrase(words, {
    strong: palette.bold,
    quiet: palette.muted,
    good: palette.success,
    warning: palette.warning,
    accent: palette.accent,
    own: palette.italic,
    added: palette.added,
    changed: palette.warning,
    removed: palette.removed,
    differs: palette.inverse,
  });
}

export function paintFacts(facts: readonly Phrase[], palette: Palette): string {
  return paint(joined(facts, span("quiet", " · ")), palette);
}
