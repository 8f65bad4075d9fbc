/** A request that cannot be met. Its message is written for the person, or the model, who asked. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
