// Builds dist/. A git install runs this without dev dependencies, so it can count on esbuild alone.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const NO_TEXT = '() => { throw new Error("Draw text with <Rows>: the bundled Ink cannot."); }';

const STRING_WIDTH = JSON.stringify(fileURLToPath(import.meta.resolve("string-width")));

const STUBS = {
  // marked-terminal imports these for code, tables and emoji, which it is never asked to draw.
  "cli-highlight": "export const highlight = undefined;",
  "cli-table3": "export default undefined;",
  "node-emoji": "export const get = undefined;",
  // Parts of Ink that must not run inside a host.
  "react-devtools-core": "export default {};",
  ws: "export default {};",
  // Ink measures and cuts text with these. Under a host it only lays out boxes: see components/Rows.tsx.
  "wrap-ansi": `export default ${NO_TEXT};`,
  "cli-truncate": `export default ${NO_TEXT};`,
  "slice-ansi": `export default ${NO_TEXT};`,
  "@alcalzone/ansi-tokenize": `export const tokenize = ${NO_TEXT}, styledCharsFromTokens = tokenize, styledCharsToString = tokenize;`,
  // Its tables take a tenth of the command's start, and Latin text needs none, so it is set up on first use.
  "string-width": `export default (...values) => require(${STRING_WIDTH}).default(...values);`,
  // The hosts own the process and its signals. This would end it before they had restored the terminal.
  "signal-exit": "export default () => () => {};",
};

const stubs = {
  name: "stubs",
  setup(builder) {
    const filter = new RegExp(`^(${Object.keys(STUBS).join("|")})$`);
    builder.onResolve({ filter }, ({ path }) => ({ path, namespace: "stub" }));
    builder.onLoad({ filter: /./, namespace: "stub" }, ({ path }) => ({ contents: STUBS[path], resolveDir: "." }));
  },
};

/** Yoga would `fetch` its own embedded code, and loading Node's HTTP client takes a sixth of the command's start. */
const yogaWithoutFetch = {
  name: "yoga-without-fetch",
  setup(builder) {
    builder.onLoad({ filter: /yoga-wasm-base64-esm\.js$/ }, ({ path }) => ({
      contents: `const fetch = undefined; ${readFileSync(path, "utf8")}`,
    }));
  },
};

const EXTENSION = resolve("src/pi/extension.ts");

/**
 * esbuild makes a chunk for each set of entry points that share a module, and each chunk adds to Pi's start-up.
 * When every lazy part imports the whole extension, all that is needed at start-up falls into one.
 */
const oneStartUpChunk = {
  name: "one-start-up-chunk",
  setup(builder) {
    builder.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" && resolveDir.startsWith(resolve("src"))
        ? { path: relative(".", resolve(resolveDir, path)), namespace: "lazy" }
        : undefined,
    );
    builder.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import ${JSON.stringify(EXTENSION)}; export * from ${JSON.stringify(resolve(path))};`,
      resolveDir: ".",
    }));
  },
};

const common = { bundle: true, platform: "node", format: "esm", target: "node20", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });

// The extension is built on its own, so that sharing code with the command does not split it further.
for (const entryPoints of [{ extension: EXTENSION }, { cli: "src/cli/start.ts", controller: "src/review/index.ts" }]) {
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
    plugins: [stubs, yogaWithoutFetch, ...(entryPoints.extension ? [oneStartUpChunk] : [])],
  });
}
chmodSync("dist/cli.mjs", 0o755);
copyFileSync("src/cli/hook.sh", "dist/hook.sh");

// The controller's type declarations need dev dependencies, and Pi has no use for them.
if (existsSync("node_modules/@types/node")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}
