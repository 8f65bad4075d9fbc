import { wrap } from "../../text/cells.js";
import type { Command } from "../commands.js";
import { Field, type FieldOptions } from "../parts/field.js";
import { memo } from "../parts/memo.js";
import { oneBlock, Pager } from "../parts/pager.js";
import type { Handlers, Screen, ScreenContext } from "../screen.js";
import type { Heading, View } from "../view.js";

export interface FormOptions extends FieldOptions {
  readonly heading: Heading;
  /** What the text is about, styled and safe. It stands above the field. */
  readonly about: string;
  readonly label: string;
  readonly verb: string;
  /** Throwing a Refusal keeps the form open with its text. */
  submit(text: string): void;
  /** Gets the text that has not been submitted: now and then while it is typed, and when the form goes away. */
  keep?(text: string): void;
  /** Called when the form goes away for any reason. */
  leave?(): void;
}

const MARGINS = 4;
const LABEL_ROWS = 1;

/** A text field under some text to read: feedback, a comment, an answer or a path. */
export class FormScreen implements Screen {
  readonly isTyping = true;
  private readonly field: Field;
  private isSubmitted = false;
  private readonly wrapAbout = memo((width: number) => wrap(this.options.about, width));
  private readonly pager = new Pager(
    () => oneBlock(this.aboutRows),
    () => Math.min(this.aboutRows.length, Math.max(1, Math.floor(this.context.height * 0.6) - LABEL_ROWS)),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly options: FormOptions,
  ) {
    this.field = new Field(context, options);
  }

  insert(text: string, how: "type" | "paste"): void {
    this.field.insert(text, how);
  }

  wheel(rows: number): void {
    this.pager.scroll(rows);
  }

  keepDraft(): void {
    if (!this.isSubmitted) this.options.keep?.(this.field.text);
  }

  leave(): void {
    this.options.leave?.();
  }

  unsaved(): string {
    return this.context.session.isHandedOff ? this.field.text : "";
  }

  handlers(): Handlers {
    const submit = (): void => {
      this.isSubmitted = true;
      try {
        this.options.submit(this.field.text);
      } catch (error) {
        this.isSubmitted = false;
        throw error;
      }
      this.context.remove(this);
    };
    return {
      confirm: this.options.isOneLine && submit,
      submit,
      ...this.field.handlers(),
      ...(this.pager.isScrollable ? this.pager.pageHandlers() : {}),
    };
  }

  hints(): Partial<Record<Command, string | false>> {
    const { verb, isOneLine } = this.options;
    return isOneLine ? { confirm: verb, submit: false } : { submit: verb, back: "keep for later" };
  }

  view(): View {
    const context = this.pager.rows();
    const pageKeys = `${this.context.keyOf("pageUp")} and ${this.context.keyOf("pageDown")}`;
    return {
      screen: "form",
      ...this.options.heading,
      status: this.pager.isScrollable ? `${pageKeys} scroll the upper part` : undefined,
      context,
      label: this.options.label,
      field: this.field.view(Math.max(1, this.context.height - context.length - LABEL_ROWS)),
    };
  }

  private get aboutRows(): string[] {
    return this.wrapAbout(this.context.width - MARGINS);
  }
}
