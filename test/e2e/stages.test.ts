import { beforeAll, expect, test } from "vitest";
import { accept, COHORT, IMPUTE, SPLIT, stagedNode, transform, use, working } from "../support/data-team.ts";
import { addDataset } from "../support/datasets.ts";
import { rowsAt } from "../support/parquet.ts";
import { CRITIC, chain, supervised, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();
beforeAll(() => addDataset(api, "cohort", COHORT, SPLIT));

const slotOf = async (run, key = "dataset:cohort") => (await api.get(`/v1/runs/${run.id}/workspace`)).slots[key];
const namesOf = async (run, key?: string) => (await slotOf(run, key)).versions.map(({ name }) => name);
const told = async (run, node: string) => (await api.node(run.id, node)).output.split("\n");
const versionPath = (run, version) => `/v1/runs/${run.id}/workspace/versions/${version.id}`;
const half = async (run, version, which: string) =>
  rowsAt((await api.get(`${versionPath(run, version)}/${which}`)).url);

function team(stages: Record<string, string>, more: object = {}) {
  const nodes = Object.fromEntries(Object.entries(stages).map(([id, stage]) => [id, stagedNode(stage, more)]));
  return chain(Object.keys(stages), nodes);
}

test("a team takes the data through its stages and is scored, imputing both halves from the train half", async () => {
  fake.respond = working({
    a: [use("describe_dataset"), transform(IMPUTE), accept()],
    b: [
      transform("SELECT *, x * x AS square FROM input"),
      transform("SELECT *, square + 1 AS more FROM input"),
      accept(),
    ],
    c: [transform("SELECT _row, noise FROM input"), transform("SELECT _row, x FROM input"), accept()],
  });
  const { nodes } = team({ a: "dc", b: "fte", c: "fs" });
  const run = await api.run({
    nodes: { ...nodes, s: { type: "score", datasets: ["cohort"] } },
    edges: [["a", "b", "c", "s"]],
  });

  expect(run).toMatchObject({ status: "completed", nodes: { s: { status: "completed" } } });
  expect(run.fields.roc_auc).toBeGreaterThan(0.7);
  const { head, versions } = await slotOf(run);
  expect([head, versions.map(({ name, rows, columns, node }) => [name, rows, columns, node])]).toEqual([
    "v3_fs",
    [
      ["v0_raw", 60, 4, null],
      ["v1_dc", 60, 4, "a"],
      ["v2_fte", 60, 6, "b"],
      ["v3_fs", 60, 3, "c"],
    ],
  ]);

  const known = (await half(run, versions[0], "train")).filter(({ x }) => x !== null);
  const mean = known.reduce((sum, { x }) => sum + Number(x), 0) / known.length;
  for (const which of ["train", "test"]) {
    const filled = (await half(run, versions[1], which)).filter(({ id }) => Number(id.slice(1)) % 7 === 0);
    expect(filled.length).toBeGreaterThan(0);
    for (const { x } of filled) expect(x).toBeCloseTo(mean, 9);
  }

  expect((await api.get(versionPath(run, versions[2]))).sql).toHaveLength(2);
  const compared = await api.get(`/v1/runs/${run.id}/workspace/comparison?from=${versions[0].id}&to=${versions[3].id}`);
  expect(compared).toMatchObject({
    added: [],
    removed: [{ name: "noise" }],
    changed: [{ to: { name: "x", missing: 0 } }],
  });
});

test("a dc that leaves a blank and an fs that adds a column are refused with the columns named, and write nothing", async () => {
  fake.respond = working({
    a: [transform("SELECT * FROM input"), accept(), transform(IMPUTE), accept()],
    b: [transform("SELECT *, 1 AS extra FROM input"), accept()],
  });
  const run = await api.run(team({ a: "dc", b: "fs" }));

  expect((await told(run, "a"))[1]).toMatch(/refused.*missing: none.*\bx\b/);
  expect((await told(run, "b"))[1]).toMatch(/v2_fs was refused.*subset_of_input.*extra/);
  expect(await namesOf(run)).toEqual(["v0_raw", "v1_dc"]);
});

test("a team with only dc and fs has two stages, and a rerun starts clean", async () => {
  fake.respond = working({ a: [use("workspace_status"), transform(IMPUTE), accept()], b: [accept()] });
  for (const _ of [1, 2]) {
    const run = await api.run(team({ a: "dc", b: "fs" }));
    expect(JSON.parse((await told(run, "a"))[0])).toMatchObject({ head: "v0_raw", stages: ["dc", "fs"] });
    expect(await namesOf(run)).toEqual(["v0_raw", "v1_dc", "v2_fs"]);
  }
});

test("a node writes only its own stage, after the one before it; reset discards; a second accept changes nothing", async () => {
  fake.respond = working({
    a: [accept({ stage: "fte" }), transform(IMPUTE), use("reset_stage"), accept()],
    b: [accept()],
    c: [transform(IMPUTE), accept(), accept()],
  });
  const run = await api.run(team({ a: "dc", b: "fte", c: "dc" }));

  expect(await told(run, "a")).toMatchObject({
    0: expect.stringMatching(/may write: dc$/),
    3: expect.stringContaining("refused"),
  });
  expect(await told(run, "b")).toEqual([expect.stringContaining("v1_dc, which has not been accepted")]);
  expect((await told(run, "c"))[2]).toContain("alreadyAccepted");
  expect(await namesOf(run)).toEqual(["v0_raw", "v1_dc"]);
});

test("revising after a critic accepts the stage again: the name means the newer version, and the older keeps its id", async () => {
  fake.respond = (call) => {
    if (call.system === "critic") return verdict(fake.calls.length > 3, "Use zero.");
    const sql = call.prompt.includes("Use zero.") ? "SELECT _row, coalesce(x, 0) AS x FROM input" : IMPUTE;
    return working({ a: [transform(sql), accept()] })(call);
  };
  const run = await api.run(team({ a: "dc" }, { critic: CRITIC }));

  const { versions } = await slotOf(run);
  expect(versions.map(({ name, current, columns }) => [name, current, columns])).toEqual([
    ["v0_raw", true, 4],
    ["v1_dc", false, 4],
    ["v1_dc", true, 3],
  ]);
  expect(await half(run, versions[1], "train")).toHaveLength(42);
});

test("an agent can neither see a test label nor drop a test row, and only an admin can download the test half", async () => {
  fake.respond = working({
    a: [
      use("query", { sql: "SELECT count(*) AS n FROM cohort" }),
      transform("SELECT _row, y AS peek FROM input"),
      transform("SELECT * FROM input WHERE _row IN (SELECT _row FROM train)"),
      transform("SELECT input._row, coalesce(c.y, 'unseen') AS peek FROM input LEFT JOIN cohort c USING (_row)"),
      accept(),
    ],
  });
  const run = await api.run(team({ a: "dc" }));
  const [count, peek, drop] = await told(run, "a");
  expect([Number(JSON.parse(count).rows[0][0]), peek, drop]).toEqual([
    42,
    expect.stringMatching(/^Error/),
    expect.stringMatching(/^Error.*test/),
  ]);
  const version = (await slotOf(run)).versions[1];
  expect(new Set((await half(run, version, "test")).map((row) => row.peek))).toEqual(new Set(["unseen"]));

  const { key } = await api.ok("POST", "/v1/keys", { name: "reader", scopes: ["read", "run", "write"] });
  const status = async (which: string) =>
    (await api.send("GET", `${versionPath(run, version)}/${which}`, undefined, { key })).status;
  expect([await status("train"), await status("test")]).toEqual([200, 403]);
});

test("an unsplit dataset has no stages until an agent splits it, and its score says who did", async () => {
  await addDataset(api, "whole", COHORT, { target: "y", idColumn: "id" });
  const split = use("train_test_split", { testSize: 0.25 });
  fake.respond = working({
    a: [transform(IMPUTE), use("train_test_split", { target: "noise" }), split, split, transform(IMPUTE), accept()],
  });
  const { nodes } = team({ a: "dc" }, { datasets: ["whole"] });
  const run = await api.run({ nodes: { ...nodes, s: { type: "score", datasets: ["whole"] } }, edges: [["a", "s"]] });

  expect((await told(run, "a")).slice(0, 4)).toEqual(
    [/until it is split/, /can't be changed/, /"train":45,"test":15/, /already split/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  expect(await namesOf(run, "dataset:whole")).toEqual(["v0_raw", "v0_split", "v1_dc"]);
  expect((await api.node(run.id, "s")).caveats[0]).toContain("agent that could see the whole table");
  const preview = await api.ok("POST", `/v1/protocols/${run.protocol}/preview`, { node: "a" });
  expect([preview.prompt, preview.tools]).toEqual([fake.calls[0].prompt, fake.calls[0].tools]);
});

const scored = ({ nodes }, dataset = "cohort") => ({
  nodes: { ...nodes, s: { type: "score", datasets: [dataset] } },
  edges: [[...Object.keys(nodes), "s"]],
});

test("a scratch that its node left unaccepted is nobody else's, and the score says which stages it lacks", async () => {
  fake.respond = working({ a: [transform("SELECT _row, 1 AS junk FROM input")], b: [accept()] });
  const run = await api.run(scored(team({ a: "dc", b: "dc" })));

  expect(await namesOf(run)).toEqual(["v0_raw"]);
  expect((await api.node(run.id, "s")).caveats[0]).toBe("This is the score of v0_raw: dc was never accepted.");
});

test("dropping train rows can't turn a regression into a classification", async () => {
  await addDataset(api, "counts", ["x,y", ...Array.from({ length: 60 }, (_, n) => `${n},${n}`)].join("\n"), {
    target: "y",
    split: { testSize: 0.2 },
  });
  fake.respond = working({
    a: [transform("SELECT * FROM input WHERE _row NOT IN (SELECT _row FROM train WHERE y > 15)"), accept()],
  });
  const run = await api.run(scored(team({ a: "dc" }, { datasets: ["counts"] }), "counts"));
  expect(Object.keys(run.fields)).toEqual(["rmse", "mae", "r2"]);
});

test("publishing refuses a score that another branch could write under, and a worker whose stage it could never reach", async () => {
  const faultsOf = async (protocol: object) =>
    (await api.ok("POST", "/v1/protocols/p/check", { name: "p", model: "fake/model", ...protocol })).problems.map(
      ({ path }) => path,
    );
  const { nodes } = scored(
    chain(["start", "left", "right", "end"], { left: stagedNode("dc"), right: stagedNode("dc") }),
  );
  const edges = [
    ["start", "left", "s", "end"],
    ["start", "right", "end"],
  ];

  expect(await faultsOf({ strategy: "pipeline", nodes, edges })).toEqual(["nodes.s.datasets"]);
  expect(await faultsOf(supervised(["w1", "w2"], { w1: stagedNode("dc"), w2: stagedNode("fs") }))).toEqual([
    "nodes.w2.stage",
  ]);
});
