import { isDeepStrictEqual } from "node:util";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { type InstalledHook, type Setting, STATUS_MESSAGE } from "../agents/agent.js";
import { isOurScript, scriptOf } from "./hook-command.js";
import { added, hasComment, without } from "./json-edits.js";

interface Found {
  readonly event: string;
  readonly list: Node;
  readonly group: Node;
  readonly hook: Node;
  readonly script: string;
}

const groupOf = ({ matcher, hook }: InstalledHook): object => ({ matcher, hooks: [hook] });

/** The text of a settings file that other tools use too: `hooks`, then an event, then groups of `hooks`. */
export class HookSettings {
  constructor(
    public text: string,
    private readonly agent: string,
    private readonly allowsComments = false,
  ) {}

  get hasOurs(): boolean {
    return this.ours().length > 0;
  }

  hasExactly(hooks: readonly InstalledHook[]): boolean {
    for (const { event } of hooks) this.requireRoomFor(event);
    const present = this.ours().map(({ event, group }) => JSON.stringify([event, getNodeValue(group)]));
    const wanted = hooks.map((each) => JSON.stringify([each.event, groupOf(each)]));
    return isDeepStrictEqual(present.sort(), wanted.sort());
  }

  has([path, value]: Setting): boolean {
    return findNodeAtLocation(this.root, path.split("."))?.value === value;
  }

  add(hooks: readonly InstalledHook[]): void {
    for (const each of hooks) {
      this.requireRoomFor(each.event);
      this.text = added(this.text, ["hooks", each.event, -1], groupOf(each));
    }
  }

  /** A group, an event and `hooks` itself go too when nothing else is in them, not even a comment. */
  removeOurs(): void {
    const scripts = this.ours().map(({ script }) => script);
    const next = (): Found | undefined => this.candidates().find(({ script }) => scripts.includes(script));
    for (let found = next(); found; found = next()) {
      const { hook, group, list } = found;
      let doomed = hook;
      for (const outer of [group, list.parent, list.parent?.parent?.parent]) {
        if (!outer || doomed.parent?.children?.length !== 1 || hasComment(this.text, outer, hook)) break;
        doomed = outer;
      }
      this.text = without(this.text, doomed);
    }
  }

  private get root(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { disallowComments: !this.allowsComments });
    const [first] = errors;
    if (first) {
      const problem = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, " $&");
      throw new Error(`it is not valid JSON (${problem.toLowerCase()} on line ${this.lineOf(first)})`);
    }
    if (root?.type !== "object") throw new Error("it does not hold a JSON object");
    return root;
  }

  private requireRoomFor(event: string): void {
    const hooks = this.only(this.root, "hooks", "object");
    if (hooks) this.only(hooks, event, "array", `hooks.${event}`);
  }

  private only(parent: Node, key: string, type: Node["type"], name = key): Node | undefined {
    const [first, second] = valuesOf(parent, key);
    if (first && second) {
      const lines = `lines ${this.lineOf(first)} and ${this.lineOf(second)}`;
      throw new Error(`it has "${name}" twice (${lines}), and only the last one counts. Merge them first`);
    }
    if (first && first.type !== type) throw new Error(`its "${name}" is not an ${type}`);
    return first;
  }

  private lineOf({ offset }: { offset: number }): number {
    return this.text.slice(0, offset).split("\n").length;
  }

  /** Our script may have moved since. A hook that bears our name then vouches for those that run the same script. */
  private ours(): Found[] {
    const candidates = this.candidates();
    const named = candidates.filter(({ hook }) => {
      const { name, statusMessage } = getNodeValue(hook);
      return name === "plan-review" || statusMessage === STATUS_MESSAGE;
    });
    return candidates.filter(({ script }) => isOurScript(script) || named.some((each) => each.script === script));
  }

  private candidates(): Found[] {
    const events = valuesOf(this.root, "hooks").flatMap(({ children = [] }) => children);
    return events.flatMap(({ children: [key, list] = [] }) =>
      (list?.children ?? []).flatMap((group) =>
        (findNodeAtLocation(group, ["hooks"])?.children ?? []).flatMap((hook) => {
          const script = scriptOf(findNodeAtLocation(hook, ["command"])?.value, this.agent);
          return list && script ? [{ event: key?.value, list, group, hook, script }] : [];
        }),
      ),
    );
  }
}

function valuesOf({ children = [] }: Node, name: string): Node[] {
  return children.flatMap(({ children: [key, value] = [] }) => (key?.value === name && value ? [value] : []));
}
