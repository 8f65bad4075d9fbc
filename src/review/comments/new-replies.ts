import { plural } from "../../core/plan-text.js";
import { hasNewReply } from "../../core/threads.js";
import type { Position } from "../../text/blocks.js";
import { compare } from "../../text/viewport.js";
import type { Reader } from "../kit/reader.js";
import type { ScreenContext } from "../kit/screen.js";

export interface ThreadedPage {
  /** The threads that have a new reply, from the top. */
  readonly withNewReplies: readonly string[];
  /** Where a thread's new replies start, or else the thread itself. */
  replyIn(id: string): Position | undefined;
}

/** Leads the person through the model's new replies. One is read once the cursor has been in its thread and left. */
export class NewReplies {
  private visiting: string | undefined;

  constructor(
    private readonly context: ScreenContext,
    private readonly reader: Pick<Reader<unknown>, "row" | "cursor" | "goTo" | "goToNextOf">,
    private readonly page: () => ThreadedPage,
  ) {}

  get status(): string | undefined {
    const { length } = this.elsewhere();
    if (length === 0) return undefined;
    const more = this.visiting === undefined ? "" : "more ";
    return `${plural(length, `${more}new reply`, `${more}new replies`)}: ${this.context.keyOf("nextChange")} goes there`;
  }

  /** Goes to the nearest new reply outside the cursor's thread, or else to the nearest of some blocks. */
  goOn(stops: readonly number[], direction: 1 | -1): void {
    const { reader } = this;
    const all = direction === 1 ? this.elsewhere() : this.elsewhere().reverse();
    const reply = all.find((position) => compare(position, reader.cursor) * direction > 0) ?? all[0];
    if (reply) reader.goTo(reply);
    else reader.goToNextOf(stops, direction);
  }

  /** Called after each change, while the plan has the focus. */
  followCursor(): void {
    // Without new replies, this needs no layout.
    const thread = this.context.session.round?.comments.some(hasNewReply) ? this.reader.row.comment?.thread : undefined;
    if (thread?.id === this.visiting) return;
    const left = this.visiting;
    this.visiting = thread && hasNewReply(thread) ? thread.id : undefined;
    this.markRead(left);
  }

  /** Marks the reply at the cursor as read, for when the person leaves the plan. */
  leave(): void {
    this.markRead(this.visiting);
  }

  private markRead(id: string | undefined): void {
    const { session } = this.context;
    const isThere = (session.isPlanning || session.work) && session.round?.comments.some((thread) => thread.id === id);
    if (id !== undefined && isThere) session.dispatch({ type: "replies_read", id });
  }

  private elsewhere(): Position[] {
    const here = this.reader.row.comment?.comment.id;
    const page = this.page();
    return page.withNewReplies.flatMap((id) => (id === here ? [] : (page.replyIn(id) ?? []))).sort(compare);
  }
}
