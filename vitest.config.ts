import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,tsx}"],
    exclude: ["test/install", "test/agents", "**/node_modules"],
    globalSetup: "test/support/global-setup.ts",
    env: { TZ: "UTC" },
    // Tests mostly wait for the programs that they start, so they get a worker for every core.
    maxWorkers: "100%",
    testTimeout: 120_000,
  },
});
