import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";
import { BUNDLED_EARLY_PI, EARLY_PI } from "./hosts.js";

/** Extensions get Pi's packages from the bundle, as they do in Pi's own single-file program. */
const packagesFromBundle = {
  name: "packages-from-bundle",
  setup(builder) {
    builder.onLoad({ filter: /extensions[\\/]loader\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("alias: getAliases()", "virtualModules: VIRTUAL_MODULES"),
    }));
  },
};

/** Pi 0.73 spends most of its start on finding its modules. Joined into a few files, it starts in under half the time. */
export async function bundleEarlyPi() {
  const folder = dirname(BUNDLED_EARLY_PI.cli);
  if (existsSync(folder)) return;
  mkdirSync(dirname(folder), { recursive: true });
  const unfinished = mkdtempSync(`${folder}-`);
  await build({
    entryPoints: [EARLY_PI.cli],
    outdir: unfinished,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    // These load files of their own, or packages that are not installed.
    external: ["jiti", "koffi", "@silvia-odwyer/photon-node", "@mistralai/*"],
    banner: {
      js: 'import { createRequire as __require0 } from "node:module"; const require = __require0(import.meta.url);',
    },
    plugins: [packagesFromBundle],
    logLevel: "error",
  });
  renameSync(unfinished, folder);
}
