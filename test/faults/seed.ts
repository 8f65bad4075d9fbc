import fc from "fast-check";

/** The same cases on every run. FUZZ_SEED picks others, and FUZZ_SCALE multiplies their number. */
export function seeded(numRuns: number) {
  return { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: numRuns * Number(process.env.FUZZ_SCALE ?? 1) };
}

export const anyText = fc.string({ unit: "binary", maxLength: 8 });

/** Text made mostly of the pieces that a parser looks for. */
export const soupOf = (...pieces: string[]) =>
  fc
    .array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, anyText), { maxLength: 24, size: "max" })
    .map((parts) => parts.join(""));
