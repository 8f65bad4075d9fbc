import { setImmediate } from "node:timers/promises";
import type { FilePassage } from "../../../core/events.js";
import type { Implementation } from "../../../core/state.js";
import { hasNewReply } from "../../../core/threads.js";
import type { LiveWork } from "../../../work/live-work.js";
import type { Handler, ScreenContext } from "../../kit/screen.js";
import { codeThreads } from "./code-threads.js";
import { Comparison } from "./comparison.js";
import { type Entry, isNoise } from "./entries.js";

/** A comparison that is ready to be shown around one file, or around its first new reply. */
export async function prepare(
  work: LiveWork,
  implementation: Implementation,
  { since, path, earlier, typedOn }: { since?: string; path?: string; earlier?: Comparison; typedOn?: FilePassage },
): Promise<Comparison> {
  const threads = codeThreads(implementation);
  const open = threads.filter(({ thread }) => !thread?.isResolved);
  const isNews = ({ thread }: (typeof open)[number]): boolean => thread !== undefined && hasNewReply(thread);
  const comparison = await Comparison.of(work, {
    since,
    seen: implementation.seen,
    passages: [...threads.map(({ file }) => file), ...(typedOn ? [typedOn] : [])],
    listed: (since ? open.filter((each) => isNews(each) || each.state !== "sent") : open).map(({ file }) => file),
  });
  if (earlier) comparison.inherit(earlier);
  const { entries } = comparison;
  const discussed = new Set(open.map(({ file }) => comparison.editsSince(file)?.path ?? file.path));
  const near = comparison.around(
    Math.max(
      0,
      entries.findIndex((entry) => entry.path === path),
    ),
  );
  await comparison.read([
    ...near.filter((entry) => !isNoise(entry) || entry.path === path),
    ...entries.filter((entry) => discussed.has(entry.path) && !near.includes(entry)),
  ]);
  return comparison;
}

/** Each batch makes a new page, which costs a little for every file. So their number is bounded. */
const MOST_BATCHES = 50;
const SMALLEST_BATCH = 32;

/** What the follower needs from the screen that shows its comparison. */
export interface Showing {
  implementation(): Implementation;
  /** The passage of the newest comment, which may not be stored yet. */
  typedOn(): FilePassage | undefined;
  /** The index of the cursor's file. */
  cursor(): number;
  /** Called after each step forward. Gives the indexes of the files that have yet to be read. */
  unread(): readonly number[];
  /** Runs a change that may move the files. */
  keepingPlaces(change: () => void): void;
}

/** Keeps a comparison up to date with the workspace, and reads its files in the background. */
export class Follower {
  /** How many batches have been read. The page is made anew for each. */
  batches = 0;
  /** Where the next comparison starts, if not at the approval. */
  private since: string | undefined;
  private isReading = false;
  private isStopped = false;
  private updates = 0;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly context: ScreenContext,
    private readonly work: LiveWork,
    private readonly screen: Showing,
    public comparison: Comparison,
  ) {
    this.since = comparison.isSinceLook ? comparison.from : undefined;
    this.unsubscribe = work.subscribe(() => context.inBackground(() => this.update()));
  }

  /** Switches between the approval and the last look, if there was one. */
  get switchStart(): Handler | undefined {
    const { lastLook } = this.work.verdict;
    if (!this.comparison.isSinceLook && !lastLook) return undefined;
    return () => {
      this.since = this.since ? undefined : lastLook;
      return this.update();
    };
  }

  stop(): void {
    this.isStopped = true;
    this.unsubscribe();
  }

  async update(): Promise<void> {
    const { screen, since } = this;
    const update = ++this.updates;
    const typedOn = screen.typedOn();
    const pathAtCursor = (): string | undefined => this.comparison.entries[screen.cursor()]?.path;
    const next = await prepare(this.work, screen.implementation(), {
      since,
      earlier: this.comparison,
      path: pathAtCursor(),
      typedOn,
    });
    if (this.isStopped) return;
    // The cursor may have moved to another file in the meantime.
    const path = pathAtCursor();
    await next.read(next.entries.filter((entry) => entry.path === path));
    if (update !== this.updates || this.isStopped) return;
    if (screen.typedOn() !== typedOn) return this.update();
    screen.keepingPlaces(() => {
      this.comparison = next;
    });
    this.readOn();
  }

  /** Reads batch after batch, starting with the files nearest to the cursor. */
  readOn(): void {
    if (this.isStopped) return;
    const { comparison, screen } = this;
    const unread = screen.unread();
    if (this.isReading || unread.length === 0) return;
    const cursor = screen.cursor();
    const size = Math.max(SMALLEST_BATCH, Math.ceil(comparison.entries.length / MOST_BATCHES));
    const nearest = unread.toSorted((a, b) => Math.abs(a - cursor) - Math.abs(b - cursor)).slice(0, size);
    this.isReading = true;
    this.context.inBackground(async () => {
      try {
        await setImmediate();
        await comparison.read(nearest.map((index) => comparison.entries[index] as Entry));
      } finally {
        this.isReading = false;
      }
      this.batches++;
      this.readOn();
    });
  }
}
