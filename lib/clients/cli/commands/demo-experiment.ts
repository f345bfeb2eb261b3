import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { bundledFile } from "../../../hosts/local/package.ts";
import { ApiError, type Run } from "../../client/index.ts";
import type { Cli } from "../cli.ts";
import { printEffects, putExperiment, readDesign, unfinishedSweep } from "../experiments.ts";
import { EXIT, refusal, unlessMissing } from "../failure.ts";
import { readDataset } from "../files/dataset.ts";
import { readExperimentFile } from "../files/experiment-file.ts";
import { registerDataset } from "../follow/dataset.ts";
import { cancelSweep, launchSweep } from "../follow/sweep.ts";
import { writeReport } from "../report.ts";
import { startRequest } from "../sweep-flags.ts";
import { type Design, designSummary } from "../text/experiment.ts";

export const DEMO_RUNS = 24;
export const DEMO_CAP_USD = 1;

const EXPERIMENT = "consort-demo";
const DATASET = "speech-brief-audiences";

export function exampleFile(name: string): string {
  return bundledFile("examples", "speech-brief", name);
}

/** Sweeps the team that made `run`. Returns the experiment's name and its report's path, if the sweep finished. */
export async function demoExperiment(cli: Cli, run: Run): Promise<{ name: string; report: string } | undefined> {
  await addAudiences(cli);
  const { name, before } = await freeName(cli, run.protocol);
  // An earlier demo may have used another model, so its sweep is cancelled, not resumed.
  const unfinished = await unfinishedSweep(cli, before);
  if (unfinished) await cancelSweep(cli, unfinished.id);

  const file = await readExperimentFile(exampleFile("experiment.yaml"));
  const document = { ...file.document, revision: run.revision };
  cli.terminal.note(...designSummary(await putExperiment(cli, { ...file, name, document })));
  await sweepUnderCap(cli, name, run.scripted);
  if (cli.exitCode !== EXIT.finished) return undefined;

  const design = await readDesign(cli, name);
  await printEffects(cli, design);
  const report = join(cli.folder, `${name}.html`);
  await mkdir(cli.folder, { recursive: true, mode: 0o700 });
  await writeReport(cli, design, report);
  return { name, report };
}

async function sweepUnderCap(cli: Cli, name: string, isScripted: boolean): Promise<void> {
  const options = { concurrency: isScripted ? 12 : 4, maxRuns: DEMO_RUNS };
  try {
    await launchSweep(cli, startRequest(name, { ...options, costUsd: isScripted ? undefined : DEMO_CAP_USD }), {});
  } catch (error) {
    const isUnpriced = error instanceof ApiError && error.problem.errors?.every(({ path }) => path === "costUsd");
    if (!isUnpriced) throw error;
    cli.terminal.warn("The model has no known price, so only the number of runs is capped.");
    await launchSweep(cli, startRequest(name, options), {});
  }
}

/** A dataset that already has the name is left as it is. */
async function addAudiences(cli: Cli): Promise<void> {
  const params = { path: { name: DATASET } };
  const known = await unlessMissing(cli.connect().request((client) => client.GET("/v1/datasets/{name}", { params })));
  if (known?.status === "ready") return;
  const version = await registerDataset(cli, await readDataset(DATASET, exampleFile("audiences.csv"), {}));
  if (version.status !== "ready") throw refusal(500, version.error ?? "The example's audiences could not be read");
}

/** An experiment on another protocol is the user's, and is left alone. */
async function freeName(cli: Cli, protocol: string): Promise<{ name: string; before?: Design }> {
  for (let number = 1; ; number++) {
    const name = number === 1 ? EXPERIMENT : `${EXPERIMENT}-${number}`;
    const before = await unlessMissing(readDesign(cli, name));
    if (!before || (before.protocol === protocol && !before.locked)) return { name, before };
  }
}
