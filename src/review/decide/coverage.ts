import { isDue } from "../../core/implementation.js";
import { carriedSteps, isFinished } from "../../core/progress.js";
import { Refusal } from "../../core/refusal.js";
import { type Scope, type ScopeStep, scopeOfFurtherPart, shellLineOf } from "../../core/scope.js";
import { numbersOf, stepsNamed } from "../../core/step-names.js";
import { readScope, scopeOf } from "../../work/scope/read-scope.js";
import type { FlowContext } from "./flow.js";
import { endings } from "./scope-words.js";

/** What an approval covers: the plan's scope, and how much of it is to be built. */
export class Coverage {
  scope: Scope;
  /** Set while the scope's paths are looked up in the workspace. Until then `scope` is what the text alone says. */
  reading: Promise<void> | undefined;

  /** `through` is the last step to build, unless all are. */
  constructor(
    private readonly context: FlowContext,
    private readonly plan: string,
    private notes: string,
    public through?: number,
  ) {
    this.scope = this.read();
    const { left } = this;
    if (context.session.work && left.length === 0) throw new Refusal("No step is left to approve.");
    if (through !== undefined && !left.some(({ number }) => number === through)) {
      throw new Refusal(`There is no step ${through} to approve. Steps left: ${numbersOf(left, "–") || "none"}.`);
    }
    if (through === left.at(-1)?.number) this.through = undefined;
  }

  /** The steps that earlier work finished. */
  get finished(): { number: number }[] {
    const { implementation, round } = this.context.session;
    return carriedSteps(this.scope.steps, implementation ?? round?.carried).filter(isFinished);
  }

  /** The steps that this approval can add. */
  get left(): ScopeStep[] {
    const { work } = this.context.session;
    const finished = new Set(this.finished.map(({ number }) => number));
    return this.scope.steps.filter(({ number }) => !finished.has(number) && !(work && isDue(work, number)));
  }

  /** Such as "all 4 steps" or "steps 1–2 of 4, then stop". */
  get part(): string {
    const { length } = this.scope.steps;
    const part = this.left.filter(({ number }) => isDue(this, number));
    if (part.length === 0 || length === 1) return "the plan";
    if (part.length === length) return length === 2 ? "both steps" : `all ${length} steps`;
    const stop = this.through === undefined ? "" : ", then stop";
    return `${stepsNamed(part, "–")} of ${length}${stop}`;
  }

  get commands(): string[] {
    const due = this.scope.commands.filter(
      ({ steps }) => steps.length === 0 || steps.some((step) => isDue(this, step)),
    );
    return due.map(shellLineOf);
  }

  /** The files that the person's note and comments name are in scope too. */
  include(notes: string): void {
    if (notes === this.notes) return;
    this.notes = notes;
    this.scope = this.read();
  }

  async chooseExtent(): Promise<void> {
    const parts = endings(this.scope, this.left);
    const chosen = await this.context.prompter.choose<string>({
      title: "How far to build",
      text: "The model stops there. You review that part, and then approve more.",
      options: { all: "Everything", ...Object.fromEntries(parts.map(([step, label]) => [`step ${step}`, label])) },
      startOn: `step ${this.through}`,
    });
    if (chosen) this.through = parts.find(([step]) => chosen === `step ${step}`)?.[0];
  }

  private read(): Scope {
    const { session, host } = this.context;
    const { scope: first, notes = "" } = session.work ?? {};
    // Of a further part only the note is read.
    const plan = first ? "" : this.plan;
    const whole = (scope: Scope): Scope => (first ? scopeOfFurtherPart(first, notes, scope) : scope);
    const options = { notes: this.notes, planPath: host.planPath ?? session.round?.path };
    const { workspace } = host;
    const reading =
      workspace && (plan || this.notes)
        ? readScope(plan, { ...options, workspace }).then((scope) => {
            if (this.reading !== reading) return;
            this.scope = whole(scope);
            this.reading = undefined;
          })
        : undefined;
    this.reading = reading;
    return whole(scopeOf(plan, options));
  }
}
