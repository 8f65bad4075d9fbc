import { type Context, createContext, useContext } from "react";
import type { PaneId } from "../src/review/kit/layout.js";
import type { Canvas } from "./canvas.js";

/** Where the review is drawn. */
export interface Surface {
  readonly canvas: Canvas;
  /**
   * Set when a host asks for each frame and paints it from the canvas. Ink then only lays the boxes out.
   * Without a host, Ink draws everything itself.
   */
  readonly host?: {
    /** Put at the caret, so that the host can move the terminal's cursor there for an IME. */
    readonly caretMarker: string;
  };
}

export const SurfaceContext: Context<Surface | undefined> = createContext<Surface | undefined>(undefined);

export function useSurface(): Surface | undefined {
  return useContext(SurfaceContext);
}

/** The pane that a component is in, which the mouse needs to know. */
export const PaneContext: Context<PaneId | undefined> = createContext<PaneId | undefined>(undefined);
