import { type Context, createContext, useContext } from "react";

/** What the host offers beyond Ink. Without one, components draw everything through Ink. */
export interface Surface {
  /** Put at the caret, so that the host can move the terminal's cursor there for an IME. */
  readonly caretMarker: string;
  /** Takes finished rows, and returns the one short line that stands for them in Ink's frame. */
  standIn(id: string, rows: readonly string[]): string;
}

export const SurfaceContext: Context<Surface | undefined> = createContext<Surface | undefined>(undefined);

export function useSurface(): Surface | undefined {
  return useContext(SurfaceContext);
}
