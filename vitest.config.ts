import { existsSync, readFileSync, statfsSync } from "node:fs";
import { defineConfig, type TestUserConfig } from "vitest/config";

const testsIn = (...folders: string[]): string[] => folders.map((folder) => `test/${folder}/**/*.test.ts`);

// Whatever is in none of these lists is a unit test.
const SCENARIO = testsIn("e2e", "api", "docs", "hosts", "data", "store");
const PROGRAM = [...testsIn("clients/cli", "clients/runner"), "test/docs/guides.test.ts"];
const CALIBRATION = ["looks", "baseline-rates"].map((name) => `test/experiment/stats/${name}.test.ts`);
const FAULT = testsIn("faults");
/** These mock a module, which would outlast the file in a shared process. */
const MOCKING = ["conversion", "disk", "large-experiments", "scratch"].map((name) => `test/faults/${name}.test.ts`);
const OTHER_LANES = testsIn("agents", "aws", "clients/console", "package", "python", "real-model");

const AUDIT = "test/aws/audit.test.ts";

/**
 * With test/aws and test/platform, these use every permission, state and kind of query, as the audit checks, and race
 * the conditional writes. CI runs no other file of test/e2e on moto.
 */
const AWS_SELECTION = [
  "a2a",
  "ag-ui",
  "audit",
  "apply",
  "backlogs",
  "backlogs-concurrency",
  "cors",
  "datasets",
  "desk",
  "erasure",
  "files",
  "job-output",
  "lost-edits",
  "max-concurrency",
  "mcp-desk",
  "parks",
  "reuse-data",
  "runner",
  "runner-agents",
  "runs",
  "structured",
  "sweep-continuation",
  "tools",
  "tracing",
  "usage",
  "webhooks",
].map((name) => `test/e2e/${name}.test.ts`);

/** Tests make thousands of data folders, which cost less in memory. Some also run programs from there. */
function memoryFolder(): { TMPDIR?: string } {
  const isUsable =
    existsSync("/proc/mounts") && /^\S+ \/dev\/shm (?!.*\b(noexec|ro)\b)/m.test(readFileSync("/proc/mounts", "utf8"));
  if (!isUsable || process.env.TMPDIR) return {};
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize > 4e9 ? { TMPDIR: "/dev/shm" } : {};
}

/** Given any certificate, Node parses all of its own as it starts. Only the lanes that reach a registry may need one. */
const NO_CERTIFICATES = { NODE_EXTRA_CA_CERTS: "" };

const COMMON: TestUserConfig = {
  env: NO_CERTIFICATES,
  setupFiles: ["test/support/offline.ts"],
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 25 } },
  // A larger young generation spends less time collecting garbage. V8 would also optimise undici's HTTP parser at the
  // first reply, which costs a short process far more than it saves.
  execArgv: ["--max-semi-space-size=64", "--wasm-tiering-budget=100000000"],
  experimental: { fsModuleCache: true },
};

const IN_MEMORY = { ...NO_CERTIFICATES, ...memoryFolder() };

/** Files take turns in one process, because loading the libraries costs more than most files' tests. */
const SHARED_PROCESS: TestUserConfig = {
  ...COMMON,
  env: IN_MEMORY,
  isolate: false,
  setupFiles: ["test/support/offline.ts", "test/support/shared-process.ts"],
};

/** One more than CI has cores, since a test often waits for a socket, the disk or another process. */
const WORKERS = 3;

const LOCAL: TestUserConfig = {
  maxWorkers: WORKERS,
  projects: [
    {
      test: {
        ...SHARED_PROCESS,
        name: "unit",
        include: ["test/**/*.test.ts"],
        exclude: [...SCENARIO, ...PROGRAM, ...CALIBRATION, ...FAULT, ...OTHER_LANES, "test/bench/**"],
      },
    },
    { test: { ...SHARED_PROCESS, name: "scenario", include: SCENARIO, exclude: PROGRAM } },
    { test: { ...SHARED_PROCESS, name: "program", include: PROGRAM } },
    { test: { ...SHARED_PROCESS, name: "calibration", include: CALIBRATION } },
    { test: { ...SHARED_PROCESS, name: "fault", include: FAULT, exclude: MOCKING } },
    { test: { ...COMMON, env: IN_MEMORY, name: "fault-mocks", include: MOCKING } },
  ],
};

function awsLane(e2e: string[]): TestUserConfig {
  const include = [...e2e, ...testsIn("platform", "aws")];
  return {
    maxWorkers: WORKERS,
    globalSetup: "test/aws/lane/synthesis.ts",
    projects: [
      // Each task is a call to another process, so a scenario takes about ten times as long as it does locally.
      { test: { ...SHARED_PROCESS, name: "scenarios", include, exclude: [AUDIT], testTimeout: 300_000 } },
      { test: { ...COMMON, name: "audit", include: [AUDIT], sequence: { groupOrder: 1 } } },
    ],
  };
}

/** The lanes that need more than Node, each chosen with `--mode`. */
const LANES: Record<string, TestUserConfig> = {
  console: { ...SHARED_PROCESS, maxWorkers: WORKERS, include: testsIn("clients/console") },
  package: { ...COMMON, env: {}, include: testsIn("package"), testTimeout: 600_000, hookTimeout: 900_000 },
  python: { ...COMMON, env: {}, include: testsIn("python"), testTimeout: 600_000 },
  model: {
    ...COMMON,
    include: testsIn("real-model"),
    globalSetup: "test/real-model/lane/install.ts",
    testTimeout: 900_000,
    hookTimeout: 300_000,
    expect: { requireAssertions: true, poll: { timeout: 300_000, interval: 100 } },
  },
  agents: { ...COMMON, include: testsIn("agents"), testTimeout: 300_000 },
  aws: awsLane(AWS_SELECTION),
  "aws-all": awsLane(testsIn("e2e")),
};

export default defineConfig(({ mode }) => ({ test: { maxWorkers: 2, ...(LANES[mode] ?? LOCAL) } }));
