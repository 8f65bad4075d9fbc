import { historyNamed } from "../../io/history/histories.js";
import type { Agent, Answer, HookEvent } from "../agents/agent.js";
import { type Memory, recall, remember } from "./memory.js";
import { sessionKey } from "./memory-path.js";

/** One run of the hook: the event, and what we remember of its session. */
export class Call {
  readonly key: string;

  constructor(
    private readonly name: string,
    readonly agent: Agent,
    readonly event: HookEvent,
  ) {
    this.key = sessionKey(name, event.session_id);
  }

  get memory(): Memory {
    return recall(this.key) ?? { history: historyNamed(this.name, this.event.session_id), cwd: this.event.cwd };
  }

  remember(change: Partial<Memory>): void {
    remember(this.key, { ...this.memory, ...change });
  }

  /** Keeps the person's words, if the agent is one that can drop them. Call it before the agent has them. */
  keepCopy(message: string): void {
    const heard = this.agent.countHeard?.(this.event);
    if (heard !== undefined) this.remember({ sent: { message, heard } });
  }

  /** Gives up the copy, and returns it if it never arrived. */
  takeDropped(): string | undefined {
    const { sent } = this.memory;
    if (!sent) return undefined;
    this.remember({ sent: undefined });
    return this.agent.countHeard?.(this.event) === sent.heard ? sent.message : undefined;
  }
}

export interface Reply {
  readonly answer: Answer;
  /** Whatever counts as sent is recorded only once the agent has the answer. */
  onDelivered?(): void;
}

export const SILENCE: Reply = { answer: {} };
