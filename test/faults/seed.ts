/** The same cases on every run. FUZZ_SEED picks others, and FUZZ_SCALE multiplies their number. */
export function seeded(numRuns: number) {
  return { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: numRuns * Number(process.env.FUZZ_SCALE ?? 1) };
}
