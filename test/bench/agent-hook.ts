import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../support/hosts.js";
import { HOST, inTurns, inWorld, type Row } from "./support.js";

/** What each turn costs in another agent while no plan is approved. Only Codex's hook starts Node, to search its transcript. */
export function agentHook(): Promise<Row[]> {
  return inWorld(async (world) => {
    const line = (turn_id: string) => `${JSON.stringify({ payload: { turn_id, text: "word ".repeat(200) } })}\n`;
    world.write("transcript.jsonl", line("earlier").repeat(2000) + line("this-turn"));
    world.write("empty.js", "");
    const transcript_path = join(world.project, "transcript.jsonl");
    const event = {
      hook_event_name: "Stop",
      session_id: "s",
      turn_id: "this-turn",
      cwd: world.project,
      transcript_path,
    };
    const timed =
      ([program, ...args]: string[], expected: string) =>
      () => {
        const start = performance.now();
        const { stdout } = spawnSync(program, args, {
          cwd: world.project,
          env: world.env,
          input: JSON.stringify(event),
        });
        if (String(stdout) !== expected) throw new Error(`The hook printed ${stdout}`);
        return performance.now() - start;
      };
    const hookOf = (agent: string, when: string) =>
      timed(["/bin/sh", `${ROOT}/dist/hook.sh`, when, HOST.node, `${ROOT}/dist/cli.mjs`, "hook", agent], "{}\n");
    const [baseline, claude, codex] = await inTurns(41, [
      timed([HOST.node, "empty.js"], ""),
      hookOf("claude", "follow-up"),
      hookOf("codex", "always"),
    ]);
    const row = { baseline, unit: "ms", ratio: 1.5 };
    return [
      { measure: "Claude Code's hook for a turn with no plan, against a bare start of Node", ours: claude, ...row },
      { measure: "The same for Codex, with a transcript of 2 MB", ours: codex, ...row },
    ];
  });
}
