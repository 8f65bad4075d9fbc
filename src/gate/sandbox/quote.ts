/** Quotes text as one word that no POSIX shell expands. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
