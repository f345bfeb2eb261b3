import { existsSync } from "node:fs";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { housekeepingHandler } from "../../functions/housekeeping.ts";
import { type Backend, type BackendOptions, startBackend } from "../../lib/hosts/local/backend.ts";
import { lambdaContext } from "../../lib/hosts/local/context.ts";
import type { LogFields, Platform } from "../../lib/platform/platform.ts";
import { TOOL_ARN } from "../aws/lane/account.ts";

/** A running Consort. The scenarios in test/e2e know no more of it than this, so they run in either lane. */
export type Deployment = {
  url: string;
  apiKey: string;
  /** The deployment's table, blobs, secrets and workflows, for looking behind the API. */
  platform: Pick<Platform, "table" | "blobs" | "secrets" | "workflows">;
  /** Every line that the functions logged. */
  logs: string[];
  /** The size in bytes of every payload into and out of a state machine's tasks. */
  payloadBytes: number[];
  /** The text of every object under a folder, by key. */
  objects(folder: string): Promise<Map<string, string>>;
  /** One pass of housekeeping, as its schedule would start it. */
  runHousekeeping(event?: { retentionDays?: number; rationChecks?: boolean }): Promise<void>;
  /** Has `handler` answer for the one Lambda function that the deployment allows as a tool, and gives its ARN. */
  standInForTool(handler: (event) => unknown): string;
  close(): Promise<void>;
};

export type LocalDeployment = Deployment & { backend: Backend; folder: string };

async function objectsIn(root: string, prefix: string): Promise<Map<string, string>> {
  const objects = new Map<string, string>();
  if (!existsSync(root)) return objects;
  try {
    const entries = await readdir(root, { recursive: true, withFileTypes: true });
    const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
    for (const path of paths.filter((path) => path.startsWith(join(root, prefix)))) {
      objects.set(path.slice(root.length + 1), await readFile(path, "utf8"));
    }
    return objects;
  } catch (error) {
    // Something was deleted during the walk.
    if (error.code === "ENOENT") return objectsIn(root, prefix);
    throw error;
  }
}

export async function startLocalDeployment(options: Partial<BackendOptions> = {}): Promise<LocalDeployment> {
  const folder = options.folder ?? (await mkdtemp(join(tmpdir(), "consort-test-")));
  const logs: string[] = [];
  const payloadBytes: number[] = [];
  const write = (message: string, fields?: LogFields) => void logs.push(JSON.stringify({ message, ...fields }));
  const { intercept = (invoke) => invoke } = options;
  const invocations = new Set<Promise<unknown>>();
  let tool: (event) => unknown;
  const backend = await startBackend({
    toolFunctions: {
      allowed: [TOOL_ARN],
      invoke: async (_, event) => ({ failed: false, payload: JSON.stringify(await tool(event)) }),
    },
    env: {},
    housekeeping: false,
    log: { info: write, warn: write, error: write },
    ...options,
    folder,
    intercept: (invoke) =>
      intercept(async (task, payload) => {
        const invocation = invoke(task, payload);
        invocations.add(invocation);
        const result = await invocation.finally(() => invocations.delete(invocation));
        payloadBytes.push(...[payload, result].map((value) => Buffer.byteLength(JSON.stringify(value))));
        // The interpreter's Wait state has a timer of its own, so a test's clock must do the waiting before it.
        if (!options.clock || result?.outcome !== "wait") return result;
        await options.clock.sleep(result.waitSeconds * 1000, backend.platform.closing);
        return { ...result, waitSeconds: 0 };
      }),
  });
  return {
    ...backend,
    backend,
    folder,
    logs,
    payloadBytes,
    objects: (prefix) => objectsIn(join(folder, "blobs"), prefix),
    standInForTool(handler) {
      tool = handler;
      return TOOL_ARN;
    },
    runHousekeeping: (event = {}) => housekeepingHandler(backend.platform)(event, lambdaContext("housekeeping")),
    async close() {
      await backend.close();
      // The backend doesn't know of the deliveries that a test adds, and they may still write to the folder.
      await Promise.allSettled(invocations);
      if (!options.folder) await rm(folder, { recursive: true, force: true });
    },
  };
}

/** The synthesised stack in moto under `npm run test:aws`, and otherwise the local backend. */
export async function startDeployment(local?: Partial<BackendOptions>): Promise<Deployment> {
  const { inject } = await import("vitest");
  if (!inject("assembly")) return startLocalDeployment(local);
  const { startAwsDeployment } = await import("../aws/lane/deployment.ts");
  return startAwsDeployment();
}
