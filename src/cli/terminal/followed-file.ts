import { existsSync, statSync, unwatchFile, watchFile } from "node:fs";
import { messageOf } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { TextFile } from "../../io/text-file.js";
import { readPlan } from "../streams/plan-input.js";

const POLL_MS = 500;
/** A checkout writes the plan and the code within moments of each other, in any order. */
const CHECKOUT_MS = 2000;

type Content = Pick<TextFile, "text"> & Partial<TextFile>;

/** The file under review. Whatever is written to it meanwhile becomes a revision. */
export class FollowedFile {
  constructor(
    readonly path: string,
    /** What the file held when it was last read. */
    public content: Content,
    private readonly session: PlanSession,
  ) {}

  get writtenAt(): number | undefined {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return stats && stats.mtimeMs + CHECKOUT_MS;
  }

  async followDuring<Result>(review: Promise<Result>): Promise<Result> {
    let reading: Promise<unknown> = Promise.resolve();
    let isOver = false;
    // A file that is half written cannot be used yet. If it stays so, `objection` reports it.
    const poll = (): void => {
      reading = reading
        .then(() => readPlan(this.path))
        .then((content) => isOver || this.take(content))
        .catch(() => {});
    };
    watchFile(this.path, { interval: POLL_MS }, poll);
    poll();
    try {
      return await review;
    } finally {
      unwatchFile(this.path, poll);
      isOver = true;
    }
  }

  /** Returns why this text cannot be approved, if the file now holds something that the person has not seen. */
  async objection(approved: string): Promise<string | undefined> {
    try {
      if (existsSync(this.path)) this.take(await readPlan(this.path));
    } catch (error) {
      return `Nothing was approved, because the file has changed. ${messageOf(error)}`;
    }
    return this.session.latest?.text === approved
      ? undefined
      : "Nothing was approved, because the file has just changed.";
  }

  private take(content: Content): void {
    if (content.text !== this.content.text) this.session.revise(content.text, "model");
    this.content = content;
  }
}
