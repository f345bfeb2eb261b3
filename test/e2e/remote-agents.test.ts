import { rm } from "node:fs/promises";
import { setImmediate as nextTick } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { AGENT_KEY, type Step, startAgent } from "../support/a2a-agent.ts";
import { apiOf } from "../support/api.ts";
import { fastForward, IS_REAL_TIME, useWorldWithClock } from "../support/clock.ts";
import { startLocalDeployment } from "../support/deployment.ts";
import { latch } from "../support/latch.ts";
import { chain } from "../support/protocols.ts";
import { startSink } from "../support/sink.ts";

const { api, fake, deployment } = useWorldWithClock();

async function connect(work: Parameters<typeof startAgent>[0], settings = {}) {
  const agent = await startAgent(work);
  await api.ok("PUT", "/v1/connections/travel", { ...agent.connection, ...settings });
  return agent;
}

const CALLER = chain(["a"], { a: { tools: ["travel/*"] } });
const NODE = { nodes: { a: { type: "tool", tool: "travel/send_message", arguments: { message: "Book it." } } } };
const sending = (given: object) => ({ toolCalls: [{ name: "send_message", arguments: given }] });
const idIn = (text: string, name: string) => new RegExp(`${name} "(.*?)"`).exec(text)?.[1];
const booked = (said: string): Step => ({ state: "COMPLETED", parts: [{ text: `Booked: ${said}` }] });

test("an agent is offered by its card, and the calling agent answers its question and carries on the conversation", async () => {
  const agent = await connect(async (said) => {
    // The task still shows its question for a while after the answer has come.
    await (said === "Lima" ? expect.poll(() => polls).toBeGreaterThan(polls) : nextTick());
    return said === "A flight." ? { state: "INPUT_REQUIRED", say: "Where to?" } : booked(said);
  });
  let polls = 0;
  agent.fault = () => void polls++;
  const replies = [
    () => sending({ message: "A flight.", taskId: null, contextId: "" }),
    (heard: string) => sending({ message: "Lima", taskId: idIn(heard, "taskId") }),
    (heard: string) => sending({ data: { seat: 4 }, contextId: idIn(heard, "contextId") }),
    () => "Done.",
  ];
  fake.respond = ({ toolResults }) => replies.shift()(toolResults.at(-1)?.text);
  const run = await api.run(CALLER);

  expect((await api.steps(run.id, "a")).filter(({ type }) => type === "tool_call")).toMatchObject([
    { result: expect.stringMatching(/needs an answer.*\nWhere to\?$/), isError: false },
    { result: expect.stringMatching(/^Booked: Lima\n/) },
    { result: expect.stringMatching(/^Booked: {"seat":4}\n/) },
  ]);
  const distinct = (key: string) => new Set(agent.messages.map((message) => message[key])).size;
  expect(["messageId", "taskId", "contextId"].map(distinct)).toEqual([3, 2, 1]);
  const [{ description, inputSchema }] = await api.list("/v1/connections/travel/tools");
  expect(description).toMatch(/"Travel".*Books trips.*Book: Books a flight/s);
  expect([inputSchema.properties.message.type, inputSchema.required]).toEqual(["string", undefined]);
});

test("a task that outlasts a call is waited for by the next, through an outage", async () => {
  const finished = latch();
  const agent = await connect((said) => finished.opened.then(() => booked(said)), { timeoutSeconds: 2 });
  const outages = [503, 429];
  agent.fault = (method) => (method === "GetTask" ? outages.shift() : undefined);
  fake.respond = ({ toolResults }) => {
    const result = toolResults.at(-1);
    if (!result) return sending({ message: "Slowly." });
    finished.open();
    return result.text.includes("has not finished") ? sending({ taskId: idIn(result.text, "taskId") }) : result.text;
  };

  expect((await api.run(CALLER)).output).toMatch(/^Booked: Slowly/);
  expect([agent.messages.length, fake.calls.length, outages]).toEqual([1, 3, []]);
});

test.each([
  [{ state: "FAILED", say: `No seats for ${AGENT_KEY}` }, "task failed. No seats for [redacted]"],
  [{ state: "REJECTED" }, "declined"],
  [{ state: "INPUT_REQUIRED", say: "Where to?" }, "Where to?"],
])("a tool node fails if its task comes to %j", async (step, words) => {
  await connect(() => step);

  expect((await api.run(NODE)).error).toMatchObject({ code: "tool_failed", message: expect.stringContaining(words) });
});

