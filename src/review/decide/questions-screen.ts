import { answerProblem, answerTo, NO_REPLY, type Question, type QuestionReply, typedIn } from "../../core/questions.js";
import { Refusal } from "../../core/refusal.js";
import { joined, phrase, span } from "../../text/phrase.js";
import { visible } from "../../text/visible.js";
import type { Command } from "../kit/commands.js";
import type { DialogContent } from "../kit/dialog.js";
import { FormScreen } from "../kit/form-screen.js";
import type { Questionnaire } from "../kit/host.js";
import { type Heading, ListScreen } from "../kit/list-screen.js";
import { GAP, type Paragraph, paragraph, quote, title } from "../kit/paragraphs.js";
import type { Handlers, HintWords, ScreenContext } from "../kit/screen.js";

interface Tab {
  readonly question: Question;
  reply: QuestionReply;
}

/** The model's questions: a tab for each, and with several a summary to send them from. */
export class QuestionsScreen extends ListScreen {
  private readonly tabs: readonly Tab[];
  private index = 0;
  private wasWarned = false;

  constructor(
    context: ScreenContext,
    private readonly questionnaire: Questionnaire,
  ) {
    super(context, "dialog");
    const { questions, replies = [] } = questionnaire;
    this.tabs = questions.map((question, index) => ({ question, reply: replies[index] ?? NO_REPLY }));
    const unanswered = this.tabs.findIndex(({ question, reply }) => !answerTo(question, reply));
    if (this.tabs.length > 1) this.index = unanswered < 0 ? this.tabs.length : unanswered;
  }

  hints(): HintWords {
    const confirm = !this.tab ? "send" : this.tab.question.multiple ? "done" : "choose";
    return { confirm, toggle: "tick", back: "skip the questions" };
  }

  unsaved(): string {
    return typedIn(this.tabs.map(({ reply }) => reply));
  }

  protected heading(): Heading {
    const { tab, tabs, index } = this;
    if (tabs.length === 1) return { title: visible(tab?.question.header ?? "") };
    return { title: "Questions", facts: [phrase(tab ? `${index + 1} of ${tabs.length}` : "summary")] };
  }

  protected content(): DialogContent {
    const bar = this.tabs.length > 1 ? [this.tabBar(), GAP] : [];
    if (!this.tab) return { text: [...bar, ...this.tabs.flatMap(summaryOf)], choices: [phrase("Send the answers")] };

    const { question, reply } = this.tab;
    const { lead } = this.questionnaire;
    const other = { label: "Other", description: reply.other || "Answer in your own words" };
    const note = reply.note ? [paragraph(span("quiet", `Note: ${reply.note}`))] : [];
    return {
      // The question comes first, so that a long lead cannot push it out of sight.
      text: [...bar, title(question.question), ...note, ...(lead ? [quote(lead)] : []), GAP],
      choices: [...question.options, other].map(({ label, description }, index) => {
        const isChosen = reply.choices.includes(index);
        const name = question.multiple
          ? `${isChosen ? "[x]" : "[ ]"} ${label}`
          : [label, isChosen && span("good", " ✓")];
        return phrase(name, question.multiple ? "\n    " : "\n", span("quiet", description));
      }),
    };
  }

  protected override clickCommand(): Command {
    return this.tab?.question.multiple ? "toggle" : "confirm";
  }

  protected actions(): Handlers {
    const { tab, tabs } = this;
    const putAside = (): void => this.context.finish({ kind: "aside", replies: tabs.map(({ reply }) => reply) });
    return {
      toggle: tab?.question.multiple && (() => this.toggle(tab)),
      confirm: () => (tab ? this.choose(tab) : this.send()),
      nextTab: tabs.length > 1 && (() => this.openTab(this.index + 1)),
      previousTab: tabs.length > 1 && (() => this.openTab(this.index - 1)),
      later: this.questionnaire.canPutAside && putAside,
      notes: tab && (() => this.write(tab, "note", () => {})),
      // Left and right belong to the tabs here, so up and down alone move the selection.
      next: false,
      previous: false,
      back: () => this.skip(),
    };
  }

  /** Missing on the summary. */
  private get tab(): Tab | undefined {
    return this.tabs[this.index];
  }

  private openTab(index: number): void {
    const count = this.tabs.length + 1;
    this.index = (index + count) % count;
    this.dialog.select(this.tab?.reply.choices[0] ?? 0);
    this.dialog.rewind();
  }

  /** With `multiple`, it takes what is ticked, or else the selected choice. */
  private choose(tab: Tab): void {
    const goOn = (): void => (this.tabs.length === 1 ? this.send() : this.openTab(this.index + 1));
    if (tab.question.multiple && answerTo(tab.question, tab.reply)) goOn();
    else this.addChoice(tab, [], goOn);
  }

  private toggle(tab: Tab): void {
    const others = tab.reply.choices.filter((choice) => choice !== this.dialog.index);
    if (others.length < tab.reply.choices.length) tab.reply = { ...tab.reply, choices: others };
    else this.addChoice(tab, others, () => {});
  }

  /** Adds the selected choice to the answer. For Other, it first opens a field for the person's own words. */
  private addChoice(tab: Tab, kept: readonly number[], then: () => void): void {
    const { index } = this.dialog;
    const add = (): void => {
      tab.reply = { ...tab.reply, choices: [...kept, index] };
      then();
    };
    if (index < tab.question.options.length) add();
    else this.write(tab, "other", add);
  }

  private write(tab: Tab, part: "other" | "note", then: () => void): void {
    const keep = (text: string): void => {
      tab.reply = { ...tab.reply, [part]: text.trim() };
    };
    this.context.push(
      new FormScreen(this.context, {
        place: "dialog",
        heading: () => ({ title: visible(tab.question.header) }),
        about: () => [title(tab.question.question)],
        label: part === "other" ? "Your answer" : "Your note",
        verb: "save",
        text: tab.reply[part],
        keep,
        submit(text) {
          const problem =
            part === "other" && text.trim() === "" ? "Write an answer first." : answerProblem(text.trim());
          if (problem) throw new Refusal(problem);
          keep(text);
          then();
        },
      }),
    );
  }

  private send(): void {
    const answers = this.tabs.map(({ question, reply }, index) => {
      const answer = answerTo(question, reply);
      const problem = answer
        ? (answerProblem(answer.wasCustom ? reply.other : "") ?? answerProblem(reply.note))
        : "This question still needs an answer.";
      if (answer && !problem) return answer;
      this.openTab(index);
      throw new Refusal(problem);
    });
    this.context.finish({ kind: "answered", answers });
  }

  private skip(): void {
    if (this.wasWarned || !this.unsaved()) {
      this.context.remove(this);
      return;
    }
    this.wasWarned = true;
    this.context.say(
      "warning",
      `What you typed would not be sent. ${this.context.keyOf("back")} again to skip anyway.`,
    );
  }

  private tabBar(): Paragraph {
    const headers = this.tabs.map(({ question, reply }) => question.header + (answerTo(question, reply) ? " ✓" : ""));
    const tabs = [...headers, "Summary"].map((name, index) =>
      index === this.index ? span("accent", `[${name}]`) : span("quiet", ` ${name} `),
    );
    return paragraph(joined(tabs, " "));
  }
}

function summaryOf({ question, reply }: Tab): Paragraph[] {
  const answer = answerTo(question, reply)?.answer;
  return [
    paragraph(question.question),
    paragraph("  ", answer ? span("own", answer) : span("warning", "No answer yet")),
    ...(reply.note ? [paragraph(span("quiet", `  Note: ${reply.note}`))] : []),
    GAP,
  ];
}
