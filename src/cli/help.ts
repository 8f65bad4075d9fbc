import { AGENT_NAMES } from "./agents/index.js";

export const HELP = `Review a Markdown plan in the terminal: comment, edit, see what changed, approve.

Usage
  plan-review FILE [--against OLD] [--note NOTE] [--id NAME] [--json] [--write]
  plan-review FILE --print [--width N] [--against OLD]
  plan-review check [FILE] [--since REF] [--strict] [--verify] [--review] [--json]
  plan-review demo [SCENE]

In another agent (AGENT is one of ${AGENT_NAMES.join(", ")})
  plan-review setup [AGENT] [--remove | --print]   add the hooks to its settings
  plan-review run AGENT …  start it so that the review pops up in any terminal
  plan-review wait         show every agent's plans in this terminal
  plan-review doctor       are the hooks in place, and where would a review open?
  plan-review hook AGENT   what the agent runs

  FILE           UTF-8 Markdown, up to 1 MiB; - reads standard input
  --against OLD  mark what changed since OLD
  --note NOTE    show the agent's words from the file NOTE above the plan
  --id NAME      keep the history under NAME, so that piped plans have one
  --json         print {decision, digest, plan, feedback, comments}
  --write        save your edits to FILE when you approve or send feedback
  --print        print the rendered plan, or the diff, and exit
  --width N      columns for --print, from 20 to 1000
  --since REF    for check: a commit or range such as main...HEAD, by default HEAD
  --strict       for check: fail also if a promised file is not touched
  --verify       for check: run the plan's verification, and fail if it fails
  --review       for check: open the screen, and end as a plan's review does
  -h, --help     show this help
  -v, --version  show the version

Exit code: 0 approved, 1 changes requested, 2 error, 3 cancelled.
check holds git's changes against the plan: 1 if a file is not in it, else 0.
The screen uses the terminal, and standard output gets only the result.
`;
