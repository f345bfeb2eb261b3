import { randomUUID } from "node:crypto";
import { ListTasksRequest, SendMessageRequest, StreamResponse, Task } from "@a2a-js/sdk";
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "@a2a-js/sdk/client";
import { expect, test } from "vitest";
import { getRunRecord } from "../../lib/store/runs.ts";
import { assistant, bufferedUrl, endingAsTold, openSupportDesk, question } from "../support/conversations.ts";
import { pdf, png } from "../support/files.ts";
import { latch } from "../support/latch.ts";
import { CRITIC, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, deployment } = useWorld();

const BINDINGS = { JSONRPC: JsonRpcTransportFactory, "HTTP+JSON": RestTransportFactory };
const VERSION = { headers: { "a2a-version": "1.0" } };

/** The official client, which finds the agent by its card. Tasks and updates are given as their JSON. */
async function agentOf(protocol: string, options: { binding?: string; key?: string; url?: string; once?: true } = {}) {
  const { binding = "JSONRPC", key = deployment().apiKey, url = deployment().url, once } = options;
  // On AWS a card names the API over HTTPS, which the tests' gateways don't speak.
  const fetchImpl = (to, init) =>
    fetch(String(to).replace(/^https:\/\/[^/]+/, url), {
      ...init,
      headers: { ...init.headers, authorization: `Bearer ${key}` },
    });
  const cardResolver = new DefaultAgentCardResolver({ fetchImpl });
  const factory = new ClientFactory({ transports: [new BINDINGS[binding]({ fetchImpl })], cardResolver });
  const client = await factory.createFromUrl(`${url}/a2a/${protocol}/`);
  const requestOf = (part, message = {}, configuration = {}) => {
    const parts = typeof part === "string" ? [{ text: part }] : [part].flat();
    const whole = { messageId: randomUUID(), role: "ROLE_USER", parts, ...message };
    return SendMessageRequest.fromJSON({ message: whole, configuration });
  };
  const jsonOf = (task) => JSON.parse(JSON.stringify(Task.toJSON(task)));
  async function read(stream, onUpdate = (_update) => {}) {
    const updates = [];
    for await (const update of stream) await onUpdate(updates[updates.push(StreamResponse.toJSON(update)) - 1]);
    const pieces = updates.flatMap(({ artifactUpdate }) => artifactUpdate ?? []);
    const text = pieces.reduce((shown, { append, artifact }) => (append ? shown : "") + artifact.parts[0].text, "");
    return { task: updates[0].task, pieces, text, ...updates.at(-1).statusUpdate };
  }
  /** On AWS any task may outlast a response. Sending the same message again waits for it further. */
  async function seeThrough(request, send) {
    const task = await send(request);
    return once || stateOf(task) !== "WORKING" ? task : seeThrough(request, send);
  }
  return {
    client,
    send: (part, message?: object, configuration?: object) =>
      seeThrough(requestOf(part, message, configuration), async (request) => jsonOf(await client.sendMessage(request))),
    stream: (part, message?: object, onUpdate?) =>
      seeThrough(requestOf(part, message), (request) => read(client.sendMessageStream(request), onUpdate)),
    subscribe: (id: string, onUpdate?) => read(client.resubscribeTask({ id, tenant: "" }), onUpdate),
    get: async (id: string) => jsonOf(await client.getTask({ id, tenant: "" })),
    cancel: async (id: string) => jsonOf(await client.cancelTask({ id, tenant: "", metadata: undefined })),
    list: (params: object) => client.listTasks(ListTasksRequest.fromJSON(params)),
  };
}

const stateOf = ({ status }) => status.state.replace("TASK_STATE_", "");
const saidBy = ({ status }) => status.message.parts[0].text;
const requestsOf = ({ status }) => status.message.parts[1].data.requests;

