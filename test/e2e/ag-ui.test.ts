import { randomUUID } from "node:crypto";
import { HttpAgent } from "@ag-ui/client";
import { beforeEach, expect, test, vi } from "vitest";
import { assistant, bufferedUrl, endingAsTold, openSupportDesk, question } from "../support/conversations.ts";
import { REFUSED } from "../support/failing.ts";
import { hashOf, png, READER } from "../support/files.ts";
import { latch } from "../support/latch.ts";
import { CRITIC, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, deployment } = useWorld();

// The client prints each refusal that it throws.
beforeEach(() => vi.spyOn(console, "error").mockImplementation(() => {}).mockRestore);

/** The official client, which also checks the shape and order of every event. */
function chatWith(protocol: string, options: { key?: string; url?: string; threadId?: string; once?: true } = {}) {
  const { key = deployment().apiKey, url = deployment().url, threadId = randomUUID(), once } = options;
  const headers = { authorization: `Bearer ${key}` };
  const agent = new HttpAgent({
    url: `${url}/v1/protocols/${protocol}/ag-ui`,
    headers,
    threadId,
  });
  async function run(parameters = {}, onEvent = (_event) => {}) {
    const events = [];
    const subscriber = { onEvent: ({ event }) => void onEvent(events[events.push(event) - 1]) };
    await agent.runAgent(parameters, subscriber);
    // On AWS any run may outlast a response.
    while (!once && events.at(-1).outcome?.interrupts?.[0].reason === "consort:working")
      await agent.runAgent({ resume: entries("resolved") }, subscriber);
    return Object.assign(events.at(-1), { all: (type: string) => events.filter((event) => event.type === type) });
  }
  const add = (content) => agent.addMessage({ id: randomUUID(), role: "user", content });
  const entries = (status: string, payload?: unknown) =>
    agent.pendingInterrupts.map(({ id }) => ({ interruptId: id, status, payload }));
  return {
    agent,
    run,
    entries,
    say: (content, parameters?: object, onEvent?) => {
      add(content);
      return run(parameters, onEvent);
    },
    resume: (payload?: unknown) => run({ resume: entries("resolved", payload) }),
    said: () => agent.messages.flatMap(({ role, content }) => (role === "assistant" && content) || []),
  };
}

const stepsOf = ({ all }) => [...new Set(all("STEP_STARTED").map(({ stepName }) => stepName))];
const runsOf = (protocol: string) => api.list(`/v1/runs?protocol=${protocol}`);

test("the support desk asks, waits for an operator's approval, refunds once, and remembers", async () => {
  const refunds = await openSupportDesk(api);
  const { key } = await api.ok("POST", "/v1/keys", { name: "site", scopes: ["run"] });
  const chat = chatWith("support-desk", { key, threadId: "ada" });

  const asked = await chat.say("I was charged twice");
  expect(stepsOf(asked)).toEqual(["classify", "billing"]);
  expect(asked.outcome.interrupts).toMatchObject([
    { reason: "input_required", message: "Which order was charged twice?", responseSchema: { required: ["text"] } },
  ]);
  const answer = chat.entries("resolved", { text: "A-1001" });
  const guarded = await chat.run({ resume: answer });
  expect(stepsOf(guarded)).toEqual(["billing"]);
  const [{ toolCallId }, ...others] = guarded.all("TOOL_CALL_START");
  expect([guarded.outcome.interrupts, others]).toMatchObject([[{ reason: "tool_call", toolCallId }], []]);
  await expect(chat.resume({ approved: true })).rejects.toMatchObject({ status: 403 });

  chat.agent.headers = { authorization: `Bearer ${deployment().apiKey}` };
  const approval = chat.entries("resolved", { approved: true, editedArgs: { order: "A-1001", amount: 20 } });
  const done = await chat.run({ resume: approval });
  await chat.run({ resume: approval });
  expect(done).toMatchObject({ outcome: { type: "success" }, result: { status: "completed", scripted: true } });
  expect(refunds()).toEqual(['Refunded 20 on order "A-1001"']);
  expect(chat.agent.messages).toMatchObject([
    { role: "user" },
    { toolCalls: [{ function: { name: "ask_person" } }] },
    { role: "tool", content: expect.stringContaining("A-1001") },
    { toolCalls: [{ id: toolCallId, function: { name: "refund", arguments: '{"order":"A-1001","amount":40}' } }] },
    { role: "tool", toolCallId, content: expect.stringContaining("Refunded 20") },
    { content: "The refund has been made. We are sorry about the second charge.", metadata: { scripted: true } },
  ]);

  await chat.say("It crashes");
  expect((await api.get("/v1/threads/ada")).items.map(({ answer }) => answer)).toEqual(chat.said());
});

