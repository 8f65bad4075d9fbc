import { type Answer, answerProblem, answerTo, type Question } from "../../core/questions.js";
import { Refusal } from "../../core/refusal.js";
import { visible } from "../../text/visible.js";
import type { Command } from "../commands.js";
import type { DialogContent } from "../parts/dialog.js";
import type { Handlers, ScreenContext } from "../screen.js";
import type { Heading } from "../view.js";
import { FormScreen } from "./form.js";
import { ListScreen } from "./list.js";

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
    super(context);
    this.replies = questions.map((question) => ({ question, other: "", note: "" }));
  }

  hints(): Partial<Record<Command, string>> {
    return { confirm: this.reply ? "choose" : "send", back: "skip the questions" };
  }

  unsaved(): string {
    return this.replies.flatMap(({ other, note }) => [other, note].filter(Boolean)).join("\n");
  }

  protected heading(): Heading {
    const { reply, replies, tab } = this;
    if (replies.length === 1) return { title: visible(reply?.question.header ?? "") };
    return { title: "Questions", facts: [reply ? `${tab + 1} of ${replies.length}` : "summary"] };
  }

  protected content(): DialogContent {
    const { palette } = this.context;
    const { reply } = this;
    const tabs = this.replies.length > 1 ? [this.tabBar(), ""] : [];
    if (!reply)
      return {
        text: [...tabs, ...this.replies.map((each) => this.summaryOf(each))].join("\n"),
        choices: ["Send the answers"],
      };

    const other = { label: "Other", description: reply.other || "Answer in your own words" };
    const note = reply.note ? [palette.muted(`Note: ${visible(reply.note)}`)] : [];
    return {
      text: [...tabs, palette.bold(visible(reply.question.question)), ...note, ""].join("\n"),
      choices: [...reply.question.options, other].map(
        ({ label, description }, index) =>
          `${visible(label)}${index === reply.choice ? palette.success(" ✓") : ""}\n${palette.muted(visible(description))}`,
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
        heading: { title: visible(reply.question.header) },
        about: this.context.palette.bold(visible(reply.question.question)),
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

  private tabBar(): string {
    const { palette } = this.context;
    const names = [
      ...this.replies.map((reply) => visible(reply.question.header) + (answerOf(reply) ? " ✓" : "")),
      "Summary",
    ];
    return names
      .map((name, tab) => (tab === this.tab ? palette.accent(palette.bold(`[${name}]`)) : palette.muted(` ${name} `)))
      .join(" ");
  }

  private summaryOf(reply: Reply): string {
    const { palette } = this.context;
    const answer = answerOf(reply)?.answer;
    const note = reply.note && palette.muted(`\n  Note: ${visible(reply.note)}`);
    return `${visible(reply.question.question)}\n  ${answer ? palette.accent(visible(answer)) : palette.warning("No answer yet")}${note}\n`;
  }
}

function answerOf({ question, choice, other, note }: Reply): Answer | undefined {
  if (choice === undefined) return undefined;
  if (choice < question.options.length) return answerTo(question, choice, note);
  return other ? answerTo(question, other, note) : undefined;
}
