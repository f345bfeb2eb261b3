import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { z } from "zod";
import { elapse, LIMIT_SECONDS, useWorldWithClock } from "../support/clock.ts";
import { latch } from "../support/latch.ts";
import { startMcpServer } from "../support/mcp-server.ts";
import { CRITIC, chain, verdict } from "../support/protocols.ts";

const { api, fake, deployment } = useWorldWithClock();

const mcp = await startMcpServer({}, { apiKey: "mcp-secret-5512" });
beforeAll(async () => {
  await api.ok("PUT", "/v1/connections/box", mcp.connection());
  await api.ok("PUT", "/v1/connections/aws", fake.connection("bedrock"));
});
beforeEach(() => {
  mcp.calls.length = 0;
  mcp.tools = {
    add: { description: "Adds", input: { a: z.number(), b: z.number() }, run: ({ a, b }) => String(a + b) },
  };
});
afterAll(() => mcp.close());

/** On the strictest wire format. */
const equipped = (node: object = {}) => ({ model: "aws/model", ...chain(["a"], { a: { tools: ["box/*"], ...node } }) });
const use = (name: string, given: object | string = {}) => ({ name, arguments: given });
const results = () => fake.calls.at(-1).toolResults.map((result) => result.text);

function callsThenAnswers(...toolCalls: object[]) {
  fake.respond = ({ messages }) => (messages.length === 1 ? { toolCalls, reasoning: "Hmm." } : "Done.");
}

test("an agent uses a real MCP server, and each call is a step", async () => {
  callsThenAnswers(use("add", { a: 2, b: 3 }));
  const run = await api.run(equipped({ tools: ["box/add"] }));

  expect(run).toMatchObject({ status: "completed", output: "Done.", usage: { modelCalls: 2 } });
  expect([fake.calls[0].tools, fake.calls[0].prompt, results()]).toEqual([["add"], "Task for a.", ["5"]]);
  expect(await api.steps(run.id, "a")).toMatchObject([
    { type: "model_call", tools: ["add"] },
    { type: "tool_call", tool: "box/add", arguments: '{"a":2,"b":3}', result: "5", isError: false },
    { type: "model_call", text: "Done." },
  ]);
  expect(await api.list("/v1/connections/box/tools")).toMatchObject([{ name: "add", description: "Adds" }]);
});

test("calls of one reply run at once, each under its own key, and their results go back in order", async () => {
  const secondBegan = latch();
  mcp.tools = {
    first: { run: () => secondBegan.opened.then(() => "one") },
    second: { run: () => secondBegan.open() ?? "two" },
  };
  callsThenAnswers(use("first"), use("second"));
  await api.run(equipped());

  expect(results()).toEqual(["one", "two"]);
  expect(new Set(mcp.calls.map((call) => call.idempotencyKey)).size).toBe(2);
});

test("a tool's error, bad arguments and an unknown or ungranted name go back to the model", async () => {
  mcp.tools.boom = { run: () => Promise.reject(new Error("It blew up")) };
  mcp.tools.secret = { run: () => "granted by mistake" };
  callsThenAnswers(use("boom"), use("add", '{"a": '), use("add", { a: "x" }), use("secret"));
  const run = await api.run(equipped({ tools: ["box/add", "box/boom"] }));

  expect(run.status).toBe("completed");
  expect(results()).toEqual([/blew up/, /JSON/, /error/i, /secret.*add/s].map((text) => expect.stringMatching(text)));
  expect(mcp.calls.map((call) => call.tool)).not.toContain("secret");
});

test("case 8: a 67-character name, and a.b beside a_b, are sent legal and distinct, and mapped back", async () => {
  const names = ["t".repeat(67), "a.b", "a_b"];
  mcp.tools = Object.fromEntries(names.map((name) => [name, { run: () => name }]));
  fake.respond = ({ messages, tools }) =>
    messages.length === 1 ? { toolCalls: tools.map((name) => use(name)) } : "Done.";
  expect((await api.run(equipped())).status).toBe("completed");
  expect(results().sort()).toEqual(names.sort());
});

test("case 9: a tool's empty result leads to no blank block", async () => {
  mcp.tools = { quiet: { run: () => "" } };
  callsThenAnswers(use("quiet"));
  expect((await api.run(equipped())).status).toBe("completed");
});

test("case 10: at maxIterations there is one last call without tools, which Bedrock accepts", async () => {
  fake.respond = ({ tools }) => (tools.length > 0 ? { toolCalls: [use("add", { a: 20, b: 22 })] } : "Enough.");
  const run = await api.run(equipped({ maxIterations: 2 }));

  expect(run).toMatchObject({ status: "completed", output: "Enough." });
  expect(fake.calls.map((call) => call.tools.length)).toEqual([1, 1, 0]);
  expect(JSON.stringify(fake.calls[2].messages)).toContain("42");
  expect((await api.node(run.id, "a")).caveats).toEqual([expect.stringContaining("maxIterations (2)")]);
});

