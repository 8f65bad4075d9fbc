import type { MermaidArt, Role } from "lovely-mermaid";
import type { Paint, Palette } from "../palette.js";
import { visible } from "../visible.js";
import type { Code } from "./items.js";
import { libraries } from "./libraries.js";

export interface Diagram {
  readonly rows: readonly string[];
  /** False when the library dropped a statement that it could not read. */
  readonly isComplete: boolean;
}

/** A drawing does not depend on the width, so a resize need not make it again. */
const drawn = new WeakMap<Code, MermaidArt>();

/** Draws a Mermaid block. Gives `undefined` for one that the library cannot draw, and before it has loaded. */
export function diagramOf(code: Code, palette: Palette): Diagram | undefined {
  const art = drawn.get(code) ?? libraries.mermaid?.render(code.lines.join("\n"));
  if (!art) return undefined;
  drawn.set(code, art);
  const paints: Partial<Record<Role, Paint>> = { border: palette.border, edge: palette.accent, title: palette.bold };
  return {
    // A label can spell a control character as an entity.
    rows: art.styled.map((spans) =>
      spans
        .map(({ text, role }) => (paints[role] ?? String)(visible(text)))
        .join("")
        .trimEnd(),
    ),
    isComplete: art.warnings.length === 0,
  };
}
