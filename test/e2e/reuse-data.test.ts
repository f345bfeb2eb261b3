import { beforeAll, expect, test } from "vitest";
import { accept, COHORT, IMPUTE, SPLIT, stagedNode, transform, working } from "../support/data-team.ts";
import { addDataset } from "../support/datasets.ts";
import { asking, chain, peers, supervised } from "../support/protocols.ts";
import { reuseOf } from "../support/reuse.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();
const { rerun, exported, uploaded, replay } = reuseOf(api);

beforeAll(() => addDataset(api, "cohort", COHORT, SPLIT));

const EDIT = { prompt: "Mended." };
const SQUARE = "SELECT *, x * x AS x2 FROM input";
const CALLS = { clean: [transform(IMPUTE), accept()], build: [transform(SQUARE), accept()] };

function staged({ clean = {}, build = {} } = {}, dataset = "cohort") {
  const datasets = [dataset];
  const { nodes } = chain(["clean", "build"], {
    clean: stagedNode("dc", { datasets, ...clean }),
    build: stagedNode("fte", { datasets, ...build }),
  });
  return { nodes: { ...nodes, score: { type: "score", datasets } }, edges: [["clean", "build", "score"]] };
}

async function again(...given: Parameters<typeof rerun>) {
  fake.calls.length = 0;
  return { ...(await rerun(...given)), callers: [...new Set(callers())] };
}

async function versionsOf({ id }, slot = "dataset:cohort") {
  const { versions } = (await api.get(`/v1/runs/${id}/workspace`)).slots[slot];
  const read = async (version) => {
    const { name, parent, sql, sha256 } = await api.get(`/v1/runs/${id}/workspace/versions/${version.id}`);
    return { id: version.id, name, parent, sql, sha256 };
  };
  return Promise.all(versions.map(read));
}

test("reused stages are copied, so later nodes build on them once the source is deleted", async () => {
  fake.respond = working(CALLS);
  const first = await api.run(staged());
  const [versions, second] = [await versionsOf(first), await again(first, staged())];
  await api.ok("DELETE", `/v1/runs/${first.id}`);
  expect([second.callers, second.nodes.score.reusedFrom, await versionsOf(second)]).toEqual([[], first.id, versions]);
  const { url } = await api.get(`/v1/runs/${second.id}/workspace/versions/${versions[2].id}/train`);
  expect((await (await fetch(url)).text()).slice(0, 4)).toBe("PAR1");

  const third = await again(second, staged(), { from: "build" });
  expect([third.callers, third.fields, await versionsOf(third)]).toEqual([["build"], first.fields, versions]);
});

test("a later turn depends on the table's content, whatever the agent before it said", async () => {
  const quiet = (calls) => (call) => (call.messages.length > 1 ? "Done." : working(calls)(call));
  fake.respond = quiet(CALLS);
  const first = await api.run(staged());
  const same = await again(first, staged({ clean: EDIT }));
  expect([same.callers, same.nodes.score.reusedFrom]).toEqual([["clean"], first.id]);

  fake.respond = quiet({ ...CALLS, clean: [transform(IMPUTE.replace("avg", "max")), accept()] });
  const other = await again(first, staged({ clean: EDIT }));
  expect([other.callers, other.reused]).toEqual([["clean", "build"], undefined]);
});

test("a new version of a dataset is noticed unless its content is the same", async () => {
  fake.respond = working(CALLS);
  await addDataset(api, "moving", COHORT, SPLIT);
  const first = await api.run(staged({}, "moving"));
  await addDataset(api, "moving", COHORT, SPLIT);
  expect((await again(first, staged({}, "moving"))).callers).toEqual([]);
  await addDataset(api, "moving", COHORT.replace("p1,1,", "p1,2,"), SPLIT);
  expect((await again(first, staged({}, "moving"))).callers).toEqual(["clean", "build"]);
});