test.each(Object.keys(BINDINGS))(
  "%s: the support desk asks, waits for an operator, and refunds once",
  async (binding) => {
    const refunds = await openSupportDesk(api);
    const { key } = await api.ok("POST", "/v1/keys", { name: "caller", scopes: ["run"] });
    const agent = await agentOf("support-desk", { binding, key });
    expect((await agent.client.getAgentCard()).skills[0].description).toContain("ticket (string)");

    const asked = await agent.send("I was charged twice");
    expect([stateOf(asked), saidBy(asked)]).toEqual(["INPUT_REQUIRED", "Which order was charged twice?"]);
    const { id: taskId, contextId } = asked;
    const guarded = await agent.stream("A-1001", { taskId, contextId });
    expect([stateOf(guarded), saidBy(guarded)]).toEqual(["AUTH_REQUIRED", expect.stringContaining("pay/refund")]);
    const approval = { data: { request: requestsOf(guarded)[0].id, approved: true } };
    await expect(agent.send("Yes", { taskId })).rejects.toThrow("Text can't answer");
    await expect(agent.send(approval, { taskId })).rejects.toThrow("403");

    const operator = await agentOf("support-desk", { binding });
    // A buffered subscription shows nothing until it ends, so there its first update can't be the cue to approve.
    const subscribed = latch();
    const watched = "backend" in deployment() ? agent.subscribe(taskId, subscribed.open) : subscribed.open();
    await subscribed.opened;
    const done = await operator.send(approval, { taskId });
    const text = "The refund has been made. We are sorry about the second charge.";
    expect(done).toMatchObject({
      status: { state: "TASK_STATE_COMPLETED" },
      artifacts: [{ parts: [{ text }], description: expect.stringContaining("Scripted") }],
      metadata: { scripted: true },
    });
    expect([await agent.get(taskId), refunds().length]).toEqual([done, 1]);
    if (watched) expect((await watched).text).toBe(text);

    await expect(agent.send("More", { taskId })).rejects.toMatchObject({ name: "UnsupportedOperationError" });
    await expect(agent.subscribe(taskId)).rejects.toMatchObject({ name: "UnsupportedOperationError" });
    await expect(agent.cancel(taskId)).rejects.toMatchObject({ name: "TaskNotCancelableError" });
    const next = await agent.send("It crashes", { contextId });
    expect((await api.get(`/v1/threads/${contextId}`)).items.map(({ runId }) => runId)).toEqual([taskId, next.id]);
    const first = await agent.list({ contextId, pageSize: 1 });
    expect(first).toMatchObject({ tasks: [{ id: next.id, artifacts: [] }], totalSize: 2 });
    const rest = await agent.list({ contextId, pageToken: first.nextPageToken, includeArtifacts: true });
    expect(rest).toMatchObject({ tasks: [{ id: taskId, artifacts: [{ name: "answer" }] }], nextPageToken: "" });
  },
);

test("a repeated message starts no second run, and a repeated answer doesn't answer the next question", async () => {
  fake.respond = ({ toolResults }) => question(`Question ${toolResults.length + 1}`);
  const agent = await agentOf(await api.publish(assistant({ mayAsk: true })));
  const { id: taskId } = await agent.send("Hi", { messageId: "m1" });
  expect((await agent.stream("Hi", { messageId: "m1" })).task.id).toBe(taskId);
  await expect(agent.send("Other", { messageId: "m1" })).rejects.toThrow(`message has already started ${taskId}`);
  for (const _ of [1, 2]) expect(saidBy(await agent.send("Yes", { messageId: "m2", taskId }))).toBe("Question 2");
  expect([fake.calls.length, (await agent.list({ status: "TASK_STATE_INPUT_REQUIRED" })).totalSize]).toEqual([2, 1]);
  expect((await agent.list({ status: "TASK_STATE_WORKING" })).tasks).toEqual([]);
});

test("an answer that names its request is taken while the task works on an earlier answer", async () => {
  const slow = latch();
  fake.respond = ({ toolResults: [result] }) => (result ? slow.opened.then(() => result.text) : question("Which?"));
  const nodes = { a: { each: "input.list", prompt: "{{item}}", mayAsk: true } };
  const agent = await agentOf(await api.publish({ strategy: "pipeline", inputs: { list: "list" }, nodes }), {
    once: true,
  });
  const { id: taskId } = await agent.send({ data: { list: [1, 2] } }, {}, { returnImmediately: true });
  await api.wait(taskId);
  for (const { id } of requestsOf(await agent.get(taskId))) {
    const sent = await agent.send({ data: { request: id, text: "This" } }, { taskId }, { returnImmediately: true });
    expect(stateOf(sent)).toBe("WORKING");
  }
  slow.open();
  expect((await api.wait(taskId)).status).toBe("completed");
});

