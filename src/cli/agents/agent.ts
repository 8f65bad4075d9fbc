// The contract of an adapter. It says what `setup` installs, reads each event as one of the kinds below, and words the
// answers. It keeps no state and shows nothing. A new agent is one such file, and its line in index.ts.
import type { RunningProcess } from "../launchers/processes.js";
import type { Choice } from "../terminal/show-review.js";

export interface Agent {
  readonly title: string;
  /** What `setup` says to expect of it. */
  readonly expect: string;
  readonly windowsShell: Shell;
  /** The file that `setup` writes to. */
  settingsFile(): string;
  /** `followUp` is for events that matter only after a review. For any other session it does not even start Node. */
  installation(command: HookCommand, followUp: HookCommand): Installation;
  /** Returns nothing for an event that is not about a plan, and throws a Refusal for one that it cannot use. */
  read(event: HookEvent): Promise<Proposal | Question | Sequel | TurnStart | TurnEnd | undefined>;
  /** The folder that the plan is about, where that is not simply the event's `cwd`. */
  projectOf?(event: HookEvent): string;
  /** The hook's output, for an agent that does not simply take the answer as JSON. */
  print?(answer: Answer): string;
  /** For an agent that can drop an answer: how many of our messages from the person its transcript shows. */
  countHeard?(event: HookEvent): number;
  /** A process on the agent's terminal, where that is not simply the hook's nearest ancestor that has one. */
  findFrontEnd?(
    event: HookEvent,
    ancestors: RunningProcess[],
    all: RunningProcess[],
  ): Promise<RunningProcess | undefined>;
}

/** Hooks to add to settings that other tools use too, or the content of a file of our own. */
export type Installation =
  | { readonly hooks: readonly InstalledHook[]; readonly allowsComments?: boolean; readonly offSwitch?: Setting }
  | { readonly content: string };

/** A path of keys with dots between them, and its value. */
export type Setting = readonly [string, boolean];

export interface InstalledHook {
  readonly event: string;
  readonly matcher?: string;
  readonly hook: object;
}

export type Shell = "posix" | "powershell" | "cmd";

/** What runs our hook: as a line for the agent's shell, and as a program with its arguments. */
export interface HookCommand {
  readonly shell: Shell;
  readonly line: string;
  readonly words: readonly string[];
}

/** What every agent's hook event has. The rest is for its adapter to read. */
export interface HookEvent {
  readonly hook_event_name: string;
  readonly session_id: string;
  readonly cwd: string;
  readonly transcript_path?: string | null;
  readonly [field: string]: unknown;
}

/** The JSON that a hook prints. `systemMessage` is a line for the person. */
export type Answer = { readonly systemMessage?: string } & Record<string, unknown>;

/** The agent wants a plan approved. Each method gives the answer for one outcome. */
export interface Proposal {
  readonly kind: "proposal";
  readonly plan: string;
  /** The agent's words about the plan. */
  readonly note: string;
  /** The usual one comes first. */
  readonly choices: readonly Choice[];
  /** The model answered feedback without a new plan, so `plan` is its earlier one and undoes no edit. */
  readonly isRepeated?: boolean;
  /** Where the agent keeps the plan. It is known to lie in the agent's plans folder. */
  readonly file?: string;
  /** Whether `approved` passes the notes on. If not, they wait for the sequel. */
  readonly carriesNotes?: boolean;
  /** For an agent that leaves the hook running when the person cancels the call there. */
  isWithdrawn?(): Promise<boolean>;
  approved(approval: { plan: string; notes: string; mode?: string }): Answer;
  feedback(message: string): Answer;
  /** Nothing was decided. The answer must keep the agent from going on by itself. */
  undecided(reason: string): Answer;
}

/** The agent's own dialog asks about a plan. It gets `yes` only if the person has just approved that text with a mode. */
export interface Question {
  readonly kind: "question";
  readonly plan: string;
  yes(mode: string): Answer;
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
  /** The mode that the agent is now in. */
  readonly mode?: string;
  tell(context: string): Answer;
  /** For an agent whose own dialog opens even after the person has declined the plan. */
  refuse?(reason: string): Answer;
}

/** The person has sent a prompt. Where a sequel is the same event, it stands for this too. */
export interface TurnStart {
  readonly kind: "turn_start";
}

/** The model has stopped, and proposes no plan. */
export interface TurnEnd {
  readonly kind: "turn_end";
  readonly isAborted?: boolean;
  /** The model's last message, or all its messages since the one of ours that has the words `after`. */
  said(after?: string): string[];
  /** Starts the model again. */
  sendBack(message: string): Answer;
}

/** What the agent shows while the hook runs. The review may be in another terminal. */
export const STATUS_MESSAGE = "Waiting for plan-review";

/** Four days: a review may be left open over a weekend. */
export const TIMEOUT_SECONDS = 345_600;
