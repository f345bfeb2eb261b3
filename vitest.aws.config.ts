import { defineConfig } from "vitest/config";
import local from "./vitest.config.ts";

const AUDIT = "test/aws/unused-grants.test.ts";
const SCENARIOS = ["test/e2e/**/*.test.ts", "test/platform/**/*.test.ts", "test/aws/**/*.test.ts"];

export default defineConfig({
  test: {
    globalSetup: "test/aws/lane/synthesis.ts",
    projects: [
      { test: { ...local.test, name: "scenarios", include: SCENARIOS, exclude: [AUDIT] } },
      { test: { ...local.test, name: "audit", include: [AUDIT], exclude: [], sequence: { groupOrder: 1 } } },
    ],
  },
});
