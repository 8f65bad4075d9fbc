import { type Context, createContext, useContext } from "react";
import { type Palette, plainPalette } from "../src/text/palette.js";

export const PaletteContext: Context<Palette> = createContext(plainPalette);

export function usePalette(): Palette {
  return useContext(PaletteContext);
}