test("raw parts go to the file inputs that accept them, and a file that none takes is refused", async () => {
  const inputs = {
    message: "string",
    photo: { type: "file", accept: ["image"] },
    bill: { type: "file", accept: ["pdf"] },
  };
  const agent = await agentOf(await api.publish(assistant({ attach: ["input.photo"] }, { inputs })));
  expect((await agent.client.getAgentCard()).defaultInputModes).toContain("application/pdf");
  const bill = { raw: (await pdf()).toString("base64"), filename: "bill.pdf" };
  const done = await agent.send([{ text: "Read" }, bill, { raw: png().toString("base64") }]);
  expect([stateOf(done), (await api.get(`/v1/runs/${done.id}/spec`)).input]).toMatchObject([
    "COMPLETED",
    { message: "Read", bill: { name: "bill.pdf", pages: 1 }, photo: { mediaType: "image/png" } },
  ]);
  await expect(agent.send([bill, bill])).rejects.toMatchObject({ name: "ContentTypeNotSupportedError" });
});

test("text comes while the run works, and a rejected draft is replaced", async (context) => {
  context.skip(!("backend" in deployment()), "ApiUrl can't stream");
  const seen = latch();
  fake.respond = async ({ system }) => {
    if (system === "a") return fake.calls.length === 1 ? "A poor draft." : "A better one.";
    await seen.opened;
    return verdict(fake.calls.length > 2, "Again");
  };
  const agent = await agentOf(await api.publish(assistant({ critic: CRITIC })));
  const done = await agent.stream("Write", {}, ({ artifactUpdate }) => artifactUpdate && seen.open());
  expect([stateOf(done), done.text, done.pieces.at(-1).lastChunk]).toEqual(["COMPLETED", "A better one.", true]);
});

test("a failed, capped, parked, paused, queued or cancelled run each has its state", async () => {
  fake.respond = endingAsTold;
  const agent = await agentOf(await api.publish(assistant({ mayPark: true })));
  const failed = await agent.send("Fail");
  expect([stateOf(failed), saidBy(failed)]).toEqual(["FAILED", expect.stringContaining("Not allowed")]);
  const other = await agentOf(await api.publish(assistant({}, { limits: { costUsd: 1e-7 } })));
  const capped = await other.stream("Hi");
  expect([stateOf(capped), capped.metadata.code]).toEqual(["FAILED", "cost_cap"]);
  await expect(other.get(failed.id)).rejects.toMatchObject({ name: "TaskNotFoundError" });
  const parked = await agent.send("Park");
  expect([stateOf(parked), saidBy(parked)]).toEqual(["COMPLETED", expect.stringContaining(parked.metadata.parks[0])]);

  const contextId = "no name/ü";
  const paused = await agent.send("Block", { contextId });
  expect([stateOf(paused), saidBy(paused)]).toEqual(["INPUT_REQUIRED", expect.stringContaining("Which port?")]);
  const queued = await agent.send("Hang", { contextId });
  expect([stateOf(queued), saidBy(queued)]).toEqual(["SUBMITTED", expect.stringContaining(paused.id)]);
  await expect(agent.send("Port 80", { taskId: paused.id, contextId: "other" })).rejects.toThrow("in the context");
  for (const _ of [1, 2]) {
    const resumed = await agent.send("Port 80", { taskId: paused.id, messageId: "m1" });
    expect([stateOf(resumed), resumed.contextId]).toEqual(["COMPLETED", contextId]);
  }
  for (const _ of [1, 2]) expect(stateOf(await agent.cancel(queued.id))).toBe("CANCELED");
});

