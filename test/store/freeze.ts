// Writes a fixture of the current stored format: every item and object that one of each kind of run leaves behind,
// with what the API answers about them.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { ScanCommand } from "@aws-sdk/client-dynamodb";
import "../support/offline.ts";
import { SCENARIOS } from "../faults/scenarios.ts";
import { openTrial } from "../faults/trial.ts";
import { chain } from "../support/protocols.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { abridged } from "./abridged.ts";

const scenarios = Object.values(SCENARIOS);
const tools = Object.assign({}, ...scenarios.map((scenario) => scenario.tools));
const trial = await openTrial({ ...scenarios[0], tools, hasCohort: true });
let dynamodb;
await trial.boot({
  instrument(platform, client) {
    dynamodb = client;
    return platform;
  },
});
const { api, fake } = trial;

const ids = [await trial.submit()];
await api.wait(ids[0]);
for (const { protocol, respond } of scenarios.slice(1)) {
  fake.respond = respond;
  ids.push((await api.run(protocol)).id);
}
fake.respond = ({ model }) => (model === "judge" ? '{"score": 4}' : "Said.");
const sweeps = sweepsOf(api);
const judge = { model: "fake/judge", rubric: "Is it clear?", scale: [1, 5] };
const experiment = await sweeps.define(chain(["a"]), { factors: TONE, metrics: { Clear: { judge } } });
const sweep = await sweeps.sweep(experiment);
await api.ok("PUT", "/v1/schedules/nightly", { cron: "0 3 * * *", target: { experiment } });
fake.respond = ({ system }) => (system === "a" ? "Kept." : { error: { status: 401 } });
const paused = await api.run(chain(["a", "b"]));
await api.ok("PUT", "/v1/protocols/trial", { name: "trial", model: "fake/model", ...chain(["a"]) });
const { key } = await api.ok("POST", "/v1/keys", { name: "reader", scopes: ["read"] });
while (await trial.deployment().backend.isBusy()) await sleep(10);

const paths = ["/v1/protocols/trial", "/v1/protocols/trial/revisions/1", "/v1/datasets/cohort", "/v1/runs"];
paths.push(`/v1/experiments/${experiment}`, `/v1/experiments/${experiment}/results`, `/v1/sweeps/${sweep.id}`);
for (const id of [...ids, paused.id]) {
  const nodes = Object.keys((await api.get(`/v1/runs/${id}`)).nodes).flatMap((node) => [node, `${node}/steps`]);
  paths.push(
    ...["", "/transcript", "/workspace", ...nodes.map((node) => `/nodes/${node}`)].map((end) => `/v1/runs/${id}${end}`),
  );
}
const answers = {};
for (const path of paths) answers[path] = abridged(await api.get(path));

const root = join(trial.deployment().folder, "blobs");
const objects = {};
for (const entry of await readdir(root, { recursive: true, withFileTypes: true })) {
  const file = join(entry.parentPath, entry.name);
  if (entry.isFile()) objects[relative(root, file)] = gzipSync(await readFile(file)).toString("base64");
}
const { Items: items } = await dynamodb.send(new ScanCommand({ TableName: "consort" }));
await trial.close();
await writeFile(
  process.argv[2],
  `${JSON.stringify({ key, pausedRun: paused.id, items, objects, answers }, null, 1)}\n`,
  { flag: "wx" },
);
