import { defineConfig } from "vitest/config";

// Apart from `npm test`, because installing needs the npm registry.
export default defineConfig({
  test: { include: ["test/install/*.test.ts"], strictTags: false, testTimeout: 600_000, hookTimeout: 600_000 },
});
