import { Completion } from "./completion.js";
import type { FieldView, ScreenView, Target, TextRow } from "./content.js";
import { Field, type FieldOptions } from "./field.js";
import type { PaneId } from "./layout.js";
import { oneBlock, Pager } from "./pager.js";
import { type Paragraph, paragraphWrapper } from "./paragraphs.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "./screen.js";

export interface FormOptions extends FieldOptions {
  /** A pane of its own, or between the rows of another screen. */
  readonly place: "second" | "dialog" | { readonly within: Screen };
  heading(): Pick<ScreenView, "title" | "facts">;
  /** What the text is about. It stands above the field, except inline, where the passage itself does. */
  about(): readonly Paragraph[];
  readonly label: string;
  readonly verb: string;
  /** Throwing a Refusal keeps the form open with its text. */
  submit(text: string): void;
  /** Gets the text that has not been submitted: now and then while it is typed, and when the form goes away. */
  keep?(text: string): void;
  /** Called when the form goes away for any reason. */
  leave?(): void;
}

const LABEL_ROWS = 1;
/** A field for several lines starts this tall, and grows with its text. */
const FIRST_ROWS = 2;

/** A text field under some text to read: feedback, a comment, an answer or a path. */
export class FormScreen implements Screen {
  readonly place: PaneId;
  readonly inline: Screen["inline"];
  readonly isTyping = true;
  private readonly field: Field;
  private readonly completion: Completion;
  private readonly isOnWork: boolean;
  private isSubmitted = false;
  private readonly wrap = paragraphWrapper();
  private readonly pager = new Pager(
    () => oneBlock(this.aboutRows()),
    () => this.heights().about,
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly options: FormOptions,
  ) {
    const { place } = options;
    this.isOnWork = context.session.work !== undefined;
    this.place = typeof place === "string" ? place : "inline";
    this.inline = typeof place === "string" ? undefined : { ...place, rows: () => this.heights().field };
    this.field = new Field(
      context,
      options,
      {
        width: () => context.roomOf(this).columns,
        height: () => this.heights().field - this.offerRows,
      },
      () => this.keepDraft(),
    );
    this.completion = new Completion(context, this.field);
  }

  shown(): void {
    if (!this.options.isOneLine) this.completion.follow();
  }

  insert(text: string, how: "type" | "paste"): void {
    this.field.insert(text, how);
  }

  wheel(rows: number): void {
    if (this.isScrollable) this.pager.scroll(rows);
    else this.field.moveRows(Math.sign(rows));
  }

  point(target: Target): void {
    if (!("cell" in target)) return;
    const offer = target.cell.row - this.field.view().rows.length;
    if (offer >= 0 && offer < this.offerRows) this.completion.pick(offer, this.offerRows);
    else this.field.placeCaret(target.cell);
  }

  keepDraft(): void {
    if (!this.isSubmitted) this.options.keep?.(this.field.text);
  }

  leave(): void {
    this.options.leave?.();
  }

  unsaved(): string {
    const { isHandedOff, work } = this.context.session;
    const isKept = !isHandedOff || (this.isOnWork && work !== undefined);
    return isKept ? "" : this.field.text;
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
    // Whether the upper part scrolls is asked only on a page key, which keeps typing cheap.
    const page = (command: "pageUp" | "pageDown") => (): void | Promise<void> => {
      const handler = (this.isScrollable ? this.pager.pageHandlers() : this.field.handlers())[command];
      if (handler) return handler();
    };
    const completing = this.completion.handlers();
    return {
      ...(completing.complete && completing),
      confirm: this.options.isOneLine && submit,
      submit,
      ...this.field.handlers(),
      pageUp: page("pageUp"),
      pageDown: page("pageDown"),
      ...completing,
    };
  }

  hints(): HintWords {
    const { verb, isOneLine } = this.options;
    if (this.completion.count > 0) return { submit: verb, newline: false, back: "dismiss" };
    return isOneLine ? { confirm: verb, submit: false } : { submit: verb, back: "keep for later" };
  }

  view(): ScreenView {
    const pageKeys = `${this.context.keyOf("pageUp")} and ${this.context.keyOf("pageDown")}`;
    const about = this.heights().about > 0 ? this.pager.rows() : [];
    return {
      ...this.options.heading(),
      status: this.isScrollable ? `${pageKeys} scroll the text above the field` : undefined,
      content: { kind: "form", about, label: this.options.label, field: this.fieldView() },
    };
  }

  /** The rows for file completions. They take the field's lower rows, and leave one for the caret. */
  private get offerRows(): number {
    return this.completion.count && Math.min(this.completion.count, this.heights().field - 1);
  }

  private fieldView(): FieldView {
    const view = this.field.view();
    const offers = this.completion.rows(this.offerRows, this.context.roomOf(this).columns);
    return { ...view, rows: [...view.rows, ...offers], height: view.height + offers.length };
  }

  private get isScrollable(): boolean {
    return this.aboutRows().length > this.heights().about;
  }

  private aboutRows(): readonly TextRow[] {
    const { context } = this;
    if (context.placeOf(this) === "inline") return [];
    return this.wrap(this.options.about(), context.roomOf(this).columns, context.layout);
  }

  /** A growing field may take up to half the room from the text above it. A second pane is always filled. */
  private heights(): { about: number; field: number } {
    const { rows } = this.context.roomOf(this);
    const place = this.context.placeOf(this);
    const wanted = this.options.isOneLine ? 1 : Math.max(FIRST_ROWS, this.field.rowCount(rows) + this.completion.count);
    if (place === "inline") return { about: 0, field: Math.min(wanted, rows) };
    const shared = rows - LABEL_ROWS;
    const about = Math.min(this.aboutRows().length, shared - Math.min(wanted, Math.ceil(shared / 2)));
    return { about, field: place === "second" ? shared - about : Math.min(wanted, shared - about) };
  }
}
