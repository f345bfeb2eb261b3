import { beforeAll, expect, test } from "vitest";
import { accept, COHORT, IMPUTE, SPLIT, stagedNode, transform, use, working } from "../support/data-team.ts";
import { addDataset } from "../support/datasets.ts";
import { latch } from "../support/latch.ts";
import { asking, chain, peers, supervised } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, stored } = useWorld();
beforeAll(() => addDataset(api, "cohort", COHORT, SPLIT));

const slotsOf = async (run) => (await api.get(`/v1/runs/${run.id}/workspace`)).slots;
const counting = (table: string, more: object = {}) =>
  use("query", { sql: `SELECT count(*)::INT FROM ${table}`, ...more });

test("two workers transform one dataset at once, each in its own lineage, which the supervisor can query but not write", async () => {
  const bothWorking = latch();
  const work = working({
    w1: [transform("SELECT _row, 1 AS one FROM input"), accept()],
    w2: [transform("SELECT _row, 2 AS two FROM input"), accept(), counting('"agent:w1:cohort"')],
    boss: [
      use("query", { sql: 'SELECT sum(one + two)::INT FROM "agent:w1:cohort" JOIN "agent:w2:cohort" USING (_row)' }),
      accept({ stage: "dc", slot: "agent:w1:cohort" }),
    ],
  });
  fake.respond = async (call) => {
    if (fake.calls.length === 1) return "Go.";
    if (fake.calls.length === 3) bothWorking.open();
    await bothWorking.opened;
    return work(call);
  };
  const run = await api.run(
    supervised(["w1", "w2"], { boss: { datasets: ["cohort"] }, w1: stagedNode("dc"), w2: stagedNode("dc") }),
  );

  const slots = await slotsOf(run);
  expect(Object.entries(slots).map(([key, { head }]) => [key, head])).toEqual([
    ["dataset:cohort", "v0_raw"],
    ["agent:w1:cohort", "v1_dc"],
    ["agent:w2:cohort", "v1_dc"],
  ]);
  expect(run.output).toMatch(/\[\[126\]\].*\nError.*no slot "agent:w1:cohort" that you can write/);
  expect((await api.node(run.id, "w2")).output).toMatch(/\nError[^\n]*$/);
});

test("one agent joins two datasets, and must say which slot it means", async () => {
  const sites = ["id,site", ...Array.from({ length: 60 }, (_, n) => `p${n},${n % 3}`)].join("\n");
  await addDataset(api, "site-list", sites);
  const join = 'SELECT input._row, site FROM input JOIN "site-list" s ON s.id = input.id';
  fake.respond = working({
    a: [
      counting("train"),
      counting('train JOIN "site-list" USING (id)', { slot: "cohort" }),
      transform(join, { slot: "cohort" }),
      accept({ slot: "dataset:cohort" }),
    ],
  });
  const run = await api.run(chain(["a"], { a: stagedNode("dc", { datasets: ["cohort", "site-list"] }) }));

  expect(run.output.split("\n")).toEqual(
    [/several slots.*dataset:cohort, dataset:site-list/, /\[\[42\]\]/, /"site"/, /"accepted":"v1_dc"/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test("a peer that moves the head says so, and the caller's next tool call sees the new head", async () => {
  const work = working({ b: [transform(IMPUTE), accept()] });
  fake.respond = (call) => {
    if (call.system === "b") return call.prompt.includes("Just chat.") ? "Hi." : work(call);
    const [clean, chat] = asking(["b", "Clean it."], ["b", "Just chat."]).toolCalls;
    return working({ a: [use("workspace_status"), clean, use("workspace_status"), chat] })(call);
  };
  const run = await api.run(peers(["a", "b"], { a: { datasets: ["cohort"] }, b: stagedNode("dc") }));

  const [before, cleaned, after, chatted] = run.output.split("\n");
  expect([JSON.parse(before).head, JSON.parse(after).head, chatted]).toEqual(["v0_raw", "v1_dc", "Hi."]);
  expect(cleaned).toContain("dataset:cohort is now at v1_dc");
});

test("a run keeps the version of its dataset that it began with", async () => {
  await addDataset(api, "moving", "x\n1\n2\n");
  fake.respond = async (call) => {
    if (fake.calls.length === 1) await addDataset(api, "moving", "x\n1\n2\n3\n");
    return working({ a: [counting("train")] })(call);
  };
  const protocol = chain(["a"], { a: { datasets: ["moving"] } });
  const [first, second] = [await api.run(protocol), await api.run(protocol)];

  expect([first.output, second.output]).toEqual([expect.stringContaining("[[2]]"), expect.stringContaining("[[3]]")]);
  expect((await slotsOf(first))["dataset:moving"].datasetVersion).toBe(1);
});

test("an unknown dataset is refused at publishing, and a deleted one at the start", async () => {
  const protocol = { name: "needy", model: "fake/model", ...chain(["a"], { a: { datasets: ["brief"] } }) };
  const refused = await api.send("POST", "/v1/protocols/needy/revisions", { protocol });
  expect(refused.body.errors).toMatchObject([{ path: "nodes.a.datasets.0" }]);

  await addDataset(api, "brief", "x\n1\n");
  await api.publish(protocol);
  await api.ok("DELETE", "/v1/datasets/brief");
  expect((await api.send("POST", "/v1/runs", { protocol: "needy" })).body.errors).toEqual(refused.body.errors);
});

test("deleting a run removes its versions, and leaves the dataset", async () => {
  fake.respond = working({ a: [transform(IMPUTE), accept()] });
  const protocol = chain(["a"], { a: stagedNode("dc") });
  const { id } = await api.run(protocol);
  await api.ok("DELETE", `/v1/runs/${id}`);

  await expect.poll(() => stored(`run#${id}`, `runs/${id}`)).toEqual([]);
  expect((await api.run(protocol)).output).toContain('"accepted"');
});
