import { phrase } from "../../text/phrase.js";
import type { Landmark } from "../../text/plan/outline.js";
import type { MarkdownRow, OutlineContent, ScreenView, Target } from "../kit/content.js";
import { HelpScreen } from "../kit/help-screen.js";
import { memo } from "../kit/memo.js";
import type { PlacedComment } from "../kit/page.js";
import type { Reader } from "../kit/reader.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";

/** The plan that an outline is of. */
export interface Outlined {
  readonly reader: Reader<MarkdownRow>;
  entries(): readonly Landmark[];
  /** A line for each marked item. */
  changes(): readonly number[];
  comments(): readonly PlacedComment[];
}

interface Section {
  /** Its title is worked out when it is read, so only for the rows in view. */
  readonly entry: Landmark;
  readonly depth: number;
  changes: number;
  comments: number;
}

/** The sections of the plan. It has no selection of its own: moving in it moves the plan's cursor. */
export class OutlineScreen implements Screen {
  readonly place = "outline";
  /** The line that the cursor was on before the outline's keys moved it. */
  private origin: number | undefined;
  private readonly sectionsOf = memo(countInSections);
  /** The same view while the section stays the same, so that scrolling does not draw the side pane again. */
  private readonly viewOf = memo(
    (sections: readonly Section[], current: number, height: number): ScreenView => ({
      title: "Outline",
      facts: [phrase(`${current + 1}/${sections.length}`)],
      content: windowOn(sections, current, height),
    }),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly plan: Outlined,
  ) {}

  get mostRows(): number {
    return this.plan.entries().length;
  }

  wheel(rows: number): void {
    this.goToSection(this.current + Math.sign(rows));
  }

  point(target: Target, isDrag: boolean): void {
    if (isDrag || !("line" in target)) return;
    this.plan.reader.showFrom(target.line);
    this.context.remove(this);
  }

  leave(): void {
    this.origin = undefined;
  }

  handlers(): Handlers {
    const { context, plan } = this;
    const by = (sections: number) => (): void => {
      this.origin ??= plan.reader.row.start;
      this.goToSection(this.current + sections);
    };
    const page = context.roomOf(this).rows;
    return {
      confirm: () => context.remove(this),
      next: by(1),
      previous: by(-1),
      up: by(-1),
      down: by(1),
      pageUp: by(-page),
      pageDown: by(page),
      top: by(-Infinity),
      bottom: by(Infinity),
      outline: () => context.remove(this),
      help: () => context.push(new HelpScreen(context, this)),
      back: () => {
        if (this.origin !== undefined) plan.reader.goToLine(this.origin);
        context.remove(this);
      },
    };
  }

  hints(): HintWords {
    return { confirm: "go there", outline: false };
  }

  view(): ScreenView {
    const { plan } = this;
    const sections = this.sectionsOf(plan.entries(), plan.changes(), plan.comments());
    return this.viewOf(sections, this.current, this.context.roomOf(this).rows);
  }

  private get current(): number {
    return sectionAt(this.plan.entries(), this.plan.reader.row.start);
  }

  private goToSection(index: number): void {
    const entries = this.plan.entries();
    this.plan.reader.showFrom(entries[Math.max(0, Math.min(index, entries.length - 1))]?.line ?? 0);
  }
}

/** Text before the first heading counts to the first section. */
function sectionAt(entries: readonly Landmark[], line: number): number {
  let low = 0;
  for (let high = entries.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if ((entries[middle]?.line ?? 0) <= line) low = middle;
    else high = middle - 1;
  }
  return low;
}

function countInSections(
  entries: readonly Landmark[],
  changes: readonly number[],
  comments: readonly PlacedComment[],
): Section[] {
  // The first entry is mostly the plan's title, and indenting all the others under it would only shorten them.
  const outermost = entries.slice(1).reduce((least, { depth }) => Math.min(least, depth), Infinity);
  const sections = entries.map((entry) => ({
    entry,
    depth: Math.max(0, entry.depth - outermost),
    changes: 0,
    comments: 0,
  }));
  let heading: Section | undefined;
  const headings = sections.map((section) => {
    if (section.entry.end === undefined) heading = section;
    return heading;
  });
  const count = (line: number, what: "changes" | "comments"): void => {
    const index = sectionAt(entries, line);
    // What follows the last step is not part of it.
    const section = line > (entries[index]?.end ?? line) ? headings[index] : sections[index];
    if (section) section[what]++;
  };
  for (const line of changes) count(line, "changes");
  for (const { start, thread } of comments) if (!thread?.isResolved) count(start, "comments");
  return sections;
}

/** The current section is in the middle, except near the ends. */
function windowOn(sections: readonly Section[], current: number, height: number): OutlineContent {
  const top = Math.max(0, Math.min(current - Math.floor(height / 2), sections.length - height));
  const rows = sections.slice(top, top + height).map(({ entry: { title, line }, ...section }, index) => ({
    title,
    ...section,
    isCurrent: top + index === current,
    target: { line },
  }));
  return { kind: "outline", rows };
}
