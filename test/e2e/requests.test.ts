import { expect, test } from "vitest";
import { elapse, useWorldWithClock } from "../support/clock.ts";
import { mapped } from "../support/graphs.ts";
import { chain, numbered } from "../support/protocols.ts";
import { GUARDED, refundOnce, useRefunds } from "../support/requests.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";

const { api, fake, deployment } = useWorldWithClock();
const { openOf, send, answer, refunds } = await useRefunds(api);

const askOnce = ({ toolResults }) =>
  toolResults.length === 0
    ? { toolCalls: [{ name: "ask_person", arguments: { question: "Which order?" } }] }
    : toolResults[0].text;

function withForm(keys: object = {}) {
  const { nodes, edges } = chain(["a", "form", "b"], { b: { prompt: "Pay {{node:form.amount}}" } });
  const output = { amount: { type: "integer", required: true } };
  return { nodes: { ...nodes, form: { type: "person", prompt: "How much?", output, ...keys } }, edges };
}

test("a run key answers a question, however long after the node's timeout, and both are in the transcript", async () => {
  fake.respond = askOnce;
  const { id } = await api.run(chain(["a"], { a: { mayAsk: true, timeoutSeconds: 30 } }));
  const [request] = await openOf(id);
  expect(request).toMatchObject({ kind: "question", question: "Which order?", tool: null });
  await elapse(60_000);
  const { key } = await api.ok("POST", "/v1/keys", { name: "app", scopes: ["run"] });
  expect((await send(request, { text: "The last" }, key)).body).toMatchObject({
    state: "answered",
    answeredBy: { name: "app" },
  });
  expect((await api.wait(id)).output).toBe("The last");
  expect((await api.transcript(id)).slice(1, 3).map(({ parts }) => parts[0].text)).toEqual([
    "Which order?",
    "The last",
  ]);
});

test("a form shows what came before it, takes only its declared fields, and hands them on", async () => {
  const { id } = await api.run(withForm());
  const [request] = await openOf(id);
  expect(request).toMatchObject({
    kind: "form",
    question: "How much?\n\n[a]\na says so",
    fields: { amount: { type: "integer" } },
  });
  const refusal = async (body: string) =>
    (await api.send("POST", `/v1/requests/${request.id}/answer`, body)).body.detail;
  expect(await refusal('{"fields": {"amount": "ten"}}')).toContain("must be a whole number");
  expect(await refusal('{"fields": {"amount": 1234567890123456789}}')).toContain("more digits");
  await answer(id, { fields: { amount: 10 } });
  expect(fake.calls.at(-1).prompt).toMatch(/^Pay 10/);
});

test.each([
  [
    "an approval is rejected",
    chain(["a"], { a: { ...GUARDED, expiresSeconds: 60 } }),
    refundOnce,
    { output: expect.stringContaining("nobody approved") },
  ],
  [
    "a question is told so",
    chain(["a"], { a: { mayAsk: true, expiresSeconds: 60 } }),
    askOnce,
    { output: expect.stringContaining("nobody answered") },
  ],
  [
    "a form fails",
    withForm({ expiresSeconds: 60 }),
    () => "Done.",
    { error: { code: "request_expired", node: "form" } },
  ],
])("on expiry %s", async (_, protocol, respond, ending) => {
  fake.respond = respond;
  const { id } = await api.run(protocol);
  const [request] = await openOf(id);
  await elapse(61_000);
  await deployment().runHousekeeping();
  expect(await api.wait(id)).toMatchObject(ending);
  const late = { approval: { approved: true }, question: { text: "Late" }, form: { fields: { amount: 1 } } }[
    request.kind
  ];
  expect([(await send(request, late)).body.detail, refunds()]).toEqual([expect.stringContaining("expired at"), []]);
});

test("an item that waits holds up no later batch, and is taken up again from there", async () => {
  fake.respond = (call) => (call.prompt === "n3" ? askOnce(call) : "Done.");
  const run = await api.run(mapped({ mayAsk: true, maxItems: 200 }), { items: numbered(105) });
  expect(run.nodes.worker).toMatchObject({ waiting: 1, items: { completed: 104 } });
  expect([(await answer(run.id, { text: "That" })).status, fake.calls.length]).toEqual(["completed", 107]);
});

test("a sweep refuses a protocol that can wait, unless rules answer for people", async () => {
  fake.respond = refundOnce;
  const protocol = await api.publish(chain(["a"], { a: GUARDED }));
  const put = (answers?: object[]) => api.send("PUT", "/v1/experiments/ruled", { protocol, factors: TONE, answers });
  expect((await put()).body.detail).toContain("needs a rule for a's approval");
  expect((await put([{ tool: "pay/other", approved: true }])).status).toBe(422);

  await put([{ tool: "pay/*", approved: false }]);
  expect([await sweepsOf(api).sweep("ruled"), refunds()]).toMatchObject([
    { status: "completed", finished: 2, failed: 0 },
    [],
  ]);
  expect((await put([{ node: "a", approved: true }])).body.pending).toBe(2);
  await sweepsOf(api).sweep("ruled");
  expect([refunds(), await api.list("/v1/requests?state=open")]).toEqual([[40, 40], []]);
});
