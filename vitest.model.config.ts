import { defineConfig } from "vitest/config";
import base from "./vitest.config.ts";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/real-model/**/*.test.ts"],
    exclude: [],
    globalSetup: "test/real-model/lane/install.ts",
    testTimeout: 900_000,
    hookTimeout: 300_000,
    expect: { requireAssertions: true, poll: { timeout: 300_000, interval: 100 } },
  },
});
