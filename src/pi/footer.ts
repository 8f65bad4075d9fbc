import type { Planner } from "./planner.js";

const KEY = "plan-review";

/** Keeps Pi's footer true to the plan's state, and reports a store that starts to fail. */
export class Footer {
  private status: string | undefined;
  private problem: string | undefined;
  private hasHint = false;

  constructor(private readonly planner: Planner) {
    planner.session.subscribe(() => this.update());
  }

  /** One line above the composer, until the review opens or the plan is no longer ready. */
  hint(text: string): void {
    const { ui } = this.planner.ctx;
    this.hasHint = true;
    ui.setWidget(KEY, [ui.theme.fg("accent", text)]);
  }

  clearHint(): void {
    if (this.hasHint) this.planner.ctx.ui.setWidget(KEY, undefined);
    this.hasHint = false;
  }

  private update(): void {
    const { planner } = this;
    const { phase, latest, isGateShut, problem } = planner.session;
    if (!planner.isLive) return;
    if (phase !== "ready") this.clearHint();
    if (problem && problem !== this.problem) planner.tell(problem, "error");
    this.problem = problem;

    const parts = [
      phase === "off" ? "locked" : phase,
      latest && `revision ${latest.number}`,
      problem && "see /plan status",
    ];
    const status = isGateShut ? `plan: ${parts.filter(Boolean).join(" · ")}` : undefined;
    if (status === this.status) return;
    this.status = status;
    const { ui } = planner.ctx;
    ui.setStatus(
      KEY,
      status && planner.mode === "tui" ? ui.theme.fg(phase === "ready" ? "success" : "warning", status) : status,
    );
  }
}