test("text comes while the run works, and a rejected draft is taken back", async (context) => {
  context.skip(!("backend" in deployment()), "ApiUrl can't stream");
  const seen = latch();
  fake.respond = async ({ system }) => {
    if (system === "a") return fake.calls.length === 1 ? "A poor draft." : "A better one.";
    await seen.opened;
    return verdict(fake.calls.length > 2, "Again");
  };
  const chat = chatWith(await api.publish(assistant({ critic: CRITIC })));
  const done = await chat.say("Write", {}, ({ type }) => type === "TEXT_MESSAGE_CONTENT" && seen.open());
  expect([chat.said(), done.result.output]).toEqual([["A better one."], "A better one."]);
});

test("a message that is sent again has one run, whatever its runId, and other inputs come as forwardedProps", async () => {
  const inputs = { message: "string", tone: "string" };
  const protocol = await api.publish(assistant({ prompt: "{{input.tone}} {{input.message}}" }, { inputs }));
  const chat = chatWith(protocol, { threadId: "no name/ü" });
  await expect(chat.say("Hi")).rejects.toThrow(/422.*several string inputs: message, tone/);
  const props = { forwardedProps: { input: { tone: "Dry" } } };
  await chat.run(props);
  await chat.run(props);
  expect([chat.said(), fake.calls.map(({ prompt }) => prompt)]).toEqual([["a says so"], ["Dry Hi"]]);
  expect(await runsOf(protocol)).toMatchObject([{ thread: { name: expect.stringMatching(/^thread-/) } }]);

  const audio = { type: "audio", source: { type: "data", value: "AAAA", mimeType: "audio/wav" } };
  await expect(chat.say([{ type: "text", text: "Hear" }, audio], props)).rejects.toThrow(/422.*audio/);
  expect((await api.send("POST", `/v1/protocols/${protocol}/ag-ui`, { threadId: "t" })).status).toBe(422);
});

test("a failed, capped, parked, paused or cancelled run each ends as AG-UI has it", async () => {
  fake.respond = endingAsTold;
  const chat = chatWith(await api.publish(assistant({ mayPark: true })));
  expect(await chat.say("Fail")).toMatchObject({ type: "RUN_ERROR", code: "provider_refused" });
  const capped = chatWith(await api.publish(assistant({}, { limits: { costUsd: 1e-7 } })));
  expect(await capped.say("Hi")).toMatchObject({ type: "RUN_ERROR", code: "cost_cap" });
  expect(await chat.say("Park")).toMatchObject({
    outcome: { type: "success" },
    result: { status: "awaiting_operator", parks: [expect.stringMatching(/^park_/)] },
  });

  expect((await chat.say("Block")).outcome.interrupts).toMatchObject([
    { reason: "consort:paused", message: expect.stringContaining("Which port?") },
  ]);
  expect((await chat.resume({ note: "Port 80" })).outcome).toEqual({ type: "success" });

  const calls = fake.calls.length;
  const hanging = chat.say("Hang");
  await expect.poll(() => fake.calls.length).toBe(calls + 1);
  await api.cancel((await api.get(`/v1/threads/${chat.agent.threadId}`)).queue[0]);
  expect([(await hanging).outcome, chat.said()]).toEqual([{ type: "cancelled" }, ["Drafted.", "Done."]]);
});