test("a task that outlasts a buffered reply's deadline is still working, and goes on to its answer", async () => {
  const slow = latch();
  fake.respond = () => slow.opened.then(() => "At last.");
  const protocol = await api.publish(assistant());
  const agent = await agentOf(protocol, { url: await bufferedUrl(deployment()), once: true });
  const { id } = await agent.send("Hi", { messageId: "m1" }, { returnImmediately: true });
  const [sent, streamed, byGet] = await Promise.all([
    agent.send("Hi", { messageId: "m1" }),
    agent.stream("Hi", { messageId: "m1" }),
    fetch(`${await bufferedUrl(deployment())}/a2a/${protocol}/tasks/${id}:subscribe?A2A-Version=1.0`, {
      headers: { authorization: `Bearer ${deployment().apiKey}` },
    }).then((response) => response.text()),
  ]);
  expect([stateOf(sent), stateOf(streamed), byGet]).toEqual(["WORKING", "WORKING", expect.stringContaining(id)]);
  slow.open();
  await api.wait(id);
  expect([(await agent.stream("Hi", { messageId: "m1" })).text, fake.calls.length]).toEqual(["At last.", 1]);
});

test("a caller's traceparent is its run's parent, over A2A and over AG-UI", async () => {
  const [protocol, traceId] = [await api.publish(assistant()), "ab".repeat(16)];
  const options = { headers: { ...VERSION.headers, traceparent: `00-${traceId}-${"cd".repeat(8)}-01` } };
  const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "Hi" }] };
  await api.ok("POST", `/a2a/${protocol}/message:send`, { message }, options);
  const input = { threadId: "traced", runId: "r", messages: [{ id: "m", role: "user", content: "Hi" }] };
  await api.ok("POST", `/v1/protocols/${protocol}/ag-ui`, input, options);
  const runs = await api.list(`/v1/runs?protocol=${protocol}`);
  const stored = await Promise.all(runs.map(({ id }) => getRunRecord(deployment().platform, id)));
  expect(stored).toMatchObject([{ callerSpan: { traceId } }, { callerSpan: { traceId } }]);
});

test("what is malformed, from 0.3 or not supported gets the specification's error, and starts nothing", async () => {
  const protocol = await api.publish(assistant());
  const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "Hi" }] };
  const rpc = (method: string, params: object) => ({ jsonrpc: "2.0", id: 7, method, params });
  const sending = (change: object, configuration?: object) =>
    rpc("SendMessage", { message: { ...message, ...change }, configuration });
  for (const [body, code, words, options = VERSION] of [
    ["{", -32700, "not valid JSON"],
    [[sending({})], -32600, "one JSON-RPC request"],
    [sending({}), -32009, "A2A-Version: 1.0", {}],
    [rpc("message/send", { message }), -32601, "message/send"],
    [sending({ role: "user", parts: [{ kind: "text", text: "Hi" }] }), -32602, "A2A 0.3"],
    [sending({ parts: [{ file: { bytes: "AAAA" } }] }), -32602, "exactly one of"],
    [sending({ parts: [{ data: { tone: "dry" } }] }), -32602, "input.message: is required"],
    [JSON.stringify(sending({ parts: [{ data: { n: 1 } }] })).replace(":1}", ":9007199254740993}"), -32602, "digits"],
    [sending({ parts: [{ url: `${deployment().url}/health` }] }), -32005, "parts.0"],
    [sending({}, { taskPushNotificationConfig: {} }), -32003, "not supported"],
    [rpc("GetExtendedAgentCard", {}), -32004, "no extended card"],
    [rpc("GetTask", { id: "none" }), -32001, "no task"],
  ] as [unknown, number, string, object?][]) {
    const { error } = await api.ok("POST", `/a2a/${protocol}`, body, options);
    expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
  }
  const push = await api.send("GET", `/a2a/${protocol}/tasks/x/pushNotificationConfigs`, undefined, VERSION);
  expect(push.body.error).toMatchObject({ code: 400, details: [{ reason: "PUSH_NOTIFICATION_NOT_SUPPORTED" }] });

  const { key } = await api.ok("POST", "/v1/keys", { name: "reader", scopes: ["read"] });
  for (const body of [sending({}), rpc("CancelTask", { id: "none" })])
    expect((await api.send("POST", `/a2a/${protocol}`, body, { ...VERSION, key })).status).toBe(403);
  expect(await api.list(`/v1/runs?protocol=${protocol}`)).toEqual([]);
});
