import type { RunningProcess } from "../launchers/processes.js";

/** What every agent's hook event has. The rest is for its adapter to read. */
export interface HookEvent {
  readonly hook_event_name: string;
  readonly session_id: string;
  readonly cwd: string;
  readonly transcript_path?: string | null;
  readonly [field: string]: unknown;
}

/** The JSON that a hook prints. */
export type Answer = Record<string, unknown>;

/** The agent wants a plan approved. Each method gives the answer for one outcome. */
export interface Proposal {
  readonly kind: "proposal";
  readonly plan: string;
  /** The agent's words about the plan. */
  readonly note: string;
  /** The model answered feedback without a new plan, so `plan` is its earlier one and undoes no edit. */
  readonly isRepeated?: boolean;
  /** Where the agent keeps the plan. It is known to lie in the agent's plans folder. */
  readonly file?: string;
  /** Whether `approved` passes the notes on. If not, they wait for the agent's next event. */
  readonly carriesNotes?: boolean;
  /** For an agent that leaves the hook running when the person cancels the call there. */
  isWithdrawn?(): Promise<boolean>;
  approved(plan: string, notes: string): Answer;
  feedback(message: string): Answer;
  /** Nothing was decided. The answer must keep the agent from going on by itself. */
  undecided(reason: string): Answer;
}

/** The event after a proposal: the chance to pass on the edits and notes of an approval. */
export interface Sequel {
  readonly kind: "sequel";
  /** False when the person said no in the agent's own dialog. */
  readonly goesAhead: boolean;
  /** The text that the agent itself now gives the model as the approved plan. */
  readonly given?: string;
  /** The file that the model is told to read the plan from. */
  readonly file?: string;
  /** In a new session, the text of the proposal that it was started from. */
  readonly startedFrom?: string;
}

export type Shell = "posix" | "powershell" | "cmd";

/** What runs our hook: as a line for the agent's shell, and as a program with its arguments. */
export interface HookCommand {
  readonly shell: Shell;
  readonly line: string;
  readonly words: readonly string[];
}

export interface InstalledHook {
  readonly event: string;
  readonly matcher?: string;
  readonly hook: object;
}

export interface Agent {
  readonly title: string;
  settingsFile(): string;
  readonly allowsComments?: boolean;
  readonly windowsShell: Shell;
  /** What `setup` installs. */
  hooks(command: HookCommand): InstalledHook[];
  /** What `setup` says to expect of this agent. */
  readonly expect: string;
  /** Returns nothing for an event that is not about a plan, and throws a Refusal for one that it cannot use. */
  read(event: HookEvent): Promise<Proposal | Sequel | undefined>;
  /** A process on the agent's terminal, where that is not simply the hook's nearest ancestor that has one. */
  findFrontEnd?(
    event: HookEvent,
    ancestors: RunningProcess[],
    all: RunningProcess[],
  ): Promise<RunningProcess | undefined>;
}

/** What the agent shows while the hook runs. The review may be in another terminal. */
export const STATUS_MESSAGE = "Waiting for plan-review";

/** Four days: a review may be left open over a weekend. */
export const TIMEOUT_SECONDS = 345_600;
