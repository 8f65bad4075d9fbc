import { phrase } from "../../text/phrase.js";
import type { OutlineContent, OutlineRow, ScreenView, Target } from "./content.js";
import { HelpScreen } from "./help-screen.js";
import { memo } from "./memo.js";
import type { Reader } from "./reader.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "./screen.js";

/** The page that an outline is of. */
export interface Outlined {
  readonly title: string;
  readonly reader: Pick<Reader<unknown>, "row" | "showFrom" | "goToLine">;
  /** Their lines ascend. It must be the same list for as long as nothing changes. */
  sections(): readonly Section[];
}

export interface Section extends Omit<OutlineRow, "isCurrent" | "target"> {
  readonly line: number;
  /** It only names the sections under it, so the cursor passes over it. */
  readonly isLabel?: boolean;
}

/** The sections of a page. It has no selection of its own: moving in it moves the page's cursor. */
export class OutlineScreen implements Screen {
  readonly place = "outline";
  /** The line that the cursor was on before the outline's keys moved it. */
  private origin: number | undefined;
  /** The same view while the section stays the same, so that scrolling does not draw the side pane again. */
  private readonly viewOf = memo(
    (sections: readonly Section[], current: number, height: number): ScreenView => ({
      title: this.page.title,
      facts: [phrase(`${countOf(sections.slice(0, current + 1))}/${countOf(sections)}`)],
      content: windowOn(sections, current, height),
    }),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly page: Outlined,
  ) {}

  get mostRows(): number {
    return this.page.sections().length;
  }

  wheel(rows: number): void {
    this.goToSection(this.current + Math.sign(rows));
  }

  point(target: Target, isDrag: boolean): void {
    if (isDrag || !("line" in target)) return;
    this.page.reader.showFrom(target.line);
    this.context.remove(this);
  }

  leave(): void {
    this.origin = undefined;
  }

  handlers(): Handlers {
    const { context, page } = this;
    const by = (sections: number) => (): void => {
      this.origin ??= page.reader.row.start;
      this.goToSection(this.current + sections);
    };
    const height = context.roomOf(this).rows;
    return {
      confirm: () => context.remove(this),
      next: by(1),
      previous: by(-1),
      up: by(-1),
      down: by(1),
      pageUp: by(-height),
      pageDown: by(height),
      top: by(-Infinity),
      bottom: by(Infinity),
      outline: () => context.remove(this),
      help: () => context.push(new HelpScreen(context, this)),
      back: () => {
        if (this.origin !== undefined) page.reader.goToLine(this.origin);
        context.remove(this);
      },
    };
  }

  hints(): HintWords {
    return { confirm: "go there", outline: false };
  }

  view(): ScreenView {
    return this.viewOf(this.page.sections(), this.current, this.context.roomOf(this).rows);
  }

  private get current(): number {
    return sectionAt(this.page.sections(), this.page.reader.row.start);
  }

  private goToSection(index: number): void {
    const sections = this.page.sections();
    const isPassedUpwards = index < this.current && sections[index]?.isLabel;
    const nearest = Math.max(0, Math.min(isPassedUpwards ? index - 1 : index, sections.length - 1));
    this.page.reader.showFrom(sections[nearest]?.line ?? 0);
  }
}

/** Text before the first heading counts to the first section. */
export function sectionAt(entries: readonly { readonly line: number }[], line: number): number {
  let low = 0;
  for (let high = entries.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if ((entries[middle]?.line ?? 0) <= line) low = middle;
    else high = middle - 1;
  }
  return low;
}

function countOf(sections: readonly Section[]): number {
  return sections.filter(({ isLabel }) => !isLabel).length;
}

/** The current section is in the middle, except near the ends. */
function windowOn(sections: readonly Section[], current: number, height: number): OutlineContent {
  const top = Math.max(0, Math.min(current - Math.floor(height / 2), sections.length - height));
  const rows = sections.slice(top, top + height).map(({ line, isLabel, ...section }, index) => ({
    ...section,
    isCurrent: top + index === current,
    target: { line },
  }));
  return { kind: "outline", rows };
}
