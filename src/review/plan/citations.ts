import { Refusal } from "../../core/refusal.js";
import type { Revision } from "../../core/state.js";
import { stripStyles } from "../../text/cells.js";
import { languagesOf, loadLanguages } from "../../text/markdown/libraries.js";
import { parsePlan } from "../../text/markdown/parse.js";
import { type Citation, type PlanCheck, spelling } from "../../text/references/citations.js";
import { wordAtCell } from "../../text/references/mentions.js";
import { referencesBetween } from "../../text/references/references.js";
import { type Cited, openOneOf } from "../cited/open-citation.js";
import type { MarkdownRow } from "../kit/content.js";
import { memo } from "../kit/memo.js";
import type { Reader } from "../kit/reader.js";
import type { Handler, ScreenContext } from "../kit/screen.js";
import type { Themed } from "../kit/themed.js";

interface Viewer {
  readonly reader: Reader<MarkdownRow>;
  revision(): Revision;
  takesComments(): boolean;
}

/** What the viewer learns after its first frame: how the cited files stand, and how to draw code and diagrams. */
export class Citations {
  /** The previous revision's check, used until the new one is done, so that the marks do not blink at each edit. */
  private earlier: PlanCheck | undefined;
  private prepared: Revision | undefined;
  private librariesLoaded = 0;
  private readonly themedWith = memo((themed: Themed, check: PlanCheck | undefined, _loaded: number) =>
    themed.withCheck(check),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly viewer: Viewer,
  ) {}

  /** A new object whenever the plan must be laid out again. */
  get themed(): Themed {
    return this.themedWith(this.context.themed, this.check, this.librariesLoaded);
  }

  get check(): PlanCheck | undefined {
    return this.context.checks.of(this.viewer.revision()) ?? this.earlier;
  }

  /** Call it for each revision that comes on screen. Removed code is drawn too, so the baseline's languages count. */
  prepare(baseline: Revision | undefined): void {
    const { checks } = this.context;
    const revision = this.viewer.revision();
    this.earlier = (this.prepared && checks.of(this.prepared)) ?? this.earlier;
    this.prepared = revision;
    checks.start(revision);
    const loading = loadLanguages(
      [revision, baseline].flatMap((each) => (each ? [...languagesOf(parsePlan(each.text))] : [])),
    );
    if (!loading) return;
    this.context.inBackground(async () => {
      await loading;
      this.librariesLoaded++;
    });
  }

  /** Opens what the item at the cursor cites, if it cites anything. */
  get open(): Handler | undefined {
    const citations = this.atCursor();
    return citations.length > 0 ? () => this.openOneOf(citations) : undefined;
  }

  get hint(): string | false {
    return this.atCursor().some(({ finding }) => "paths" in finding) && "open";
  }

  /** Opens the path that is drawn at a cell of the cursor's row. A part of a wrapped path is enough. */
  openAt(column: number): Handler | undefined {
    const word = wordAtCell(stripStyles(this.viewer.reader.row.text), column);
    const all = word ? this.atCursor() : [];
    const whole = all.filter(({ path }) => word.replace(/^\.\//, "") === path);
    const clicked = whole.length > 0 ? whole : all.filter(({ path }) => /[./]/.test(word) && path.includes(word));
    return clicked.length > 0 ? () => this.openOneOf(clicked) : undefined;
  }

  private atCursor(): Citation[] {
    const { check } = this;
    const { start, end, removed, comment } = this.viewer.reader.row;
    if (!check || removed) return [];
    const file = comment?.comment.file;
    if (file)
      return [
        {
          path: file.path,
          name: file.path,
          lines: [file],
          certainty: "sure",
          line: start,
          lastLine: end,
          isCreated: false,
          finding: { kind: "found", paths: [file.path] },
        },
      ];
    return comment ? [] : check.among(referencesBetween(this.viewer.revision().text, start, end));
  }

  private openOneOf(citations: readonly Citation[]): Promise<void> {
    const { reader, revision, takesComments } = this.viewer;
    const choices = new Map<string, Cited>();
    let selected: number | undefined;
    for (const { finding, lines, line, lastLine, path: written } of citations) {
      if (!("paths" in finding)) continue;
      if (stripStyles(reader.row.text).includes(written)) selected ??= choices.size;
      const by = { revision: revision(), start: line, end: lastLine };
      for (const path of finding.paths)
        choices.set(spelling({ path, lines }), { path, lines, by, takesComments: takesComments() });
    }
    if (choices.size > 0) return openOneOf(this.context, [...choices.values()], selected ?? 0);
    const whyNot = ({ path, finding }: Citation): string =>
      finding.kind === "new" ? `${path} does not exist yet: the plan creates it.` : `${path} is not in the workspace.`;
    throw new Refusal(citations.map(whyNot).join(" "));
  }
}
