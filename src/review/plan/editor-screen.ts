import { PLAN_FIELD } from "../../core/drafts.js";
import { type Revision, revisionOf } from "../../core/state.js";
import { unifiedText } from "../../text/diff/layout.js";
import { diffTexts } from "../../text/diff/lines.js";
import { phrase } from "../../text/phrase.js";
import type { ScreenView, Target } from "../kit/content.js";
import { Field } from "../kit/field.js";
import { choose } from "../kit/menu-screen.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";

/** Edits the plan's source. Saving makes a new, unapproved revision. */
export class EditorScreen implements Screen {
  readonly place = "main";
  readonly isTyping = true;
  private readonly field: Field;
  private readonly openedOn: Revision;

  constructor(
    private readonly context: ScreenContext,
    line: number,
  ) {
    const { round, revision } = context.session.requirePlan();
    const draft = round.drafts[PLAN_FIELD];
    this.openedOn = (draft && revisionOf(round, draft.revision)) ?? revision;
    this.field = new Field(
      context,
      { text: draft?.text ?? revision.text, line, hasLineNumbers: true },
      { width: () => context.roomOf(this).columns, height: () => context.roomOf(this).rows },
      () => this.keepDraft(),
    );
    if (draft)
      context.say(
        "warning",
        `This is your unsaved edit of revision ${this.base.number}. ${context.keyOf("revert")} drops it.`,
      );
  }

  insert(text: string, how: "type" | "paste"): void {
    this.field.insert(text, how);
  }

  wheel(rows: number): void {
    this.field.moveRows(rows);
  }

  point(target: Target): void {
    if ("cell" in target) this.field.placeCaret(target.cell);
  }

  keepDraft(): void {
    const { text } = this.field;
    const draft = this.isUnchanged ? undefined : { text, revision: this.base.number };
    this.context.session.dispatch({ type: "drafted", field: PLAN_FIELD, draft });
  }

  unsaved(): string {
    const isStranded = this.context.session.isHandedOff && !this.isUnchanged;
    return isStranded ? unifiedText(diffTexts(this.base.text, this.field.text)) : "";
  }

  async editExternallyAndSave(): Promise<void> {
    if (await this.field.editExternally()) await this.save();
  }

  handlers(): Handlers {
    return {
      submit: () => this.save(),
      ...this.field.handlers(),
      revert: () => {
        const { text, number } = this.context.session.requirePlan().revision;
        this.field.apply({ type: "replace", text, origin: number });
      },
      back: () => {
        this.context.remove(this);
        if (this.isUnchanged) return;
        this.context.say("warning", `Your edit is kept but not saved: ${this.context.keyOf("edit")} goes on with it.`);
      },
    };
  }

  hints(): HintWords {
    const entersLine = this.context.keymap.keys.newline.includes("enter");
    return { newline: !entersLine && "new line", back: "keep for later" };
  }

  view(): ScreenView {
    const { field } = this;
    return {
      title: "Edit the plan",
      facts: [phrase(`revision ${this.base.number}`), phrase(`line ${field.caret.line + 1}/${field.lineCount}`)],
      content: { kind: "editor", field: field.view() },
    };
  }

  /** The revision that the text started from, or was reverted to. */
  private get base(): Revision {
    const { origin } = this.field;
    return (origin !== undefined && revisionOf(this.context.session.round, origin)) || this.openedOn;
  }

  private get isUnchanged(): boolean {
    return [this.base.text, this.context.session.latest?.text].includes(this.field.text);
  }

  private async save(): Promise<void> {
    const { context, field } = this;
    const { revision: latest } = context.session.requirePlan();
    if (this.isUnchanged) {
      context.remove(this);
      context.say("success", "Nothing changed.");
      return;
    }
    context.session.checkPlan(field.text);
    if (latest.digest !== this.base.digest) {
      const choice = await choose(context, {
        title: "Save over a newer revision?",
        text: `You edited revision ${this.base.number}, and revision ${latest.number} has arrived since. Your text would take its place, and it would stay in the history.`,
        options: { keep: "Keep editing", save: `Save as revision ${latest.number + 1}` },
      });
      if (choice !== "save") return;
      if (context.session.latest !== latest) return this.save();
    }
    const saved = context.session.revise(field.text, "person");
    context.remove(this);
    context.say("success", `Saved as revision ${saved.number}. It is not approved yet.`);
  }
}
