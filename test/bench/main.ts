// `npm run bench [name ...]`: each measure beside its baseline, and then its method, as Markdown.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { LATEST_PI } from "../support/hosts.js";
import { agentHook } from "./agent-hook.js";
import { alignment } from "./alignment.js";
import { changes, manyChanges } from "./changes.js";
import { check, checkpoints } from "./checkpoints.js";
import { command } from "./command.js";
import { diffs } from "./diffs.js";
import { records, saving, unbracketed } from "./editing.js";
import { bursts, keys, regularScreen } from "./keys.js";
import { longLine } from "./long-line.js";
import { METHODS } from "./methods.js";
import { firstFrame, reopening, startUp } from "./opening.js";
import { bytes, hooks } from "./sessions.js";
import { HOST, type Row } from "./support.js";
import { workspace } from "./workspace.js";

const isWanted = (name: string) => process.argv.length === 2 || process.argv.includes(name);
const figure = (value: number) => String(Number(value.toPrecision(3)));

function line({ measure, ours, baseline, unit, ratio, aim }: Row) {
  const verdict = ours <= baseline * (ratio ?? 1) ? "met" : "**missed**";
  const comparison = ratio
    ? `${figure(baseline)} ${unit} | ${(ours / baseline).toFixed(2)} | ${ratio} times | ${aim ?? ""}`
    : ` | | ${baseline} ${unit} | `;
  return `| ${measure} | ${figure(ours)} ${unit} | ${comparison} | ${verdict} |`;
}

if (LATEST_PI.missing) console.log(`The targets are set for ${LATEST_PI.name}, but ${LATEST_PI.missing}.`);
const node = execFileSync(HOST.node, ["--version"], { encoding: "utf8" }).trim();
console.log(`${HOST.name} on Node ${node}, ${process.platform}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log("| Measure | Ours | Baseline | Ratio | At most | Aim | Limit |\n|---|---|---|---|---|---|---|");
for (const [name, measure] of Object.entries({
  keys,
  regularScreen,
  longLine,
  bursts,
  unbracketed,
  saving,
  records,
  firstFrame,
  command,
  agentHook,
  startUp,
  diffs,
  changes,
  manyChanges,
  alignment,
  hooks,
  workspace,
  reopening,
  checkpoints,
  check,
})) {
  if (isWanted(name)) for (const row of await measure()) console.log(line(row));
}
if (isWanted("bytes")) console.log(`\n${await bytes()}`);
console.log();
for (const [name, method] of Object.entries(METHODS)) if (isWanted(name)) console.log(`- \`${name}\`: ${method}`);
