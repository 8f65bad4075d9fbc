// Test files share a process, so that Ink, React and the other libraries load once. This keeps them apart.
import { afterAll, vi } from "vitest";

// No `afterAll` runs for a file whose tests are all skipped, and what it loaded may hold its mocks.
vi.resetModules();

afterAll(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});