test("each worker's slot is copied, and a supervisor notices a change in one that it can read", async () => {
  const team = (y = {}) =>
    supervised(["x", "y"], { boss: { datasets: ["cohort"] }, x: stagedNode("dc"), y: stagedNode("dc", y) });
  const quiet = (y) => (call) => (call.messages.length > 1 ? "Done." : working({ x: CALLS.clean, y })(call));
  fake.respond = quiet(CALLS.clean);
  const first = await api.run(team());
  fake.respond = quiet([transform(IMPUTE.replace("avg", "max")), accept()]);
  const second = await again(first, team(EDIT));
  expect([second.callers, await versionsOf(second, "agent:x:cohort")]).toEqual([
    ["y", "boss"],
    await versionsOf(first, "agent:x:cohort"),
  ]);
});

test("a transform that a peer accepts only after a question is there when it goes on afresh", async () => {
  fake.respond = ({ system, messages, prompt }) => {
    if (system === "p") return prompt.slice(0, 6);
    const replies = [{ toolCalls: [transform(IMPUTE)] }, asking(["p", "Good?"]), { toolCalls: [accept()] }];
    return replies[(messages.length - 1) / 2] ?? "Done.";
  };
  const team = (p = {}) => peers(["lead", "p"], { lead: stagedNode("dc"), p });
  const first = await api.run(team());
  const [same, edited] = [await again(first, team()), await again(first, team(EDIT))];
  expect([same.callers, edited.usage.modelCalls]).toEqual([[], 3]);
  expect([await versionsOf(same), await versionsOf(edited)]).toEqual([
    await versionsOf(first),
    await versionsOf(first),
  ]);
  expect((await versionsOf(first))[1].sql).toEqual([IMPUTE]);
});

test("an item is not reused on top of another unaccepted transform than it found", async () => {
  fake.respond = (call) => working({ a: [call.prompt.startsWith("make") ? transform(IMPUTE) : accept()] })(call);
  const a = stagedNode("free", { each: "input.items", concurrency: 1, prompt: "{{item}}" });
  const protocol = { inputs: { items: "array" }, ...chain(["a"], { a }) };
  const sqlAfter = async (before: string[], items: string[]) =>
    (await versionsOf(await again(await api.run(protocol, { items: before }), protocol, { input: { items } })))[1].sql;
  expect(await sqlAfter(["accept", "make"], ["make", "accept"])).toEqual([IMPUTE]);
  expect(await sqlAfter(["make", "accept"], ["accept"])).toEqual([]);
});

test("a turn that forgot to accept its transform is reused", async () => {
  fake.respond = working({ a: [transform(IMPUTE)], b: [transform(SQUARE)] });
  const protocol = chain(["a", "b"], { a: stagedNode("dc"), b: stagedNode("dc") });
  expect((await again(await api.run(protocol), protocol)).callers).toEqual([]);
});

test("an export holds no row, replays where the dataset is gone, and leaves its tables to be made again", async () => {
  fake.respond = working(CALLS);
  await addDataset(api, "private", COHORT, SPLIT);
  const protocol = staged({}, "private");
  const first = await api.run(protocol);
  const [text, versions] = [await exported(first.id), await versionsOf(first, "dataset:private")];
  expect(text).not.toMatch(/\bp\d\d?\b|SICK|PAR1|\.parquet/);

  const body = { protocol: await api.publish(protocol), reuse: { export: await uploaded(text) } };
  const live = await api.wait((await api.ok("POST", "/v1/runs", body)).id);
  expect([live.nodes.clean.reused, live.nodes.score.reusedFrom, live.fields]).toEqual([
    undefined,
    first.id,
    first.fields,
  ]);

  await api.ok("DELETE", "/v1/datasets/private");
  const replayed = await replay(text, protocol);
  expect([replayed.status, replayed.fields, await versionsOf(replayed, "dataset:private")]).toEqual([
    "completed",
    first.fields,
    versions,
  ]);
  const reply = await api.send("GET", `/v1/runs/${replayed.id}/workspace/versions/${versions[1].id}/train`);
  expect([reply.status, reply.body.detail]).toEqual([404, expect.stringContaining("holds no rows")]);
});
