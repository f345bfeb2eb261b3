import { readdirSync, readFileSync, statSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { BackendOptions } from "../../lib/hosts/local/backend.ts";
import { writePrivate } from "../../lib/platform/local/files.ts";
import { apiOf } from "../support/api.ts";
import { COHORT, SPLIT } from "../support/data-team.ts";
import { addDataset } from "../support/datasets.ts";
import { type LocalDeployment, startLocalDeployment } from "../support/deployment.ts";
import { startFakeProvider } from "../support/fake-provider/index.ts";
import { startMcpServer } from "../support/mcp-server.ts";
import { PRICES } from "../support/world.ts";
import type { Scenario } from "./scenarios.ts";

/** The files of a data folder that holds the dataset `cohort`. Copying them is far quicker than registering it again. */
let cohortFiles: Promise<[path: string, bytes: Buffer][]> | undefined;

async function registerCohort(): NonNullable<typeof cohortFiles> {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  const deployment = await startLocalDeployment({ folder });
  try {
    await addDataset(
      apiOf(() => deployment),
      "cohort",
      COHORT,
      SPLIT,
    ).finally(deployment.close);
    // Not SQLite's log and its index, which hold nothing by now and may vanish at any moment.
    const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
      (path) => !/-(wal|shm)$/.test(path),
    );
    return paths
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path))]);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A scenario on a data folder and a provider of its own, under backends that can be swapped. */
export async function openTrial(scenario: Scenario) {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  const fake = await startFakeProvider(scenario.respond);
  const mcp = await startMcpServer(scenario.tools ?? {});
  let deployment: LocalDeployment | undefined;
  const api = apiOf(() => deployment);
  if (scenario.hasCohort) {
    cohortFiles ??= registerCohort();
    for (const [path, bytes] of await cohortFiles) await writePrivate(join(folder, path), bytes);
  }

  return {
    api,
    fake,
    mcp,
    deployment: () => deployment,
    async boot(options: Partial<BackendOptions> = {}) {
      await deployment?.close();
      deployment = await startLocalDeployment({ ...options, folder });
    },
    async halt() {
      await deployment?.close();
      deployment = undefined;
    },
    /** All that a client does to get a run. Like a careful client's, it can be repeated after a failure. */
    async submit(): Promise<string> {
      await api.ok("PUT", "/v1/connections/fake", { ...fake.connection(), prices: PRICES });
      if (scenario.tools) await api.ok("PUT", "/v1/connections/box", mcp.connection());
      for (const child of scenario.children ?? []) await api.publish(child);
      const protocol = await api.publish({ ...scenario.protocol, name: "trial" });
      return (await api.ok("POST", "/v1/runs", { protocol }, { headers: { "idempotency-key": "trial" } })).id;
    },
    /** What a user can tell of a run, less its times. */
    async outcome(id: string) {
      const { status, revision, output, fields, error, nodes, usage } = await api.wait(id);
      const transcript = (await api.transcript(id)).map(({ createdAt: _, ...message }) => message);
      const { slots } = await api.get(`/v1/runs/${id}/workspace`);
      const versions = Object.values(slots).flatMap((slot) =>
        slot.versions.map((version) => [version.id, version.name]),
      );
      return { status, revision, output, fields, error, nodes, usage, transcript, versions };
    },
    async close() {
      await deployment?.close();
      await Promise.all([fake.close(), mcp.close()]);
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** A trial that is booted, and closed when the test ends. */
export async function trialOf(scenario: Scenario, options?: Partial<BackendOptions>) {
  const trial = await openTrial(scenario);
  onTestFinished(trial.close);
  await trial.boot(options);
  return trial;
}

export async function undisturbed(scenario: Scenario, options?: Partial<BackendOptions>) {
  const trial = await openTrial(scenario);
  try {
    await trial.boot(options);
    const outcome = await trial.outcome(await trial.submit());
    if (outcome.error) throw new Error(`The scenario fails by itself: ${outcome.error.message}`);
    return outcome;
  } finally {
    await trial.close();
  }
}
