import { parseArgs } from "node:util";
import { messageOf, Refusal } from "../core/refusal.js";

export const HELP = `Review a Markdown plan in the terminal: comment, edit, see what changed, approve.

Usage
  plan-review FILE [--against OLD] [--note NOTE] [--json] [--write]
  plan-review FILE --print [--width N] [--against OLD]
  plan-review demo [SCENE]

  FILE           UTF-8 Markdown, up to 1 MiB; - reads standard input
  --against OLD  mark what changed since OLD
  --note NOTE    show the agent's words from the file NOTE above the plan
  --json         print {decision, digest, plan, feedback, comments}
  --write        save your edits to FILE when you approve or send feedback
  --print        print the rendered plan, or the diff, and exit
  --width N      columns for --print, from 20 to 1000
  -h, --help     show this help
  -v, --version  show the version

Exit code: 0 approved, 1 changes requested, 2 error, 3 cancelled.
The screen uses the terminal, and standard output gets only the result.
`;

export interface FileArguments {
  readonly file: string;
  readonly against?: string;
  readonly note?: string;
}

export type Invocation =
  | { readonly kind: "help" | "version" }
  | { readonly kind: "demo"; readonly scene?: string }
  | (FileArguments & { readonly kind: "print"; readonly width?: number })
  | (FileArguments & { readonly kind: "review"; readonly json: boolean; readonly write: boolean });

const OPTIONS = {
  against: { type: "string" },
  note: { type: "string" },
  json: { type: "boolean", default: false },
  write: { type: "boolean", default: false },
  print: { type: "boolean" },
  width: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

function misuse(problem: string): Refusal {
  return new Refusal(`${problem}. See plan-review --help.`);
}

export function parseArguments(args: string[]): Invocation {
  let parsed: ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>>;
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw misuse(messageOf(error).split(/\.\s/, 1)[0] ?? "");
  }
  const { against, note, json, write, print, width, help, version } = parsed.values;
  const [file, ...rest] = parsed.positionals;

  if (help || version) return { kind: help ? "help" : "version" };
  if (file === "demo" && rest.length <= 1) return { kind: "demo", scene: rest[0] };
  if (file === undefined || rest.length > 0) throw misuse("Name one file");
  if (file === "-" && write) throw misuse("--write needs a file");
  if ([file, against, note].filter((path) => path === "-").length > 1)
    throw misuse("Only one file can come from standard input");
  if (!print) {
    if (width !== undefined) throw misuse("--width goes with --print");
    return { kind: "review", file, against, note, json, write };
  }
  if (json || write) throw misuse("--print goes with neither --json nor --write");
  if (note !== undefined) throw misuse("--note goes with a review, not with --print");
  if (width !== undefined && !(/^\d+$/.test(width) && Number(width) >= 20 && Number(width) <= 1000)) {
    throw misuse("--width takes a whole number from 20 to 1000");
  }
  return { kind: "print", file, against, width: width === undefined ? undefined : Number(width) };
}
