/** What each multiplexer's default bindings keep for themselves, by the variable that shows that it is running. */
const TAKEN_KEYS: Record<string, readonly string[]> = {
  ZELLIJ: [
    ...[..."bghnopqst"].map((key) => `ctrl+${key}`),
    ...[..."fhijklnop=+-[]", "left", "right", "up", "down"].map((key) => `alt+${key}`),
  ],
  TMUX: ["ctrl+b"],
};

/** The keys that a multiplexer around this process takes before the review can see them. */
export function takenKeys(): readonly string[] {
  return Object.entries(TAKEN_KEYS).flatMap(([variable, keys]) => (process.env[variable] === undefined ? [] : keys));
}
