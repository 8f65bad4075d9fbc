import type { HandoffTarget } from "../../core/events.js";
import type { Handoff } from "../../core/handoff.js";
import type { PlanFiles, PublishStep } from "../../core/publication.js";
import type { Answer, Question, QuestionReply } from "../../core/questions.js";
import type { Workspace } from "../../core/workspace.js";
import type { LiveWork } from "../../work/live-work.js";

/** A place where an approved plan can go. */
export interface Destination {
  readonly target: HandoffTarget;
  readonly label: string;
  /** The model that would implement the plan there. */
  readonly model?: string;
  /** The host's own name for this way of going on, such as a permission mode. The outcome carries it. */
  readonly mode?: string;
  /** A sentence on what follows the approval. */
  readonly consequence?: string;
  /** Why it cannot be chosen now. */
  readonly problem?: string;
  /** The host cannot hand off there from this review. Choosing it ends the review with the outcome `deferred`. */
  readonly isDeferred?: boolean;
}

/** What the review needs from outside. Whatever is left out is not offered. */
export interface ReviewHost {
  /** The usual one comes first. `model` is one of `models`, if the person chose it. */
  destinations(model?: string): readonly Destination[];
  /** The models that could implement a plan. */
  models?(): readonly string[];
  /** Whether the model has a tool to report its progress with. */
  readonly asksForProgress?: boolean;
  /** Whether the host follows the work after an approval. Only then can a part be approved, or verified unasked. */
  readonly followsWork?: boolean;
  /** Whether an approval starts with verification turned on. */
  readonly verifiesByDefault?: boolean;
  /** Whether the model still has the approved plan, so that a further part need not send it again. */
  readonly isPlanKnown?: boolean;
  /** Whether the host has a model to plan with, as Pi does. If not, the review offers no planning actions. */
  readonly hasModel?: boolean;
  readonly files?: PlanFiles;
  /** The code that the plan's file references are checked against, and opened from. */
  readonly workspace?: Workspace;
  /** The plan's own file, if the session does not know it. The plan's links start at its folder. */
  readonly planPath?: string;
  /** When the plan was written, in milliseconds since 1970, if that was before it became a revision. */
  readonly writtenAt?: number;
  /** Opens a file of the workspace in the person's editor, at a line that counts from 0. */
  editFile?(path: string, line: number): Promise<void>;
  /** Puts text on the clipboard. */
  copy?(text: string): void | Promise<void>;
  /** Keys that never reach the review, because a multiplexer takes them. Hints name another key. */
  readonly takenKeys?: readonly string[];
  /** `onSaved` takes each text that the editor saves before it ends, and stores it as a draft. */
  editExternally?(text: string, onSaved: (text: string) => void): Promise<{ text: string; failure?: string }>;
  /** The files in which an editor left text that was never stored, because the review was killed. */
  abandonedEdits?(): Promise<readonly string[]>;
  /** Logs an error that is not a Refusal, and returns the sentence to show. */
  reportBug?(error: unknown): string;
}

export interface ToolChoice {
  readonly name: string;
  readonly about: string;
  readonly isChosen: boolean;
  /** The policy has decided, and the person cannot change it here. */
  readonly isFixed: boolean;
}

export interface Questionnaire {
  readonly questions: readonly Question[];
  /** The model's text that led to the questions. */
  readonly lead?: string;
  /** Whether the host handles the outcome `aside`. Without this it is not offered. */
  readonly canPutAside?: boolean;
  /** The answers so far, from an earlier `aside` outcome. */
  readonly replies?: readonly QuestionReply[];
}

export interface ApprovalRequest {
  readonly target: HandoffTarget;
  /** The last step to build, unless all are. */
  readonly through?: number;
  /** For a further part, the work so far. */
  readonly work?: LiveWork;
}

/** The screen that a review opens on. */
export type Opening =
  | { screen: "review"; notice?: string }
  | { screen: "preview" | "exit" }
  | { screen: "publish"; path?: string; thenExit?: boolean }
  | { screen: "diff"; from?: number; to?: number }
  | ({ screen: "approval" } & ApprovalRequest)
  | ({ screen: "questions" } & Questionnaire)
  /** With `ask`, it opens on the question whether to run the verification. */
  | { screen: "check"; work: LiveWork; ask?: "verify" | "done" }
  | { screen: "tools"; tools: readonly ToolChoice[] };

/** How a review ended. The host acts on it; `notice` is for the person. */
export type Outcome =
  | { kind: "closed" | "exit"; notice?: string }
  | { kind: "approved"; handoff: Handoff; mode?: string }
  | { kind: "deferred"; target: HandoffTarget; through?: number }
  | { kind: "feedback"; message: string; text: string }
  | { kind: "finalize" }
  /** From the check: close the approved plan, or go back to planning on it. */
  | { kind: "done" }
  | { kind: "amend"; message?: string }
  | { kind: "finalize-and-publish"; step: PublishStep; thenExit: boolean }
  | { kind: "answered"; answers: Answer[] }
  /** The questions are put aside, not skipped: the host keeps waiting, and opens them again with these replies. */
  | { kind: "aside"; replies: readonly QuestionReply[] }
  | { kind: "tools"; names: string[] };
