import { expect, test } from "vitest";
import { linesOf } from "../support/api.ts";
import { mapped } from "../support/graphs.ts";
import { latch } from "../support/latch.ts";
import { asking, CRITIC, chain, numbered, peers, supervised, verdict } from "../support/protocols.ts";
import { GUARDED, refunding, refundOnce, useRefunds } from "../support/requests.ts";
import { addWebhook } from "../support/webhook-receiver.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers, deployment } = useWorld();
const { mcp, openOf, send, answer, refunds } = await useRefunds(api);

const YES = { approved: true };
const WAITING = { status: "paused", error: { code: "needs_answer" } };
const alone = (keys: object = {}) => chain(["a"], { a: { ...GUARDED, ...keys } });
const keyWith = async (name: string, ...scopes: string[]) => (await api.ok("POST", "/v1/keys", { name, scopes })).key;

test("a guarded call waits with no execution, outlasts a resume, and runs once with the approved arguments", async () => {
  const hook = await addWebhook(api);
  fake.respond = refundOnce;
  const { id, ...run } = await api.run(alone());
  expect(run).toMatchObject({ ...WAITING, nodes: { a: { waiting: 1 } } });
  await expect.poll(() => deployment().platform.workflows.status("chain", `${id}-1`)).toBe("ended");
  expect(await api.resume(id)).toMatchObject(WAITING);
  expect(await openOf(id)).toMatchObject([
    { kind: "approval", runId: id, node: "a", tool: "pay/refund", arguments: { amount: 40 } },
  ]);
  expect(refunds()).toEqual([]);

  const { status, output } = await answer(id, { approved: true, arguments: { amount: 25 } });
  expect([status, refunds(), fake.calls.length]).toEqual(["completed", [25], 2]);
  expect(output).toMatch(/changed this call's arguments.*"amount":25.*Refunded 25$/s);
  expect(linesOf(await api.transcript(id))).toEqual(["user>a", "a>user", "user>a:completed", "a>user"]);
  const events = () => hook.events.filter(({ data }) => data.runId === id && data.requestId).map(({ type }) => type);
  await expect.poll(() => events().sort()).toEqual(["request.answered", "request.opened"]);
});

test("a rejection is the tool's result, and the reply's other calls don't wait for it", async () => {
  fake.respond = ({ toolResults }) =>
    toolResults.length === 0
      ? { toolCalls: [...refunding(40).toolCalls, { name: "balance", arguments: {} }] }
      : toolResults[0].text;
  const { id } = await api.run(alone());
  expect(mcp.calls.map(({ tool }) => tool)).toEqual(["balance"]);
  expect((await answer(id, { approved: false, reason: "Too much" })).output).toContain(
    "rejected this call. Their reason: Too much",
  );
  expect(refunds()).toEqual([]);
});

test("an identical call needs its own approval: beside the first, after it, and in a critic's revision", async () => {
  fake.respond = ({ system, messages, prompt }) => {
    if (system === "critic") return verdict(callers().filter((caller) => caller === "critic").length > 1, "Again");
    if (messages.length === 1) return prompt.includes("Again") ? refunding(40) : refunding(40, 40);
    return messages.length === 3 && !prompt.includes("Again") ? refunding(40) : "Done.";
  };
  const { id } = await api.run(alone({ critic: CRITIC }));
  for (const count of [1, 2, 3]) expect([await answer(id, YES), refunds().length]).toMatchObject([WAITING, count]);
  expect([(await answer(id, YES)).status, refunds().length]).toEqual(["completed", 4]);
});

const PLACES = {
  "under a supervisor": async () => supervised(["a", "other"], { a: GUARDED }),
  "as a supervisor's reviewer": async () => supervised(["x", "y"], { a: GUARDED }, "a"),
  "among peers": async () => peers(["lead", "a"], { a: GUARDED }),
  "in a map": async () => ({ inputs: { items: { type: "array", default: [1] } }, ...alone({ each: "input.items" }) }),
  "in a child run": async () => ({ nodes: { sub: { type: "protocol", protocol: await api.publish(alone()) } } }),
  "as a tool node": async () => ({
    nodes: { a: { type: "tool", tool: "pay/refund", approve: true, arguments: { amount: 40 } } },
  }),
};

test.each(Object.keys(PLACES))("a guarded call waits %s", async (place) => {
  fake.respond = (call) => {
    if (call.system === "lead" && call.toolResults.length === 0) return asking(["a", "Refund?"]);
    return call.system === "a" ? refundOnce(call) : "Done.";
  };
  const run = await api.run(await PLACES[place]());
  expect([run, refunds(), await openOf(run.id)]).toMatchObject([WAITING, [], [{ node: "a" }]]);
  const { status, usage } = await answer(run.id, YES);
  expect([status, refunds(), usage.modelCalls]).toEqual(["completed", [40], fake.calls.length]);
});

test("a rejected tool node fails, and a resume asks again", async () => {
  const { id } = await api.run(await PLACES["as a tool node"]());
  expect((await answer(id, { approved: false, reason: "No" })).error).toMatchObject({
    code: "approval_rejected",
    message: "admin rejected the call to pay/refund: No",
  });
  expect([await api.resume(id), refunds(), await openOf(id)]).toMatchObject([WAITING, [], [{ state: "open" }]]);
});

test("only calls that a guard's tests clearly rule out go ahead unasked", async () => {
  fake.respond = ({ toolResults }) => (toolResults.length === 0 ? refunding(5, 500, "5", undefined) : "Done.");
  const { id } = await api.run(alone({ approve: [{ tool: "pay/refund", when: { amount: { above: 50 } } }] }));
  expect([refunds(), (await openOf(id)).map((request) => request.arguments.amount).sort()]).toEqual([
    [5],
    ["5", 500, undefined],
  ]);
});

test("a key that is spelt like a guard's path can't hide the value at that path", async () => {
  const [small, decoyed] = [{ order: { amount: 5 } }, { "order.amount": 5, order: { amount: 500 } }];
  const toolCalls = [small, decoyed].map((given) => ({ name: "refund", arguments: given }));
  fake.respond = ({ toolResults }) => (toolResults.length === 0 ? { toolCalls } : "Done.");
  const { id } = await api.run(alone({ approve: [{ tool: "pay/refund", when: { "order.amount": { above: 50 } } }] }));
  expect([mcp.calls, await openOf(id)]).toMatchObject([[{ arguments: small }], [{ arguments: decoyed }]]);
});

test("a misspelt guard under a wildcard fails the node before any call", async () => {
  const { error } = await api.run(alone({ approve: ["pay/refnud"] }));
  expect([error.code, fake.calls.length]).toEqual(["tool_missing", 0]);
});

test("a run key can't approve, and of people who answer at once one wins and the rest are told who", async () => {
  fake.respond = refundOnce;
  const { id } = await api.run(alone());
  const [request] = await openOf(id);
  for (const scope of ["run", "read"]) expect((await send(request, YES, await keyWith(scope, scope))).status).toBe(403);
  expect((await send(request, { text: "Yes" })).status).toBe(422);

  const keys = await Promise.all([1, 2, 3, 4].map((n) => keyWith(`operator-${n}`, "operator")));
  const answers = keys.map((_, n) => ({ approved: true, arguments: { amount: n + 1 } }));
  const replies = await Promise.all(keys.map((key, n) => send(request, answers[n], key)));
  const won = replies.findIndex(({ status }) => status === 200);
  const told = {
    status: 409,
    body: { detail: expect.stringMatching(`^Already answered by operator-${won + 1} at 2`) },
  };
  expect(replies.toSpliced(won, 1)).toMatchObject([told, told, told]);
  expect([(await send(request, answers[won], keys[won])).status, (await api.wait(id)).status, refunds()]).toEqual([
    200,
    "completed",
    [won + 1],
  ]);
});

test("a cancel withdraws the request, and a deletion removes it", async () => {
  fake.respond = refundOnce;
  const { id } = await api.run(alone());
  const [request] = await openOf(id);
  await api.cancel(id);
  expect([await openOf(id), (await send(request, YES)).body.detail, refunds()]).toEqual([
    [],
    expect.stringContaining("withdrawn"),
    [],
  ]);
  await api.ok("DELETE", `/v1/runs/${id}`);
  expect(await api.list("/v1/requests")).not.toContainEqual(expect.objectContaining({ id: request.id }));
});

test("while one of 20 items waits the others finish, and answering aborts no call in flight", async () => {
  const held = latch();
  fake.respond = (call) =>
    call.prompt === "n3" ? refundOnce(call) : call.prompt === "n7" ? held.opened.then(() => "Late.") : "Done.";
  const id = await api.start(mapped(GUARDED), { items: numbered(20) });
  await expect
    .poll(async () => (await api.get(`/v1/runs/${id}`)).nodes.worker)
    .toMatchObject({ waiting: 1, items: { completed: 18 } });
  await send((await openOf(id))[0], YES);
  held.open();
  expect([(await api.wait(id)).status, refunds(), fake.calls.length]).toEqual(["completed", [40], 22]);
});

test("a pipeline's other branch goes on while one waits, even one node at a time", async () => {
  fake.respond = (call) => (call.system === "a" ? refundOnce(call) : "Done.");
  const { nodes } = chain(["top", "a", "after", "other", "join"], { a: GUARDED });
  const { id } = await api.run({
    strategy: "pipeline",
    nodes,
    edges: [
      ["top", "a", "after", "join"],
      ["top", "other", "join"],
    ],
  });
  expect(callers()).toEqual(["top", "a", "other"]);
  await answer(id, YES);
  expect(callers().slice(3)).toEqual(["a", "after", "join"]);
});
