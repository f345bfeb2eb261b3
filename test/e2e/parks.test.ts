import { expect, test } from "vitest";
import { statusesOf } from "../support/api.ts";
import { calling, finish } from "../support/backlogs.ts";
import { asking, CRITIC, chain, peers, supervised, verdict, withBlock } from "../support/protocols.ts";
import { sweepsOf } from "../support/sweeps.ts";
import { addWebhook } from "../support/webhook-receiver.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers, deployment } = useWorld();

const MAY_PARK = { mayPark: true };
const ALONE = chain(["a"], { a: MAY_PARK });
const parking = (more = {}) => calling(finish("awaiting_operator", { actions: ["Buy it", "Sign it"], ...more }));
const parksOf = ({ id }) => api.list(`/v1/parks?run=${id}`);
const confirm = ({ id }, body: object = { actions: [0, 1] }, options = {}) =>
  api.send("POST", `/v1/parks/${id}/confirm`, body, options);
const statusOf = async ({ id }) => (await api.get(`/v1/runs/${id}`)).status;

test("a parked node skips its critic, hands on its summary and fields, and its events are posted", async () => {
  const hook = await addWebhook(api);
  fake.respond = ({ system }) =>
    system === "a" ? parking({ summary: withBlock("Zone written.", { ttl: 60 }) }) : "ok";
  const protocol = chain(["a", "b"], { a: { ...MAY_PARK, critic: CRITIC, output: { ttl: "integer" } } });
  const run = await api.run({ ...protocol, outputs: { ttl: "a.ttl" } });

  expect(run).toMatchObject({ status: "awaiting_operator", output: "ok", fields: { ttl: 60 }, error: null });
  expect(callers()).toEqual(["a", "b"]);
  expect(fake.calls.map((call) => call.tools)).toEqual([["finish"], []]);
  expect(fake.calls[1].prompt).toContain("Zone written.");
  const shown = await api.ok("POST", `/v1/protocols/${run.protocol}/preview`, { node: "a" });
  expect(shown).toMatchObject({ prompt: fake.calls[0].prompt, tools: ["finish"] });
  expect((await api.send("POST", `/v1/runs/${run.id}/resume`)).status).toBe(409);

  const [park] = await parksOf(run);
  expect(park).toMatchObject({ state: "open", protocol: run.protocol, node: "a", runId: run.id });
  await confirm(park);
  expect(await api.get(`/v1/runs/${run.id}`)).toMatchObject({ status: "completed", output: "ok" });
  await expect
    .poll(() => hook.events.map(({ type, data }) => `${type} ${data.status} ${data.runId}`).sort())
    .toEqual(
      ["park.confirmed confirmed", "park.opened open", "run.finished awaiting_operator", "run.finished completed"].map(
        (line) => `${line} ${run.id}`,
      ),
    );
  expect(fake.calls).toHaveLength(2);
});

test.each([
  ["plain text", "Fine.", undefined],
  ["done with actions", calling(finish("done", { summary: "Fine.", actions: ["Buy it"] })), "done"],
])("%s is done, meets the critic and parks nothing", async (_, reply, status) => {
  fake.respond = ({ system }) => (system === "a" ? reply : verdict(true));
  const run = await api.run(chain(["a"], { a: { ...MAY_PARK, critic: CRITIC } }));
  expect(run).toMatchObject({ status: "completed", output: "Fine." });
  expect(callers()).toEqual(["a", "critic"]);
  expect((await api.node(run.id, "a")).finish?.status).toBe(status);
  expect(await parksOf(run)).toEqual([]);
});

test("a node that may not park has no finish to call", async () => {
  fake.respond = () => ({ ...parking(), text: "Parked, I hope." });
  expect((await api.run(chain(["a"]))).status).toBe("completed");
});

test("a node that is out of iterations can still park, and one that gives up on a refused park is flagged", async () => {
  const protocol = chain(["a"], { a: { ...MAY_PARK, maxIterations: 1 } });
  fake.respond = () => (fake.calls.length === 1 ? parking({ actions: [] }) : parking());
  expect((await api.run(protocol)).status).toBe("awaiting_operator");

  fake.respond = ({ toolResults }) => (toolResults.length === 0 ? parking({ actions: [] }) : "Never mind.");
  expect((await api.node((await api.run(protocol)).id, "a")).caveats.join()).toContain("may still be owed");
});

test("a park that lacked a required field still stands when a resume gets the field in plain text", async () => {
  fake.respond = () => (fake.calls.length === 1 ? parking() : "No idea.");
  const failed = await api.run(
    chain(["a"], { a: { ...MAY_PARK, output: { ttl: { type: "integer", required: true } } } }),
  );
  expect(failed).toMatchObject({ status: "failed", error: { code: "fields_missing" } });

  fake.respond = () => withBlock("Here.", { ttl: 60 });
  expect(await api.resume(failed.id)).toMatchObject({ status: "awaiting_operator", fields: { ttl: 60 } });
  expect(await parksOf(failed)).toHaveLength(1);
});

