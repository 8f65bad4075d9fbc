import type { CheckedFile } from "./files.js";

/** The result of comparing the changed files with an approved plan. The model's reports are in `Implementation`. */
export interface WorkCheck {
  readonly files: readonly CheckedFile[];
  /** What the measurement could not see, as a sentence. */
  readonly limit?: string;
}
