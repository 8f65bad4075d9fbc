import { Refusal } from "../core/refusal.js";
import type { Location, Workspace } from "../core/workspace.js";

export const CITING_PLAN = `# Plan: Retry failed uploads

> [!WARNING]
> \`src/upload.ts:6-8\` swallows every error today.

1. Create \`src/retry.ts\`, with its limits in \`config.ts\`.
2. Log each try through \`src/log.ts\`.
3. Cover it under \`test/\`.

\`\`\`mermaid
flowchart LR
  A[Read the file] --> B[Send it to the server] --> C{Did it fail?}
  C -->|yes| D[Wait, then try again] --> E[Give up after five tries]
\`\`\`
`;

const FILES = new Map(
  Object.entries({
    "src/upload.ts": `import { send } from "./client.js";

export async function upload(file: File): Promise<void> {
  try {
    await send(file);
  } catch {
    // The next sync picks it up.
  }
}
`,
    "src/config.ts": "export const TIMEOUT_MS = 30_000;\n",
    "src/logger.ts": "export const log = console.error;\n",
    "test/upload.test.ts": 'test.todo("uploads a file");\n',
  }),
);
const PATHS = [...FILES.keys()];

function locate(name: string): Location {
  const path = PATHS.find((each) => `/${each}`.endsWith(`/${name}`));
  if (path) return { kind: "file", path, modifiedAt: path.endsWith("config.ts") ? Number.POSITIVE_INFINITY : 0 };
  return name.endsWith("/") ? { kind: "folder", path: name } : { kind: "absent", hasFirstFolder: true };
}

/** The files that `CITING_PLAN` is about, held in memory. One has been renamed since, and one changed. */
export const SAMPLE_WORKSPACE: Workspace = {
  locate: async (names) => new Map(names.map((name) => [name, locate(name)])),
  async open(path) {
    const text = FILES.get(path);
    if (text !== undefined) return { kind: "file", text };
    const names = PATHS.flatMap((each) => (each.startsWith(path) ? each.slice(path.length) : []));
    if (names.length === 0) throw new Refusal(`Cannot read ${path}: no such file or directory.`);
    return { kind: "folder", names };
  },
  complete: async (query, limit) => PATHS.filter((path) => path.includes(query)).slice(0, limit),
};
