import { defineConfig } from "vitest/config";

// Apart from `npm test`, because these need the real agents. One at a time, as each would see the others' processes.
export default defineConfig({
  test: {
    include: ["test/agents/*.test.ts"],
    strictTags: false,
    fileParallelism: false,
    env: { TEST_PATIENCE_MS: process.env.TEST_PATIENCE_MS ?? "120000" },
    testTimeout: 300_000,
    hookTimeout: 60_000,
  },
});
