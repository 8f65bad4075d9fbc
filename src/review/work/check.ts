import type { CheckedFile } from "./files.js";

/** The workspace at one moment, held against an approved plan. What the model reported is in the plan's state. */
export interface WorkCheck {
  readonly files: readonly CheckedFile[];
  /** What the measurement could not see, as a sentence. */
  readonly limit?: string;
}
