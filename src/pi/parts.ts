import { ModelContext } from "./context/model-context.js";
import { Conversation } from "./conversation.js";
import { Footer } from "./footer.js";
import { FreshHandoff } from "./fresh-handoff.js";
import type { Gate } from "./gate/gate.js";
import { SameSessionHandoff } from "./handoff.js";
import type { Planner } from "./planner.js";
import { FinalizationTurn } from "./publishing.js";
import { Reviewer } from "./review/reviewer.js";
import { Runs } from "./runs.js";
import { Lifecycle } from "./session/lifecycle.js";

/** The extension's working parts, made once for each Pi session. */
export interface Parts {
  readonly planner: Planner;
  readonly runs: Runs;
  readonly modelContext: ModelContext;
  readonly lifecycle: Lifecycle;
  readonly conversation: Conversation;
  readonly handoff: SameSessionHandoff;
  readonly fresh: FreshHandoff;
  readonly finalization: FinalizationTurn;
  readonly reviewer: Reviewer;
  readonly footer: Footer;
  /** Loaded on first use, with the shell parser. */
  gate(): Promise<Gate>;
}

export function assemble(planner: Planner): Parts {
  const runs = new Runs(planner);
  const modelContext = new ModelContext(planner);
  const lifecycle = new Lifecycle(planner, modelContext);
  const handoff = new SameSessionHandoff(planner, lifecycle, runs);
  const fresh = new FreshHandoff(planner);
  const finalization = new FinalizationTurn(planner, runs);
  const reviewer = new Reviewer(planner);
  const conversation = new Conversation(planner, modelContext, (text) => {
    for (const part of [fresh, finalization, handoff]) part.messageStarted(text);
  });
  let loading: Promise<Gate> | undefined;
  const gate = (): Promise<Gate> => {
    loading ??= import("./gate/gate.js").then(({ Gate }) => new Gate(planner, () => reviewer.makeWay()));
    return loading;
  };
  return {
    planner,
    runs,
    modelContext,
    lifecycle,
    conversation,
    handoff,
    fresh,
    finalization,
    reviewer,
    gate,
    footer: new Footer(planner),
  };
}