test.each([
  ["in a chain", chain(["a", "b"], { a: MAY_PARK })],
  ["under a supervisor", supervised(["a", "b"], { a: MAY_PARK })],
  ["among peers", peers(["b", "a", "c"], { a: MAY_PARK })],
])("a blocked node %s pauses the run, and a resume brings it the note", async (_, protocol) => {
  fake.respond = ({ system, tools, toolResults }) => {
    if (system !== "a") return tools.length > 0 && toolResults.length === 0 ? asking(["a", "Well?"]) : "ok";
    return toolResults.length === 0 ? calling(finish("blocked", { summary: "Which zone?" })) : "Done now.";
  };
  const run = await api.run(protocol);
  expect(run).toMatchObject({ status: "paused", error: { code: "agent_blocked", message: "Which zone?", node: "a" } });

  await api.ok("POST", `/v1/runs/${run.id}/resume`, { note: "The shop zone" });
  expect((await api.wait(run.id)).status).toBe("completed");
  const [, second, ...more] = fake.calls.filter(({ system }) => system === "a");
  expect([second.toolResults[0].text, more]).toEqual([expect.stringContaining("The shop zone"), []]);
});

test("workers and their supervisor park apart, and the run completes with its last park", async () => {
  fake.respond = ({ tools }) => (tools.length > 0 ? parking() : "ok");
  const run = await api.run(supervised(["a", "b"], { boss: MAY_PARK, a: { ...MAY_PARK, critic: CRITIC } }));
  expect(statusesOf(run)).toEqual({ boss: "completed", a: "completed", b: "completed" });
  expect(fake.calls[0]).toMatchObject({ tools: [], prompt: expect.not.stringContaining("finish") });
  expect(callers()).not.toContain("critic");

  const parks = await api.list(`/v1/parks?run=${run.id}&state=open&limit=1`);
  expect(parks.map(({ node }) => node)).toEqual(["a", "boss"]);
  await confirm(parks[1]);
  expect(await statusOf(run)).toBe("awaiting_operator");
  await confirm(parks[0]);
  expect(await statusOf(run)).toBe("completed");
  expect(await api.list(`/v1/parks?run=${run.id}&state=open`)).toEqual([]);
});

test("a peer that parks answers its asker with its summary", async () => {
  fake.respond = ({ system, toolResults }) =>
    system === "b" ? parking({ summary: "My share is in." }) : (toolResults[0]?.text ?? asking(["b", "Well?"]));
  const run = await api.run(peers(["a", "b", "c"], { b: MAY_PARK }));
  expect(run).toMatchObject({ status: "awaiting_operator", output: "My share is in." });
  expect(await parksOf(run)).toMatchObject([{ node: "b" }]);
});

test("a parked replicate is a result, and its park is in the inbox but sends no event", async () => {
  const hook = await addWebhook(api);
  const sweeps = sweepsOf(api);
  fake.respond = () => parking();
  const name = await sweeps.define(ALONE, { replicates: 1 });
  expect(await sweeps.sweep(name)).toMatchObject({ status: "completed", finished: 1, failed: 0 });

  const [{ runId, status }] = await sweeps.results(name);
  const [park] = await parksOf({ id: runId });
  expect([status, (await confirm(park)).body.state]).toEqual(["completed", "confirmed"]);
  await expect.poll(() => hook.events.map(({ type }) => type)).toEqual(["sweep.finished"]);
});

test("only an operator confirms, each action keeps who did it first, and a bad confirmation changes nothing", async () => {
  fake.respond = () => parking();
  const [park] = await parksOf(await api.run(ALONE));
  const others = await api.ok("POST", "/v1/keys", { name: "agent", scopes: ["read", "run", "write", "runner"] });
  const operator = await api.ok("POST", "/v1/keys", { name: "ops", scopes: ["operator"] });

  expect((await confirm(park, undefined, others)).status).toBe(403);
  for (const [body, path] of [
    [{}, "actions"],
    [{ actions: [] }, "actions"],
    [{ actions: [0, 2] }, "actions.1"],
    [{ actions: ["0"] }, "actions.0"],
    [{ actions: [0], answer: "Yes" }, "answer"],
    [{ actions: [0], reverify: true }, "reverify"],
  ]) {
    expect((await confirm(park, body)).body).toMatchObject({ status: 422, errors: [{ path }] });
  }
  expect((await confirm({ id: "park_absent" })).status).toBe(404);
  expect(await api.ok("GET", `/v1/parks/${park.id}`, undefined, operator)).toEqual(park);

  const [first] = (await confirm(park, { actions: [0, 0] }, operator)).body.actions;
  expect(first).toMatchObject({ acknowledgedBy: { id: operator.id, name: "ops" }, acknowledgedAt: expect.any(String) });
  expect((await confirm(park)).body).toMatchObject({ state: "confirmed", actions: [first, { acknowledged: true }] });
});

test("a park outlives its run's cancellation and retention, and goes with its deletion", async () => {
  fake.respond = ({ system }) => (system === "a" ? parking() : calling(finish("blocked")));
  const run = await api.run(chain(["a", "b"], { a: MAY_PARK, b: MAY_PARK }));
  await api.cancel(run.id);
  await deployment().runHousekeeping({ retentionDays: Number.MIN_VALUE });
  expect(await parksOf(run)).toMatchObject([{ state: "open" }]);
  await api.ok("DELETE", `/v1/runs/${run.id}`);
  expect(await parksOf(run)).toEqual([]);
});
