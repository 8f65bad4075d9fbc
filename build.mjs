// Builds dist/. A git install runs this without dev dependencies, so it can count on esbuild alone.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { build } from "esbuild";

/** Parts of Ink that must not run inside a host. */
const STUBS = {
  "react-devtools-core": "export default {};",
  ws: "export default {};",
  // The hosts own the process and its signals. This would end it before they had restored the terminal.
  "signal-exit": "export default () => () => {};",
};

const stubs = {
  name: "stubs",
  setup(builder) {
    const filter = new RegExp(`^(${Object.keys(STUBS).join("|")})$`);
    builder.onResolve({ filter }, ({ path }) => ({ path, namespace: "stub" }));
    builder.onLoad({ filter: /./, namespace: "stub" }, ({ path }) => ({ contents: STUBS[path] }));
  },
};

const common = { bundle: true, platform: "node", format: "esm", target: "node20", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });

// The extension is split on its own and kept small, because each chunk that it loads adds to Pi's start-up.
for (const entryPoints of [
  { extension: "src/pi/extension.ts" },
  { cli: "src/cli/main.ts", controller: "src/review/index.ts" },
]) {
  await build({
    ...common,
    entryPoints,
    outdir: "dist",
    outExtension: { ".js": ".mjs" },
    chunkNames: "chunks/[name]-[hash]",
    splitting: true,
    minifyWhitespace: true,
    minifySyntax: true,
    define: { "process.env.NODE_ENV": '"production"', "process.env.DEV": '"false"' },
    // For the CommonJS libraries in the bundle.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    plugins: [stubs],
  });
}
chmodSync("dist/cli.mjs", 0o755);

await build({
  ...common,
  entryPoints: ["src/pi/entry.ts"],
  outfile: "dist/index.ts",
  packages: "external",
  plugins: [
    {
      name: "extension",
      setup: (builder) =>
        builder.onResolve({ filter: /extension\.js$/ }, () => ({ path: "./extension.mjs", external: true })),
    },
  ],
});

// The controller's type declarations need dev dependencies, and Pi has no use for them.
if (existsSync("node_modules/@types/node")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}
