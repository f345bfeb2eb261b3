import { expect, test } from "vitest";
import { putBacklog, stories } from "../support/backlogs.ts";
import { endingAsNamed, REFUSED, refusing } from "../support/failing.ts";
import { asking, chain, peers, supervised } from "../support/protocols.ts";
import { sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();
const sweeps = sweepsOf(api);

test("a run that completes without a worker names it, and one that lost none has no such field", async () => {
  fake.respond = refusing("y");
  expect(await api.run(supervised(["x", "y"]))).toMatchObject({ status: "completed", failedNodes: ["y"] });
  expect(await api.run(supervised(["x"]))).not.toHaveProperty("failedNodes");
});

test("a peer that failed to answer is named, even though it answered the next question", async () => {
  fake.respond = ({ system, toolResults }) => {
    if (system === "a") return toolResults.length < 2 ? asking(["b", `Question ${toolResults.length}`]) : "Done.";
    return fake.calls.length === 2 ? REFUSED : "An answer.";
  };
  expect(await api.run(peers(["a", "b", "c"]))).toMatchObject({
    status: "completed",
    failedNodes: ["b"],
    nodes: { b: { status: "completed", failedAsks: 1 } },
  });
});

test("a sweep counts the runs that gave a result without one of their nodes, and each result names it", async () => {
  fake.respond = refusing("y");
  const name = await sweeps.define(supervised(["x", "y"]), { replicates: 2 });
  expect(await sweeps.sweep(name)).toMatchObject({ status: "completed", failed: 0, withFailedNodes: 2 });
  expect(await sweeps.results(name)).toMatchObject([{ failedNodes: ["y"] }, { failedNodes: ["y"] }]);
});

test("a result says whether its judge gave a score", async () => {
  const metrics = { Clear: { judge: { model: "fake/judge", rubric: "Clear?" } } };
  const name = await sweeps.define(chain(["a"]), { replicates: 1, metrics });
  for (const [reply, judged] of [
    [REFUSED, false],
    ['{"score": 4}', true],
  ] as const) {
    fake.respond = ({ model }) => (model === "judge" ? reply : "An answer.");
    await sweeps.sweep(name);
    expect(await sweeps.results(name)).toMatchObject([{ status: "completed", judged }]);
  }
});

const listed = async (name: string) => (await api.list("/v1/backlogs")).find((backlog) => backlog.name === name);

test("a backlog's last run is never a deleted one", async () => {
  const backlog = await putBacklog(api, { stories: [] });
  const [first, second] = [await backlog.run(), await backlog.run()];
  for (const [deleted, left] of [
    [second.id, first.id],
    [first.id, null],
  ]) {
    await api.ok("DELETE", `/v1/runs/${deleted}`);
    expect([(await api.get(backlog.path)).lastRunId, (await listed(backlog.name)).lastRunId]).toEqual([left, left]);
  }
});

test("a backlog counts its open parks and the stories set aside, for as long as they are", async () => {
  fake.respond = endingAsNamed;
  const [parked, blocked] = stories("parked", "blocked");
  const backlog = await putBacklog(api, { stories: [parked, blocked] });
  await backlog.run();
  expect(await listed(backlog.name)).toMatchObject({ openParks: 1, setAside: 1 });

  await api.ok("POST", `/v1/parks/${(await backlog.parks())[0].id}/confirm`, { actions: [0] });
  await backlog.put({ stories: [parked, { ...blocked, status: "done" }] });
  expect(await listed(backlog.name)).toMatchObject({ openParks: 0, setAside: 0 });
  expect((await api.get(backlog.path)).cards.blocked).not.toHaveProperty("aside");
});
