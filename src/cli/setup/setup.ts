// `plan-review setup AGENT`: puts our hooks into the agent's user settings, or takes them out.
import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { Refusal } from "../../core/refusal.js";
import { replaceFile } from "../../io/replace-file.js";
import { causeOf, decodeText } from "../../io/text-file.js";
import { visible } from "../../text/visible.js";
import type { Agent } from "../agents/agent.js";
import { AGENTS } from "../agents/index.js";
import type { AgentName } from "../agents/names.js";
import type { Report } from "../streams/report.js";
import { appended, without } from "./json-edits.js";

const WHERE = `The review opens in a running \`plan-review wait\`, else in a tmux popup or a Zellij pane.
With none of them, you get the agent's own dialog.`;

export function runSetup({ agent: name, action }: { agent: AgentName; action: "add" | "remove" | "print" }): Report {
  const agent = AGENTS[name];
  const path = agent.settingsFile();
  const program = [process.execPath, realpathSync(process.argv[1] ?? "")].map(quoted).join(" ");
  const groups = agent
    .hooks(`${program} hook ${name}`)
    .map(({ event, matcher, hook }) => ({ event, group: { matcher, hooks: [hook] } }));
  const shown = JSON.stringify(
    { hooks: Object.fromEntries(groups.map(({ event, group }) => [event, [group]])) },
    null,
    2,
  );
  const say = (...paragraphs: string[]): Report => ({ output: `${visible(paragraphs.join("\n\n"))}\n`, exitCode: 0 });
  if (action === "print") return { ...say(shown), notices: [`Nothing was written. This belongs in ${path}`] };

  try {
    const settings = new HookSettings(path, agent, new RegExp(`(cli\\.mjs|plan-review)['"]? hook ${name}\\b`));
    if (action === "remove") {
      settings.removeOurs();
      return say(
        settings.save() ? `Removed plan-review's hooks from ${path}` : `${path} has no hook of plan-review's.`,
      );
    }
    if (settings.hasExactly(groups)) return say(`${path} already has the hooks.`, agent.expect, WHERE);
    settings.removeOurs();
    for (const { event, group } of groups) settings.add(event, group);
    settings.save();
    const undo = `Restart ${agent.title} to load them. To undo this: plan-review setup ${name} --remove`;
    return say(`Added to ${path}:`, shown, `${agent.expect}\n${WHERE}`, undo);
  } catch (error) {
    throw new Refusal(`${path} was left as it is: ${causeOf(error).replace(/\.$/, "")}.`);
  }
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** A settings file of the form that all three agents share: `hooks`, then an event, then groups of `hooks`. */
class HookSettings {
  private readonly original: string;
  private readonly bom: string;
  private text: string;

  constructor(
    private readonly path: string,
    private readonly agent: Agent,
    private readonly ourCommand: RegExp,
  ) {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.from("");
    this.bom = decodeText(bytes, "it").bom;
    const text = bytes.toString().slice(this.bom.length);
    this.original = text.trim() ? text : "{}\n";
    this.text = this.original;
  }

  hasExactly(groups: readonly { event: string; group: object }[]): boolean {
    const plain = (each: unknown): string => JSON.stringify(each);
    const present = this.ours().map(({ event, group }) => plain({ event, group: getNodeValue(group) }));
    return isDeepStrictEqual(present.sort(), groups.map(plain).sort());
  }

  add(event: string, group: object): void {
    const [hooks, list] = [this.find("object", "hooks"), this.find("array", "hooks", event)];
    if (list) this.text = appended(this.text, list, group);
    else if (hooks) this.text = appended(this.text, hooks, [group], event);
    else this.text = appended(this.text, this.root, { [event]: [group] }, "hooks");
  }

  /** A group, an event and `hooks` itself go too when nothing else is in them. */
  removeOurs(): void {
    for (let [found] = this.ours(); found; [found] = this.ours()) {
      const { hook, group, list } = found;
      const isOnly = (node: Node | undefined): boolean => node?.parent?.children?.length === 1;
      const event = list.parent;
      const outermost = [hook, group, event].find((node) => !isOnly(node)) ?? event?.parent?.parent;
      this.text = without(this.text, outermost ?? hook);
    }
  }

  /** Returns whether there was anything to write. */
  save(): boolean {
    if (this.text === this.original) return false;
    // The result is parsed again, so that a bug of ours cannot leave a broken file.
    void this.root;
    mkdirSync(dirname(this.path), { recursive: true });
    // Settings are often a link into a dotfiles repository.
    replaceFile(existsSync(this.path) ? realpathSync(this.path) : this.path, this.bom + this.text);
    return true;
  }

  private get root(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { disallowComments: !this.agent.allowsComments });
    const [first] = errors;
    if (first) {
      const line = this.text.slice(0, first.offset).split("\n").length;
      const problem = printParseErrorCode(first.error)
        .replace(/(?<=.)[A-Z]/g, " $&")
        .toLowerCase();
      throw new Error(`it is not valid JSON (${problem} on line ${line})`);
    }
    if (root?.type !== "object") throw new Error("it does not hold a JSON object");
    return root;
  }

  private find(type: "object" | "array", ...path: string[]): Node | undefined {
    const node = findNodeAtLocation(this.root, path);
    if (node && node.type !== type) throw new Error(`its "${path.join(".")}" is not an ${type}`);
    return node;
  }

  private ours(): { event: string; list: Node; group: Node; hook: Node }[] {
    return (this.find("object", "hooks")?.children ?? []).flatMap(({ children: [key, list] = [] }) =>
      (list?.children ?? []).flatMap((group) =>
        (findNodeAtLocation(group, ["hooks"])?.children ?? [])
          .filter((hook) => this.ourCommand.test(findNodeAtLocation(hook, ["command"])?.value))
          .map((hook) => ({ event: key?.value, list: list as Node, group, hook })),
      ),
    );
  }
}
