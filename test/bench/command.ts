import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../support/hosts.js";
import { HOST, inTurns, inWorld, planOf, type Row, WIDE } from "./support.js";

/** Minified and without Ink's developer tools, as our own bundle is. */
function bundleBaseline(outfile: string) {
  return build({
    entryPoints: [`${ROOT}/test/bench/smallest-ink.ts`],
    outfile,
    bundle: true,
    minify: true,
    platform: "node",
    format: "esm",
    define: { "process.env.NODE_ENV": '"production"', "process.env.DEV": '"false"' },
    banner: { js: 'import { createRequire as __cr } from "node:module"; const require = __cr(import.meta.url);' },
    plugins: [
      {
        name: "no-devtools",
        setup(builder) {
          builder.onResolve({ filter: /^(?:react-devtools-core|ws)$/ }, ({ path }) => ({ path, namespace: "stub" }));
          builder.onLoad({ filter: /./, namespace: "stub" }, () => ({ contents: "export default {};" }));
        },
      },
    ],
  });
}

export function command(): Promise<Row[]> {
  return inWorld(async (world) => {
    const smallest = join(world.folder, "smallest-ink.mjs");
    await bundleBaseline(smallest);
    const firstFrameOf = (program: string) => async () => {
      const start = performance.now();
      const terminal = world.terminal(HOST.node, [program, "plan.md"], WIDE);
      const drawnAt = await new Promise<number>((resolve, reject) => {
        terminal.pty.onData(() => terminal.raw.includes("line 1/") && resolve(performance.now()));
        void terminal.exited.then(() => reject(new Error(`No frame from ${program}:\n${terminal.raw}`)));
      });
      await terminal.kill();
      return drawnAt - start;
    };
    const rows: Row[] = [];
    for (const kibibytes of [8, 64]) {
      world.write("plan.md", planOf(kibibytes));
      const [ours, baseline] = await inTurns(15, [`${ROOT}/dist/cli.mjs`, smallest].map(firstFrameOf));
      const measure = `\`plan-review\` to its first frame, ${kibibytes} KiB, against the smallest Ink program`;
      rows.push({ measure, ours, baseline, unit: "ms", ratio: 1.25, aim: 1.1 });
    }
    return rows;
  });
}