test("an image in a message is the protocol's file input, and one too many is refused", async () => {
  const protocol = await api.publish(READER);
  const chat = chatWith(protocol);
  const image = { type: "image", source: { type: "data", value: png().toString("base64"), mimeType: "image/png" } };
  const { metadata } = await chat.say([image]);
  expect((await chat.run()).metadata).toMatchObject({ run: metadata.run, status: "completed" });
  expect((await api.get(`/v1/runs/${metadata.run}/spec`)).input.doc.sha256).toBe(hashOf(png()));
  expect(JSON.stringify(fake.calls[0].body)).toContain(image.source.value);
  await expect(chat.say([image, image])).rejects.toThrow(/422.*no input left/);
  expect((await deployment().objects("uploads")).size).toBe(0);
});

test("a form is an interrupt with its fields' schema", async () => {
  const output = { euros: { type: "number", required: true } };
  const chat = chatWith(await api.publish({ nodes: { price: { type: "person", prompt: "How much?", output } } }));
  expect((await chat.run()).outcome.interrupts).toMatchObject([
    { reason: "input_required", message: "How much?", responseSchema: { properties: { euros: { type: "number" } } } },
  ]);
  await expect(chat.resume({ euros: "many" })).rejects.toMatchObject({ status: 422 });
  expect((await chat.resume({ euros: 9 })).result.fields).toEqual({ euros: 9 });
});

test("a thread goes on past an abandoned question, a failure after an answer, and a client that forgot its interrupt", async () => {
  fake.respond = ({ prompt, toolResults: [result] }) =>
    prompt !== "Ask"
      ? `Re: ${prompt}`
      : !result
        ? question("Which?")
        : result.text.includes("Bad")
          ? REFUSED
          : "Thanks";
  const protocol = await api.publish(assistant({ mayAsk: true }));
  const chat = chatWith(protocol);
  const { metadata } = await chat.say("Ask");
  await chat.say("One", { resume: chat.entries("cancelled") });
  expect((await api.get(`/v1/runs/${metadata.run}`)).status).toBe("cancelled");

  await chat.say("Ask");
  expect((await chat.resume("Bad")).type).toBe("RUN_ERROR");
  await chat.say("Two", { resume: chat.entries("resolved") });

  await chat.say("Ask");
  const reloaded = chatWith(protocol, { threadId: chat.agent.threadId });
  const { interrupts } = (await reloaded.say("Three")).outcome;
  expect(interrupts.map(({ reason }) => reason)).toEqual(["input_required", "consort:working"]);
  const stranger = chatWith(protocol);
  await stranger.say("Four", { resume: reloaded.entries("resolved", "Bad") });
  await reloaded.resume("That");
  expect([chat.said(), reloaded.said()]).toEqual([
    ["Re: One", "Re: Two"],
    ["Thanks", "Re: Three"],
  ]);
});

test("an answer that the client also shows as a message starts no run when it is sent again after a failure", async () => {
  fake.respond = ({ toolResults }) => (toolResults.length > 0 ? REFUSED : question("Which?"));
  const protocol = await api.publish(assistant({ mayAsk: true }));
  const chat = chatWith(protocol);
  await chat.say("Ask");
  const messages = [...chat.agent.messages, { id: "shown", role: "user", content: "That" }];
  const resume = chat.entries("resolved", { text: "That" });
  const input = { threadId: chat.agent.threadId, runId: "r", messages, resume };
  for (const _ of [1, 2]) {
    await api.ok("POST", `/v1/protocols/${protocol}/ag-ui`, input);
    await api.wait((await runsOf(protocol))[0].id);
  }
  expect(await runsOf(protocol)).toMatchObject([{ status: "failed" }]);
});

test("a run that outlasts a buffered reply's deadline is an interrupt, and resuming it gives the answer", async () => {
  const slow = latch();
  fake.respond = () => slow.opened.then(() => "At last.");
  const protocol = await api.publish(assistant());
  const chat = chatWith(protocol, { url: await bufferedUrl(deployment()), once: true });
  expect((await chat.say("Hi")).outcome.interrupts).toMatchObject([{ reason: "consort:working" }]);
  slow.open();
  while (chat.agent.pendingInterrupts.length > 0) await chat.resume();
  expect([chat.said(), fake.calls.length, (await runsOf(protocol)).length]).toEqual([["At last."], 1, 1]);
});
