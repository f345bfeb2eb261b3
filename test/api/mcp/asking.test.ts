import { once } from "node:events";
import { expect, test } from "vitest";
import { question } from "../../support/conversations.ts";
import { startLocalDeployment } from "../../support/deployment.ts";
import { latch } from "../../support/latch.ts";
import { accept, connectMcp, VERSIONS } from "../../support/mcp-client.ts";
import { chain, numbered } from "../../support/protocols.ts";
import { GUARDED, refundOnce, useRefunds } from "../../support/requests.ts";
import { useWorld } from "../../support/world.ts";

const { api, fake, deployment } = useWorld(startLocalDeployment);
const { openOf, refunds } = await useRefunds(api);
const [LEGACY, MODERN] = VERSIONS;
const connect = (version: string, options = {}) => connectMcp(deployment(), version, options);
const approve = () => accept({ decision: "approve" });

function guarded() {
  fake.respond = refundOnce;
  return api.publish(chain(["a"], { a: GUARDED }));
}

function asking(extra = {}, node = {}) {
  const ask = { toolCalls: [{ name: "ask_person", arguments: { question: "Which?" } }] };
  fake.respond = ({ toolResults }) => toolResults[0]?.text ?? ask;
  return api.publish({ ...chain(["a"], { a: { mayAsk: true, ...node } }), ...extra });
}

test("no tool approves a call, even with the admin's key", async () => {
  const name = await guarded();
  const { call } = await connect(MODERN);
  const { runId, requests } = await call(name);
  const refusal = async (given: object) => (await call("_answer", { requestId: requests[0].id, ...given })).text;
  expect(await refusal({ text: "approve" })).toContain("a person must answer it");
  expect(await refusal({ text: "Yes", approved: true })).toContain('unknown key "approved"');
  expect([(await openOf(runId)).length, refunds()]).toEqual([1, []]);
});

test.each(VERSIONS)("%s: a key without the operator scope is shown no approval", async (version) => {
  const name = await guarded();
  const { key } = await api.ok("POST", "/v1/keys", { name: "app", scopes: ["run"] });
  const { call, forms } = await connect(version, { key, fill: approve });
  expect([(await call(name)).note, forms]).toEqual([expect.stringContaining("A person must answer"), []]);
});

test("nor is that key's approval taken if its client sends one unasked", async () => {
  const name = await guarded();
  const { key } = await api.ok("POST", "/v1/keys", { name: "app", scopes: ["run"] });
  const { call, client } = await connect(MODERN, { key });
  const { runId, requests } = await call(name);
  const { id } = requests[0];

  const retry = await client.callTool({ name, requestState: `${runId}:1`, inputResponses: { [id]: approve() } });
  const headers = { accept: "application/json, text/event-stream", "mcp-session-id": `forms-${"0".repeat(32)}` };
  const pushed = await api.send("POST", "/mcp", { jsonrpc: "2.0", id: `${id}:1`, result: approve() }, { key, headers });
  expect([retry.structuredContent.note, pushed.status]).toEqual([expect.stringContaining("operator scope"), 403]);
  expect([(await openOf(runId)).length, refunds()]).toEqual([1, []]);
});

test.each([
  [MODERN, accept({ decision: "reject", reason: "Too much" }), "Too much"],
  [LEGACY, { action: "decline" }, "rejected"],
])("%s: %j rejects the call, whose unseen characters were shown", async (version, filled, told) => {
  const name = await guarded();
  const toolCalls = [{ name: "refund", arguments: { amount: "4\u202e0" } }];
  fake.respond = ({ toolResults }) => toolResults[0]?.text ?? { toolCalls };
  const { call, forms } = await connect(version, { fill: () => filled });
  expect([(await call(name)).output, refunds()]).toEqual([expect.stringContaining(told), []]);
  expect(forms[0].message).toContain("4\\u202e0");
});

test("a client that accepts every form unfilled approves nothing, and still learns the run's id", async () => {
  const name = await guarded();
  const { runId, status } = await (await connect(MODERN, { fill: () => accept({}) })).call(name);
  expect([status, (await openOf(runId)).length, refunds()]).toEqual(["paused", 1, []]);
});

test("a form is flattened, and asked again with the problem if its answer doesn't fit", async () => {
  const output = {
    size: { type: "string", enum: ["S", "L"], required: true },
    euros: "number",
    parts: { type: "list", items: "int" },
  };
  const name = await api.publish({ nodes: { quote: { type: "person", prompt: "How much?", output } } });
  const parts = ["[1,", '["one"]', "[1, 2]"];
  const { call, forms } = await connect(MODERN, { fill: () => accept({ size: "L", parts: parts.shift() }) });

  expect((await call(name)).fields).toEqual({ size: "L", euros: null, parts: [1, 2] });
  expect(forms[0].requestedSchema).toMatchObject({
    properties: { size: { enum: ["S", "L"] }, euros: { type: "number" }, parts: { type: "string" } },
    required: ["size"],
  });
  expect(forms.slice(1).map(({ message }) => message)).toEqual([
    expect.stringContaining("parts: is not valid JSON"),
    expect.stringContaining('"parts.0" must be a whole number'),
  ]);
});

test("a question that is put away stays open, holds up its thread, and can be answered twice alike", async () => {
  const name = await asking({}, { history: true });
  const { call, forms } = await connect(MODERN, { fill: () => ({ action: "cancel" }) });
  const { runId, requests } = await call(name, { thread: "held" });
  expect((await call(name, { thread: "held" })).note).toContain(`behind ${runId}`);

  const answer = (text: string) => call("_answer", { requestId: requests[0].id, text });
  expect([(await answer("This")).output, (await answer("This")).output, forms.length]).toEqual(["This", "This", 1]);
  expect(await answer("That")).toMatchObject({ isError: true, text: expect.stringContaining("Already answered") });
});

test("2025: a form is withdrawn when its request is answered elsewhere and the run ends", async () => {
  const name = await asking();
  let withdrawn: Promise<unknown>;
  async function fill(_form, signal: AbortSignal) {
    withdrawn = once(signal, "abort");
    const [request] = await openOf((await api.list(`/v1/runs?protocol=${name}`))[0].id);
    await api.ok("POST", `/v1/requests/${request.id}/answer`, { text: "Elsewhere" });
    await withdrawn;
    return { action: "cancel" };
  }
  expect((await (await connect(LEGACY, { fill })).call(name)).output).toBe("Elsewhere");
  await withdrawn;
});

test.each(VERSIONS)("%s: a map's 25 questions come ten at a time, each once", async (version) => {
  const name = await asking({ strategy: "pipeline", inputs: { list: "list" } }, { each: "input.list" });
  const { call, forms } = await connect(version, { fill: () => accept({ text: "This" }) });
  expect([(await call(name, { list: numbered(25) })).status, forms.length]).toEqual(["completed", 25]);
});

test("a queued call returns as soon as the run ahead of it stops to ask", async () => {
  const name = await asking({}, { history: true });
  const { open, opened } = latch();
  fake.respond = () => opened.then(() => question("Which?"));
  const { runId } = await (await connect(MODERN, { query: "?wait=0" })).call(name, { thread: "late" });
  const queued = (await connect(MODERN, { query: "?wait=600" })).call(name, { thread: "late" });
  await expect.poll(async () => (await api.get("/v1/threads/late")).queue.length).toBe(2);
  open();
  expect((await queued).note).toContain(`behind ${runId}`);
});
