import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/aws/**", "test/bench/**", "test/clients/console/**", "test/package/**", "test/real-model/**"],
    setupFiles: ["test/support/offline.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 25 } },
  },
});
