import type { Command, ParsedScript } from "unbash";
import type { Shape } from "./variables.js";

const NAME = String.raw`\w[\w./~^@{}-]*`;

/** Commands whose output has a known shape, so that `$(…)` of them cannot turn into an option. */
const PRODUCERS: readonly (readonly [Shape, RegExp])[] = [
  ["number", /^(wc -[lcwm]|nproc|date \+%s|id -[ug]|seq( \d+){1,3})$/],
  ["number", new RegExp(`^git rev-list --count( ${NAME})+$`)],
  ["word", /^(pwd( -[LP])?|whoami|date \+[%\w][%\w:-]*|npm (root|prefix)( -g)?|go env GO(ROOT|PATH|MODCACHE))$/],
  ["word", new RegExp(`^(which|command -v) ${NAME}$`)],
  ["word", new RegExp(`^git merge-base( --fork-point| ${NAME}| @\\{u\\})+$`)],
  ["word", new RegExp(`^git rev-parse( --(short|verify|abbrev-ref|show-toplevel|git-dir)| ${NAME}| @\\{u\\})+$`)],
  ["word", new RegExp(`^git rev-list( -n| -\\d+| --(all|tags|reverse|max-(count|parents)=\\d+)| ${NAME})+$`)],
  ["word", new RegExp(`^git describe( --(tags|always|abbrev=\\d+)| ${NAME})*$`)],
  ["word", /^git branch --show-current$/],
];

/** Filters that only drop lines. */
const LINE_PICKER = /^(head|tail) (-n ?|-)\d+$/;

/** What a command substitution can print. */
export function outputShape(script: ParsedScript | undefined): Shape {
  const [statement, ...others] = script?.commands ?? [];
  if (!statement || others.length > 0) return "any";
  const stages = statement.command.type === "Pipeline" ? statement.command.commands : [statement.command];
  const source = stages
    .map((stage) => (stage.type === "Command" ? spell(stage) : ""))
    .findLast((text) => !LINE_PICKER.test(text));
  return PRODUCERS.find(([, pattern]) => pattern.test(source ?? ""))?.[0] ?? "any";
}

function spell({ name, args, redirects }: Command): string {
  const mixesInErrors = redirects.some((redirect) => redirect.type === "Redirect" && redirect.operator === ">&");
  return name && !mixesInErrors ? [name, ...args].map(({ text }) => text).join(" ") : "";
}
