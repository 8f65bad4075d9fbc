// `npm run demo`: real Pi with the extension, in a scratch project, against a scripted model on loopback.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { SAMPLE_PROJECT } from "./sample-project.js";
import { startScriptedModel } from "./scripted-model.js";
import { TASK, tellStory } from "./story.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

const BANNER = `export default (pi) => pi.on("session_start", ({ reason }, { ui }) => {
  ui.setWidget("demo", [
    ui.theme.fg("warning", "Demo with a scripted model: no key, no network, a scratch project."),
    ui.theme.fg("muted", "Enter sends the task. Then c comments, f sends feedback, a approves, T verifies."),
  ]);
  if (reason === "startup") ui.setEditorText("/plan ${TASK}");
});`;

const scratch = mkdtempSync(join(tmpdir(), "plan-review-demo-"));
const model = await startScriptedModel(tellStory, 20);
const provider = { baseUrl: model.baseUrl, api: "openai-completions", apiKey: "unused", models: [{ id: "scripted" }] };
const files: Record<string, string> = {
  "agent/models.json": JSON.stringify({ providers: { demo: provider } }),
  "agent/settings.json": JSON.stringify({ quietStartup: true }),
  "banner.ts": BANNER,
  ...Object.fromEntries(Object.entries(SAMPLE_PROJECT).map(([path, content]) => [`project/${path}`, content])),
};

try {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    writeFileSync(join(scratch, path), content);
  }
  // The check sees what a shell command changed only in a repository. Without git it says so.
  spawnSync("git", ["init", "--quiet"], { cwd: join(scratch, "project") });
  const pi = join(root, "node_modules/@mariozechner/pi-coding-agent/dist/cli.js");
  const flags = [
    "--offline",
    "--no-skills",
    "--no-context-files",
    "--model",
    "demo/scripted",
    "-e",
    root,
    "-e",
    join(scratch, "banner.ts"),
  ];
  const child = spawn(process.execPath, [pi, ...flags, ...process.argv.slice(2)], {
    cwd: join(scratch, "project"),
    env: { ...process.env, PI_CODING_AGENT_DIR: join(scratch, "agent") },
    stdio: "inherit",
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  [process.exitCode] = await once(child, "exit");
} finally {
  model.close();
  rmSync(scratch, { recursive: true, force: true });
}