test.each(['{"a": 1, "b', ""])("case 15: the arguments %j, cut off by the token limit, are not run", async (given) => {
  const toolCalls = [use("add", { a: 1, b: 1 }), use("add", given)];
  fake.respond = ({ messages }) => (messages.length === 1 ? { toolCalls, finishReason: "length" } : "Done.");
  await api.run({ ...equipped(), model: "fake/model" });

  expect(results()).toEqual(["2", expect.stringContaining("token limit")]);
  expect(mcp.calls).toHaveLength(1);
});

test("an oversized result is cut between characters, with a note, and kept whole", async () => {
  const whole = "語".repeat(40_000);
  mcp.tools = { dump: { run: () => whole } };
  callsThenAnswers(use("dump"));
  const run = await api.run(equipped());

  expect(results()[0]).toMatch(/^語{17066}\n[^語\uFFFD]*120,?000[^語\uFFFD]*$/);
  expect((await api.steps(run.id, "a"))[1].cut).toBe(true);
  expect((await api.get(`/v1/runs/${run.id}/nodes/a/steps/2/result`)).text === whole).toBe(true);
});

test("a revision has the tools again, and the critic never does", async () => {
  fake.respond = ({ system }) => (system === "critic" ? verdict(fake.calls.length > 2) : "Done.");
  await api.run(equipped({ critic: CRITIC }));
  expect(fake.calls.map((call) => call.tools.length)).toEqual([1, 0, 1, 0]);
});

test("resuming for a missing field asks again with the tool results that the agent had, and repeats no tool", async () => {
  callsThenAnswers(use("add", { a: 2, b: 3 }));
  const failed = await api.run(equipped({ output: { sum: { type: "integer", required: true } } }));
  expect(failed.error.code).toBe("fields_missing");

  fake.respond = ({ toolResults }) => `{"sum": ${toolResults[0].text}}`;
  expect((await api.resume(failed.id)).fields).toEqual({ sum: 5 });
  expect(mcp.calls).toHaveLength(1);
});

test("a missing tool fails the node, and a refused key pauses the run, before any model is paid", async () => {
  expect((await api.run(equipped({ tools: ["box/subtract"] }))).error).toMatchObject({
    code: "tool_missing",
    message: expect.stringMatching(/subtract.*add/),
  });
  await api.ok("PUT", "/v1/connections/locked", { ...mcp.connection(), apiKey: "wrong-key-0000" });
  const paused = await api.run(equipped({ tools: ["locked/*"] }));
  expect([paused.status, paused.error.code, fake.calls]).toEqual(["paused", "bad_credentials", []]);

  await api.ok("PUT", "/v1/connections/locked", mcp.connection());
  expect((await api.resume(paused.id)).status).toBe("completed");
});

test("a tool that hangs uses up the node's timeoutSeconds, and a cancel aborts it", async () => {
  mcp.tools = { wait: { run: () => new Promise(() => {}) } };
  callsThenAnswers(use("wait"));
  const limited = await api.start(equipped({ timeoutSeconds: LIMIT_SECONDS }));
  await expect.poll(() => mcp.calls.length).toBe(1);
  await elapse(LIMIT_SECONDS * 1000);
  expect((await api.wait(limited)).error).toMatchObject({ code: "timeout" });

  mcp.calls.length = 0;
  const id = await api.start(equipped());
  await expect.poll(() => mcp.calls.length).toBe(1);
  await api.cancel(id);
  await expect.poll(() => mcp.calls[0].aborted).toBe(true);
});

test("an agent calls a Lambda function that the stack allows, and no other can be connected", async () => {
  const events = [];
  const functionArn = deployment().standInForTool(
    (event) => events.push(event) && { shouted: event.arguments.text.toUpperCase() },
  );
  const connection = { type: "lambda", functionArn, tools: [{ name: "shout" }] };
  await api.ok("PUT", "/v1/connections/fn", connection);
  callsThenAnswers(use("shout", { text: "hi" }));
  const run = await api.run(equipped({ tools: ["fn/shout"] }));

  expect(results()).toEqual(['{"shouted":"HI"}']);
  expect(events).toMatchObject([{ tool: "shout", runId: run.id, node: "a", idempotencyKey: expect.any(String) }]);
  expect((await api.send("PUT", "/v1/connections/fn", { ...connection, functionArn: `${functionArn}-2` })).status).toBe(
    422,
  );
});
