import { lazyBlocks } from "../../text/blocks.js";
import { phrase, plainOf, span, wrapPhrase } from "../../text/phrase.js";
import { endOf } from "../../text/viewport.js";
import { visible } from "../../text/visible.js";
import type { LiveWork } from "../../work/live-work.js";
import { endingOf, oneLine, sourcesOf } from "../../work/report/words.js";
import type { CheckedCommand } from "../../work/verdict/verdict.js";
import type { MarkdownRow, ScreenView } from "../kit/content.js";
import { memo } from "../kit/memo.js";
import type { Page } from "../kit/page.js";
import { ReadingScreen } from "../kit/reading-screen.js";
import type { Handlers, HintWords, ScreenContext } from "../kit/screen.js";
import { linesWith } from "../kit/search.js";
import { isFailure, sendFailures, tickResult, worstOf } from "./verifying.js";

/** What a verification command printed, or is printing. It opens at the end, where the result usually is. */
export class OutputScreen extends ReadingScreen<MarkdownRow> {
  readonly place = "main";
  readonly help = { resolve: "say that an unclear result is what the plan expects", select: false } as const;
  /** Set while commands run. */
  private running: { readonly stop: AbortController; readonly commands: readonly string[] } | undefined;
  private output = "";
  private readonly pageOf = memo(createOutputPage);
  private readonly matches = memo(linesWith);

  constructor(
    context: ScreenContext,
    private readonly work: LiveWork,
    private command: string,
  ) {
    super(context);
    this.show(command, this.result?.run?.output ?? "");
  }

  /** Runs the commands, and stays on the first that failed. If none did, it closes. */
  async run(commands: readonly string[]): Promise<void> {
    const { context, work } = this;
    const stop = new AbortController();
    this.running = { stop, commands };
    this.show(this.command, "");
    const onOutput = (command: string, output: string): void => {
      this.show(command, output);
      context.redraw();
    };
    try {
      await work.verify(commands, { signal: stop.signal, onOutput });
    } finally {
      this.running = undefined;
    }
    if (stop.signal.aborted) return;
    // An Esc that was meant to stop the command must not close anything else.
    context.pauseKeys();
    const ran = work.verdict.commands.filter(({ command }) => commands.includes(command));
    this.goOnTo(worstOf(ran));
  }

  get parting(): string | undefined {
    return this.running && `Stopped ${oneLine(this.command)}.`;
  }

  leave(): void {
    this.running?.stop.abort();
  }

  protected get page(): Page<MarkdownRow> {
    return this.pageOf(this.output, this.context.roomOf(this).columns - this.context.layout.gutters.plan);
  }

  protected linesWith(query: string): readonly number[] {
    return this.matches(this.output, query);
  }

  protected commands(): Handlers {
    const { context, work, result } = this;
    const tick = result?.status === "unclear" && tickResult(context, result);
    return {
      resolve:
        tick &&
        (() => {
          tick();
          this.goOnTo(worstOf(work.verdict.commands));
        }),
      sendFailure: result && isFailure(result) && sendFailures(context, work.verdict, result.command),
      select: false,
    };
  }

  protected words(): HintWords {
    return { resolve: "as expected", back: this.running ? "stop" : "back" };
  }

  protected shows(): ScreenView {
    const { running, result, command } = this;
    const place =
      running &&
      running.commands.length > 1 &&
      ` ${running.commands.indexOf(command) + 1} of ${running.commands.length}`;
    const facts = result
      ? [
          phrase(span(result.status === "passed" ? "good" : "warning", result.status.replace("_", " "))),
          ...[endingOf(result), ...sourcesOf(result)].map((fact) => phrase(fact)),
        ]
      : [phrase(span("accent", "running"), place)];
    return {
      title: visible(`$ ${oneLine(command)}`),
      facts,
      status: result?.expects && visible(`The plan expects: ${oneLine(result.expects)}`),
      content: { kind: "plan", query: visible(this.search.query), ...this.reader.passages() },
    };
  }

  private get result(): CheckedCommand | undefined {
    return this.running ? undefined : this.work.verdict.commands.find(({ command }) => command === this.command);
  }

  private goOnTo(next: CheckedCommand | undefined): void {
    if (next) this.show(next.command, next.run?.output ?? "");
    else this.context.remove(this);
  }

  /** The cursor follows the end of the output, unless the person has moved it away. */
  private show(command: string, output: string): void {
    const isAtEnd = this.output === "" || command !== this.command || this.reader.cursor.block === this.page.count - 1;
    this.command = command;
    this.output = output.trimEnd();
    if (isAtEnd) this.reader.startAt(0, () => endOf(this.page));
  }
}

function createOutputPage(output: string, width: number): Page<MarkdownRow> {
  const lines = output.split("\n");
  const layOut = (line: number): ReturnType<Page<MarkdownRow>["rows"]> =>
    wrapPhrase(output ? phrase(lines[line]) : [span("quiet", "No output")], width, true).map((words) => {
      const text = plainOf(words);
      return { start: line, end: line, text, blank: false, shown: { kind: "plan", text, words } };
    });
  return {
    ...lazyBlocks(lines.length, layOut),
    positionOf: (line) => ({ block: Math.min(line, lines.length - 1), row: 0 }),
  };
}