test("a task that needs authorisation is waited for, and the reason is given when the time is up", async () => {
  await connect(() => ({ state: "AUTH_REQUIRED", say: "Ask the owner." }), { timeoutSeconds: 2 });

  expect((await api.run(NODE)).error.message).toMatch(/not finished after 2 s.*authorisation.*Ask the owner/s);
});

test.each([0, 1])("a lost reply starts no second task, when %i searches for the first fail", async (failures) => {
  const agent = await connect(booked);
  const outages = Array(failures).fill(503);
  agent.fault = (method) =>
    method === "SendMessage" ? "lose the reply" : method === "ListTasks" ? outages.shift() : undefined;

  expect((await fastForward(api.run(NODE))).output).toBe("Booked: Book it.");
  expect([agent.messages.length, outages]).toEqual([1, []]);
});

test("a call that a restart cut off follows the task that it had started", async () => {
  const [polled, finished] = [latch(), latch()];
  const agent = await startAgent((said) => finished.opened.then(() => booked(said)));
  agent.fault = (method) => (method === "ListTasks" ? 404 : void (method === "GetTask" && polled.open()));
  let local = await startLocalDeployment();
  const { folder } = local;
  onTestFinished(() => local.close().then(() => rm(folder, { recursive: true })));
  const own = apiOf(() => local);
  await own.ok("PUT", "/v1/connections/travel", agent.connection);
  const id = await own.start({ ...NODE, model: undefined });
  await polled.opened;
  await local.backend.close();
  finished.open();
  local = await startLocalDeployment({ folder, housekeeping: true });

  expect([(await own.wait(id)).output, agent.messages.length]).toEqual(["Booked: Book it.", 1]);
});

test("a message that didn't arrive is sent again, under the same id", async () => {
  const agent = await connect(booked);
  const ids: string[] = [];
  agent.fault = (_, { message }) => (message && ids.push(message.messageId) === 1 ? 503 : undefined);

  expect([(await fastForward(api.run(NODE))).output, agent.messages.length]).toEqual(["Booked: Book it.", 1]);
  expect(ids).toEqual([ids[0], ids[0]]);
});

test("cancelling a run cancels its task", async () => {
  const agent = await connect(() => new Promise(() => {}));
  const polled = latch();
  agent.fault = (method) => void (method === "GetTask" && polled.open());
  const id = await api.start(NODE);
  await polled.opened;
  await api.cancel(id);

  await expect.poll(() => agent.cancelled).toEqual([agent.messages[0].taskId]);
});

test("a card can't send the key, or anything else, to another origin", async () => {
  const elsewhere = await startSink(200);
  onTestFinished(elsewhere.close);
  const agent = await connect(booked);
  const [own] = agent.card.supportedInterfaces;
  const foreign = { ...own, url: elsewhere.url };

  agent.card.supportedInterfaces = [own, foreign];
  expect((await api.run(NODE)).status).toBe("completed");
  agent.card.supportedInterfaces = [foreign];
  expect((await api.run(NODE)).error.message).toContain(`says to call ${elsewhere.url}`);
  agent.card.supportedInterfaces = [{ ...own, protocolVersion: "0.3" }];
  expect((await api.run(NODE)).error.message).toContain("no A2A 1.0 interface");
  expect(elsewhere.requests).toEqual([]);

  await api.ok("PUT", "/v1/connections/travel", { ...agent.connection, cardUrl: elsewhere.url });
  await api.send("GET", "/v1/connections/travel/tools");
  expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("a wrong key is refused, and isn't shown", async () => {
  await connect(booked, { apiKey: "wrong-Key-1188" });

  expect((await api.run(NODE)).error.message).toMatch(/not run.*401: Bearer \[redacted]/);
});

test("a command is refused by a backend that runs no programs, which says why", async () => {
  const { body } = await api.send("PUT", "/v1/connections/own", { type: "mcp", command: ["node", "server.js"] });

  const why = IS_REAL_TIME ? "only local mode" : "--allow-commands";
  expect(body.errors).toEqual([{ path: "command", message: expect.stringContaining(why) }]);
});

test.runIf(IS_REAL_TIME)("a deployed stack calls the function, and not its local handler", async () => {
  const functionArn = deployment().standInForTool(() => "From Lambda");
  const connection = { type: "lambda", localHandler: "find.mjs", tools: [{ name: "find" }] };
  expect((await api.send("PUT", "/v1/connections/fn", connection)).body.detail).toContain("only local mode");
  await api.ok("PUT", "/v1/connections/fn", { ...connection, functionArn });

  expect((await api.run({ nodes: { a: { type: "tool", tool: "fn/find" } } })).output).toBe("From Lambda");
});
