/** What Zellij's default key bindings keep for themselves, of the keys that the review uses. */
const ZELLIJ_KEYS = ["ctrl+s", "ctrl+g", "ctrl+b", "alt+f", "alt+left", "alt+right"];

/** The keys that the multiplexer around this process takes before the review can see them. */
export function takenKeys(): readonly string[] {
  return process.env.ZELLIJ === undefined ? [] : ZELLIJ_KEYS;
}
