import { setTimeout as sleep } from "node:timers/promises";
import type { BackendOptions } from "../../lib/hosts/local/backend.ts";
import { SCENARIOS } from "../faults/scenarios.ts";
import { openTrial } from "../faults/trial.ts";
import type { Api } from "../support/api.ts";
import type { LocalDeployment } from "../support/deployment.ts";
import { chain } from "../support/protocols.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { abridged } from "./abridged.ts";

export const JUDGE = { model: "fake/judge", rubric: "Is it clear?", scale: [1, 5] };

/** A trial with a run of each scenario, a sweep, a schedule and a paused run, and the paths that show them. */
export async function trialWithRuns(options?: Partial<BackendOptions>) {
  const scenarios = Object.values(SCENARIOS);
  const tools = Object.assign({}, ...scenarios.map((scenario) => scenario.tools));
  const trial = await openTrial({ ...scenarios[0], tools, hasCohort: true });
  await trial.boot(options);
  const { api, fake } = trial;

  const ids = [await trial.submit()];
  await api.wait(ids[0]);
  for (const { protocol, respond } of scenarios.slice(1)) {
    fake.respond = respond;
    ids.push((await api.run(protocol)).id);
  }
  fake.respond = ({ model }) => (model === "judge" ? '{"score": 4}' : "Said.");
  const sweeps = sweepsOf(api);
  const experiment = await sweeps.define(chain(["a"]), { factors: TONE, metrics: { Clear: { judge: JUDGE } } });
  const sweep = await sweeps.sweep(experiment);
  await api.ok("PUT", "/v1/schedules/nightly", { cron: "0 3 * * *", target: { experiment } });
  fake.respond = ({ system }) => (system === "a" ? "Kept." : { error: { status: 401 } });
  const paused = await api.run(chain(["a", "b"]));
  await api.ok("PUT", "/v1/protocols/trial", { name: "trial", model: "fake/model", ...chain(["a"]) });
  const { key } = await api.ok("POST", "/v1/keys", { name: "reader", scopes: ["read"] });
  await atRest(trial.deployment());

  const paths = ["/v1/protocols/trial", "/v1/protocols/trial/revisions/1", "/v1/datasets/cohort", "/v1/runs"];
  paths.push(`/v1/experiments/${experiment}`, `/v1/experiments/${experiment}/results`, `/v1/sweeps/${sweep.id}`);
  for (const id of [...ids, paused.id]) paths.push(...(await pathsOfRun(api, id)));
  return { trial, key, pausedRun: paused.id, paths };
}

async function atRest({ backend }: LocalDeployment) {
  while (await backend.isBusy()) await sleep(10);
}

export async function pathsOfRun(api: Api, id: string) {
  const run = await api.get(`/v1/runs/${id}`);
  const nodes = Object.keys(run.nodes).flatMap((node) => [node, `${node}/steps`]);
  const ends = ["", "/transcript", ...(run.backlog ? [] : ["/workspace"]), ...nodes.map((node) => `/nodes/${node}`)];
  return ends.map((end) => `/v1/runs/${id}${end}`);
}

/** What the API says at each path. */
export async function answersAt(api: Api, paths: Iterable<string>) {
  const answers = {};
  for (const path of paths) {
    const { status, text, body = text } = await api.send("GET", path);
    if (status !== 200) throw new Error(`GET ${path} answered ${status}: ${text}`);
    answers[path] = abridged(body);
  }
  return answers;
}
