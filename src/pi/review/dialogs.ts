import type { ExtensionContext, ExtensionUIContext } from "@mariozechner/pi-coding-agent";
import { type Answer, answerProblem, answerTo, type Question } from "../../core/questions.js";
import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import { approvalFlow } from "../../review/decide/approval-flow.js";
import { exitFlow } from "../../review/decide/exit-flow.js";
import { type Prompter, STAY } from "../../review/decide/flow.js";
import { publishFlow } from "../../review/decide/publish-flow.js";
import { revisionsToCompare } from "../../review/diff/revision-pair.js";
import type { Opening, Outcome, ToolChoice } from "../../review/kit/host.js";
import { type Menu, offeredBy } from "../../review/kit/menu.js";
import { doneFlow } from "../../review/work/done-flow.js";
import { verifyFlow } from "../../review/work/verifying.js";
import { unifiedText } from "../../text/diff/layout.js";
import { diffTexts } from "../../text/diff/lines.js";
import { visible } from "../../text/visible.js";
import { checkAsText } from "../../work/report/text.js";
import type { Notices } from "../host/notices.js";
import type { ScreenRequest } from "./screen-request.js";

const NEEDS_A_PERSON: Partial<Record<Opening["screen"], string>> = {
  approval: "Only a person can approve a plan, in the terminal or over RPC. Nothing was implemented.",
  publish: "Without a UI, name the file: /plan --save <path>.",
  tools: 'Without a UI, list the tools under "allowTools" in the settings.',
};

/** The review where there is no terminal: text, and over RPC Pi's own dialogs. */
export async function showDialogs(
  ctx: ExtensionContext,
  notices: Notices,
  { session, host, opening, signal }: ScreenRequest,
): Promise<Outcome> {
  const prompter = new SelectPrompter(ctx.ui, signal, (text) => notices.tell(text), session);
  const flow = { session, host, prompter };
  const refusal = !ctx.hasUI && NEEDS_A_PERSON[opening.screen];
  if (refusal) throw new Refusal(refusal);

  switch (opening.screen) {
    case "review":
    case "preview":
      await prompter.preview();
      return STAY;
    case "diff": {
      const [from, to] = revisionsToCompare(session, opening);
      const diff = diffTexts(from.text, to.text);
      notices.tell(
        `--- revision ${from.number}\n+++ revision ${to.number}${diff.simplified ? " (simplified)" : ""}\n${unifiedText(diff)}`,
      );
      return STAY;
    }
    case "check":
      if (opening.ask === "done") return doneFlow(flow, opening.work.verdict);
      if (opening.ask && !ctx.hasUI) throw new Refusal("Only a person can start the verification, so nothing was run.");
      if (opening.ask) return verifyFlow(flow, opening.work, signal);
      if (session.handedOff) notices.tell(checkAsText(session.handedOff, opening.work.verdict));
      return STAY;
    case "approval":
      return approvalFlow(flow, opening);
    case "publish":
      return publishFlow(flow, opening);
    case "exit":
      return ctx.hasUI ? exitFlow(flow) : { kind: "exit" };
    case "questions":
      return prompter.askQuestions(opening.questions, opening.lead);
    case "tools":
      return prompter.pickTools(opening.tools.filter(({ isFixed }) => !isFixed));
  }
}

class SelectPrompter implements Prompter {
  constructor(
    private readonly ui: ExtensionUIContext,
    private readonly signal: AbortSignal,
    private readonly tell: (text: string) => void,
    private readonly session: PlanSession,
  ) {}

  async choose<Option extends string>(menu: Menu<Option>): Promise<Option | undefined> {
    const offered = offeredBy(menu);
    const index = await this.select(
      `${menu.title}\n${menu.text}`,
      offered.map(([, label]) => label),
    );
    return offered[index]?.[0];
  }

  askPath(suggestion: string): Promise<string | undefined> {
    return this.ui.input("Path for the plan", suggestion, { signal: this.signal });
  }

  async askNote(text: string, keep: (text: string) => void): Promise<void> {
    keep((await this.ui.editor("A note for the model, to go with the approval", text)) ?? text);
  }

  showList(title: string, sections: Parameters<Prompter["showList"]>[1]): void {
    this.tell([title, ...sections.flatMap(([name, lines]) => [name, ...lines.map((line) => `  ${line}`)])].join("\n"));
  }

  async preview(): Promise<void> {
    this.tell(this.session.requirePlan().revision.text);
  }

  async askQuestions(questions: readonly Question[], lead?: string): Promise<Outcome> {
    const answers: Answer[] = [];
    for (const question of questions) {
      const title = `${lead && answers.length === 0 ? `${lead}\n\n` : ""}${question.header}: ${question.question}`;
      const labels = question.options.map(({ label, description }, index) => `${index + 1}. ${label}: ${description}`);
      labels.push("Other");
      let choices: number[] | undefined;
      do choices = question.multiple ? await this.tick(title, labels, "Done") : [await this.select(title, labels)];
      while (choices?.length === 0);
      const other = choices?.includes(labels.length - 1) ? await this.ownWords(title) : "";
      const answer = choices && other !== undefined && answerTo(question, { choices, other, note: "" });
      if (!answer) return STAY;
      answers.push(answer);
    }
    return { kind: "answered", answers };
  }

  async pickTools(tools: readonly ToolChoice[]): Promise<Outcome> {
    const names = tools.map(({ name }) => name);
    const before = tools.flatMap(({ isChosen }, index) => (isChosen ? index : []));
    const chosen = await this.tick("Tools that run without a question while planning", names, "Save", before);
    return chosen ? { kind: "tools", names: names.filter((_, index) => chosen.includes(index)) } : STAY;
  }

  /** A menu of tick boxes, shown again after each choice. Gives the ticked indexes, or nothing when cancelled. */
  private async tick(
    title: string,
    labels: readonly string[],
    done: string,
    ticked: readonly number[] = [],
  ): Promise<number[] | undefined> {
    const chosen = new Set(ticked);
    for (;;) {
      const boxes = labels.map((label, index) => `${chosen.has(index) ? "[x]" : "[ ]"} ${label}`);
      const index = await this.select(title, [done, ...boxes]);
      if (index <= 0) return index === 0 ? [...chosen] : undefined;
      if (!chosen.delete(index - 1)) chosen.add(index - 1);
    }
  }

  /** An answer that is too long comes back to be shortened. */
  private async ownWords(title: string): Promise<string | undefined> {
    let text = await this.ui.input(visible(title), "Your answer", { signal: this.signal });
    while (text && answerProblem(text)) text = await this.ui.editor(answerProblem(text) ?? "", text);
    return text?.trim() || undefined;
  }

  /** The index of the chosen label, or -1. */
  private async select(title: string, labels: readonly string[]): Promise<number> {
    const safe = labels.map(visible);
    const answer = await this.ui.select(visible(title), safe, { signal: this.signal });
    return answer === undefined || this.signal.aborted ? -1 : safe.indexOf(answer);
  }
}
