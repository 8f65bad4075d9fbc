import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    exclude: ["test/install", "test/agents", "**/node_modules"],
    globalSetup: "test/support/global-setup.ts",
    isolate: false,
    setupFiles: "test/support/each-file.ts",
    tags: [
      { name: "slow", description: "Left to `npm run test:full`: it starts a host or the sandbox, or takes seconds" },
      { name: "quick", description: "Run by `npm test`, although it stands among slow tests" },
    ],
    env: { TZ: "UTC" },
    // Tests often wait for the programs that they start, so one more worker than cores keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 300_000,
    // Removing a scratch folder of ten thousand files takes a while on a busy machine.
    hookTimeout: 120_000,
  },
});
