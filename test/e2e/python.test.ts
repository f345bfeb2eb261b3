import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { fastForward, useWorldWithClock } from "../support/clock.ts";
import { accept, COHORT, IMPUTE, SPLIT, stagedNode, transform, use, working } from "../support/data-team.ts";
import { addDataset } from "../support/datasets.ts";
import { openPool, pythonProtocol } from "../support/pool.ts";
import { withBlock } from "../support/protocols.ts";
import { makeRepository } from "../support/repository.ts";

const { api, fake, deployment } = useWorldWithClock();
beforeAll(() => addDataset(api, "cohort", COHORT, SPLIT));

const python = (...lines: string[]) => ({
  language: "python",
  code: ["def main(given):", ...lines.map((line) => `    ${line}`)].join("\n"),
});

/** The built `consort runner`, in a pool of its own, once it has asked for work. */
async function startRunner(flags = ["--allow-scripts"], config: object = {}) {
  const pool = await openPool(api);
  const cwd = await mkdtemp(join(tmpdir(), "consort-test-"));
  await writeFile(join(cwd, "consort-runner.yaml"), JSON.stringify({ pool: pool.name, name: "lab", ...config }));
  const env = { CONSORT_URL: deployment().url, CONSORT_API_KEY: pool.key };
  const { child, done } = startCli(["runner", ...flags], { cwd, env });
  onTestFinished(async () => {
    child.kill();
    await done;
    await rm(cwd, { recursive: true, force: true });
  });
  await expect.poll(() => api.list(`/v1/pools/${pool.name}/runners`)).toHaveLength(1);
  return { pool: pool.name };
}

test("a Python script gets the inputs, its ancestors and the train half, and what it prints is its log", async () => {
  fake.respond = () => withBlock("Counted.", { n: 4 });
  const code = python(
    'print(given["nodes"]["a"]["output"])',
    'return {"total": given["inputs"]["k"] * given["nodes"]["a"]["fields"]["n"] + len(given["train"])}',
  );
  const run = await api.run(
    {
      runner: await startRunner(),
      inputs: { k: "integer" },
      nodes: {
        a: { prompt: "Count.", output: { n: "integer" } },
        s: { type: "script", ...code, datasets: ["cohort"], output: { total: "integer" } },
        b: { prompt: "It is {{node:s.total}}." },
      },
      edges: [["a", "s", "b"]],
    },
    { k: 100 },
  );

  expect([run.status, fake.calls.length]).toEqual(["completed", 2]);
  expect(fake.calls[1].prompt).toMatch(/^It is 442\./);
  expect(await api.node(run.id, "s")).toMatchObject({ fields: { total: 442 }, logs: ["Counted."], runner: "lab" });
});

test("a Python estimator scores the staged data as the same rule in JavaScript does", async () => {
  fake.respond = working({ a: [transform(IMPUTE), accept()] });
  const score = (estimator: object) => ({ type: "score", datasets: ["cohort"], estimator });
  const run = await api.run({
    runner: await startRunner(),
    nodes: {
      a: stagedNode("dc", { system: "a", prompt: "Clean." }),
      js: score({ language: "javascript", code: "const main = ({ test }) => test.map(({ x }) => 1 - x / 60)" }),
      py: score(python('return [1 - row["x"] / 60 for row in given["test"]]')),
    },
    edges: [["a", "js", "py"]],
  });

  expect(run.fields).toEqual((await api.node(run.id, "js")).fields);
  expect(run.fields.roc_auc).toBeGreaterThan(0.7);
});

test("an exception fails the node with its line, and what was printed stays with the job", async () => {
  const { pool } = await startRunner();
  const run = await api.run(pythonProtocol(pool, python('print("So far")', 'raise ValueError("No")')));
  expect(run.error).toEqual({
    code: "script_failed",
    message: expect.stringMatching(/^ValueError: No \(line 3\)/),
    node: "s",
  });
  const [{ id }] = await api.list(`/v1/runs/${run.id}/jobs`);
  expect((await api.get(`/v1/runs/${run.id}/jobs/${id}`)).log).toBe("So far\n");
});

test("a runner with no interpreter pauses the run", async () => {
  const { pool } = await startRunner(undefined, { python: ["consort-no-python"] });
  expect(await api.run(pythonProtocol(pool))).toMatchObject({
    status: "paused",
    error: { code: "runner_failed", message: expect.stringContaining("consort-no-python could not be started") },
  });
});

test("a runner without --allow-scripts is given none, and the run pauses", async () => {
  const { folder } = makeRepository();
  const { pool } = await startRunner([], { repository: folder, backlogs: ["shop"], agent: { command: ["true"] } });
  const run = await fastForward(api.run(pythonProtocol(pool)));

  expect(run).toMatchObject({
    status: "paused",
    error: { code: "runner_missing", message: expect.stringContaining(`No runner of the pool ${pool} allows scripts`) },
  });
  expect(await api.list(`/v1/runs/${run.id}/jobs`)).toMatchObject([{ state: "queued", runner: null }]);
});

test("the test half's labels are in nothing that a runner receives, whatever came before", async () => {
  const half = (labels: number[], from: number) => ["x,y", ...labels.map((y, n) => `${from + n},${y}`)].join("\n");
  const [seen, hidden] = [
    [1110101, 1110202, 1110404],
    [7770313, 7770929, 7770541],
  ];
  await addDataset(api, "marked", half(seen, 0), { target: "y", testFile: half(hidden, 50) });
  fake.respond = working({ a: [use("describe_dataset"), transform("SELECT * FROM input"), accept()] });
  const pool = await openPool(api);
  const runner = pool.runner();
  await runner.claim();
  const datasets = ["marked"];
  const id = await api.start({
    runner: { pool: pool.name },
    nodes: {
      a: { system: "a", prompt: "Clean.", datasets, stage: "dc" },
      linear: { type: "score", datasets, task: "regression" },
      echo: { type: "score", datasets, task: "regression", estimator: python("...") },
      s: { type: "script", datasets, ...python("...") },
    },
    edges: [["a", "linear", "echo", "s"]],
  });

  const received = [];
  for (const value of [[0, 0, 0], {}]) {
    const job = await runner.take();
    received.push({ job, argument: await (await fetch(job.order.argument)).json() });
    await runner.report(job, { type: "value", value });
  }
  expect((await api.wait(id)).status).toBe("completed");
  expect(received.map(({ argument }) => [Object.keys(argument.nodes).sort(), argument.test])).toEqual([
    [["a", "linear"], expect.arrayContaining([{ x: 50 }, { x: 51 }, { x: 52 }])],
    [["a", "echo", "linear"], undefined],
  ]);
  const isReceived = (label: number) => JSON.stringify(received).includes(String(label));
  expect([seen.filter(isReceived), hidden.filter(isReceived)]).toEqual([seen, []]);
});
