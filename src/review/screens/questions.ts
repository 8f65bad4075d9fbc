import { type Answer, answerProblem, answerTo, type Question } from "../../core/questions.js";
import { Refusal } from "../../core/refusal.js";
import { joined, phrase, span } from "../../text/phrase.js";
import { visible } from "../../text/visible.js";
import type { DialogContent } from "../parts/dialog.js";
import { GAP, type Paragraph, paragraph, title } from "../parts/paragraphs.js";
import type { Handlers, HintWords, ScreenContext } from "../screen.js";
import { FormScreen } from "./form.js";
import { type Heading, ListScreen } from "./list.js";

interface Reply {
  readonly question: Question;
  /** The index of an option; one past the last is Other. */
  choice?: number;
  other: string;
  note: string;
}

/** The model's questions: a tab for each, and with several a summary to send them from. */
export class QuestionsScreen extends ListScreen {
  private readonly replies: readonly Reply[];
  private tab = 0;
  private wasWarned = false;

  constructor(context: ScreenContext, questions: readonly Question[]) {
    super(context, "dialog");
    this.replies = questions.map((question) => ({ question, other: "", note: "" }));
  }

  hints(): HintWords {
    return { confirm: this.reply ? "choose" : "send", back: "skip the questions" };
  }

  unsaved(): string {
    return this.replies.flatMap(({ other, note }) => [other, note].filter(Boolean)).join("\n");
  }

  protected heading(): Heading {
    const { reply, replies, tab } = this;
    if (replies.length === 1) return { title: visible(reply?.question.header ?? "") };
    return { title: "Questions", facts: [phrase(reply ? `${tab + 1} of ${replies.length}` : "summary")] };
  }

  protected content(): DialogContent {
    const { reply } = this;
    const tabs = this.replies.length > 1 ? [this.tabBar(), GAP] : [];
    if (!reply) return { text: [...tabs, ...this.replies.flatMap(summaryOf)], choices: [phrase("Send the answers")] };

    const other = { label: "Other", description: reply.other || "Answer in your own words" };
    const note = reply.note ? [paragraph(span("quiet", `Note: ${reply.note}`))] : [];
    return {
      text: [...tabs, title(reply.question.question), ...note, GAP],
      choices: [...reply.question.options, other].map(({ label, description }, index) =>
        phrase(label, index === reply.choice && span("good", " ✓"), "\n", span("quiet", description)),
      ),
    };
  }

  protected actions(): Handlers {
    const { reply } = this;
    const hasTabs = this.replies.length > 1;
    return {
      confirm: () => (reply ? this.choose(reply) : this.send()),
      nextTab: hasTabs && (() => this.openTab(this.tab + 1)),
      previousTab: hasTabs && (() => this.openTab(this.tab - 1)),
      notes: reply && (() => this.write(reply, "note", () => {})),
      // Left and right belong to the tabs here, so up and down alone move the selection.
      next: false,
      previous: false,
      back: () => this.skip(),
    };
  }

  private get reply(): Reply | undefined {
    return this.replies[this.tab];
  }

  private openTab(tab: number): void {
    const count = this.replies.length + 1;
    this.tab = (tab + count) % count;
    this.dialog.select(this.reply?.choice ?? 0);
  }

  private choose(reply: Reply): void {
    const { index } = this.dialog;
    const accept = (): void => {
      reply.choice = index;
      if (this.replies.length === 1) this.send();
      else this.openTab(this.tab + 1);
    };
    if (index < reply.question.options.length) accept();
    else this.write(reply, "other", accept);
  }

  private write(reply: Reply, part: "other" | "note", then: () => void): void {
    const keep = (text: string): void => {
      reply[part] = text.trim();
    };
    this.context.push(
      new FormScreen(this.context, {
        place: "dialog",
        heading: () => ({ title: visible(reply.question.header) }),
        about: () => [title(reply.question.question)],
        label: part === "other" ? "Your answer" : "Your note",
        verb: "save",
        text: reply[part],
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
    const answers = this.replies.map((reply, tab) => {
      const answer = answerOf(reply);
      const problem = answer
        ? (answerProblem(answer.answer) ?? answerProblem(reply.note))
        : "This question still needs an answer.";
      if (answer && !problem) return answer;
      this.openTab(tab);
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
    const names = [...this.replies.map((reply) => reply.question.header + (answerOf(reply) ? " ✓" : "")), "Summary"];
    const tabs = names.map((name, tab) =>
      tab === this.tab ? span("accent", `[${name}]`) : span("quiet", ` ${name} `),
    );
    return paragraph(joined(tabs, " "));
  }
}

function summaryOf(reply: Reply): Paragraph[] {
  const answer = answerOf(reply)?.answer;
  return [
    paragraph(reply.question.question),
    paragraph("  ", answer ? span("own", answer) : span("warning", "No answer yet")),
    ...(reply.note ? [paragraph(span("quiet", `  Note: ${reply.note}`))] : []),
    GAP,
  ];
}

function answerOf({ question, choice, other, note }: Reply): Answer | undefined {
  if (choice === undefined) return undefined;
  if (choice < question.options.length) return answerTo(question, choice, note);
  return other ? answerTo(question, other, note) : undefined;
}
