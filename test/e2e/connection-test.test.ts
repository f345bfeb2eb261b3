import { describe, expect, onTestFinished, test } from "vitest";
import { capableModel, REVIEW } from "../support/capable-model.ts";
import { startSink } from "../support/sink.ts";
import { PRICES, useWorld } from "../support/world.ts";

const { api, fake, deployment } = useWorld();

const put = (name: string, connection: object) => api.ok("PUT", `/v1/connections/${name}`, connection);
const check = (kind: string, name = "fake", more = {}) =>
  api.ok("POST", `/v1/connections/${name}/test`, { model: "model", check: kind, ...more });
const calling = (name: string, args: object | string) => ({ toolCalls: [{ name, arguments: args }] });
const codesOf = (result) => result.warnings.map(({ code }) => code);

describe.each(["openai", "openai-compatible", "azure", "anthropic", "gemini", "bedrock"])("%s", (type) => {
  test("a capable model passes every check in four bounded calls, and gets its reasoning back with the tool's result", async () => {
    fake.respond = capableModel;
    await put(type, { ...fake.connection(type), prices: PRICES });
    const results = [await check("plain", type), await check("tool", type), await check("structured", type)];

    expect(results.map(({ passed, problem, usage }) => [passed, problem, usage.modelCalls, usage.costUsd])).toEqual([
      [true, undefined, 1, 0.00002],
      [true, undefined, 2, 0.00004],
      [true, undefined, 1, 0.00002],
    ]);
    expect(fake.calls.map(({ maxTokens }) => maxTokens)).toEqual([2048, 2048, 2048, 2048]);
    expect(fake.calls[2].toolResults).toMatchObject([{ name: "get_password" }]);
  });
});

test.each([
  ["tool", "tool_not_called", "I don't know the password."],
  ["tool", "tool_call_as_text", '<tool_call>{"name": "get_password", "arguments": {"door": "north"}}</tool_call>'],
  ["tool", "bad_tool_call", calling("open_door", { door: "north" })],
  ["tool", "bad_tool_call", calling("get_password", { room: 1 })],
  ["tool", "tool_result_ignored", calling("get_password", { door: "north" })],
  ["structured", "schema_not_followed", "It is positive."],
  ["structured", "schema_not_followed", '{"sentiment": "glad", "product": "kettle"}'],
  ["structured", "token_limit", { text: '{"sentiment": "pos', finishReason: "length" }],
  ["plain", "token_limit", { reasoning: "Hmm, a greeting", finishReason: "length" }],
  ["plain", "content_filter", { finishReason: "content_filter" }],
  ["plain", "empty_reply", ""],
])("the %s check fails with %s, and counts the cost, where the call works and gives %j", async (kind, code, reply) => {
  fake.respond = () => reply;
  const result = await check(kind);

  expect(result).toMatchObject({ passed: false, problem: { code, advice: expect.any(String) } });
  expect(result.skipRest).toBe(kind === "plain");
  expect(result.usage.costUsd).toBeCloseTo(fake.calls.length * 0.00002, 12);
});

test.each([
  ["plain", 404, "The model `model` does not exist or you do not have access to it.", "unknown_model", "model's id"],
  ["plain", 404, 'model "model" not found, try pulling it first', "unknown_model", "ollama pull"],
  ["plain", 404, "The API deployment for this resource does not exist.", "unknown_model", "model's id"],
  ["plain", 400, "The provided model identifier is invalid.", "unknown_model", "model's id"],
  [
    "plain",
    400,
    "Invocation of model ID model with on-demand throughput isn't supported.",
    "unknown_model",
    "us.model",
  ],
  ["plain", 404, "This model is only supported in v1/responses.", "wrong_api", "api: responses"],
  ["plain", 400, "max_tokens is too large: 2048", "provider_refused", "defaultMaxTokens"],
  ["plain", 400, "Something else is wrong", "provider_refused", "like: "],
  ["plain", 503, "Loading model", "provider_unavailable", "test again"],
  ["plain", 402, "Pay up", "quota_spent", "Add credit"],
  ["tool", 400, "model does not support tools", "provider_refused", "take no tools"],
  ["tool", 400, "Cannot use tools with stream", "provider_refused", "streamTools: false"],
  ["tool", 500, "tools param requires --jinja flag", "provider_refused", "Restart the server"],
])("the %s check tells a %i %j as %s, with its cure", async (kind, status, message, code, cure) => {
  fake.respond = () => ({ error: { status, message } });
  const { problem, usage } = await check(kind);

  expect(problem).toMatchObject({ code, message: expect.stringContaining(message) });
  expect(`${problem.advice} ${problem.connectionYaml}`).toContain(cure);
  expect(usage).toMatchObject({ modelCalls: 0, costUsd: 0 });
});

test("settings reach the provider, and one that it refuses is left out, with a warning", async () => {
  const error = { status: 400, message: "Unsupported value: 'temperature' does not support 0.2" };
  fake.respond = ({ body }) => (body.temperature ? { error } : "ok");
  const result = await check("plain", "fake", { settings: { temperature: 0.2, maxTokens: 77 } });

  expect(fake.calls[0]).toMatchObject({ maxTokens: 77, body: { temperature: 0.2 } });
  expect(result).toMatchObject({ passed: true, warnings: [{ message: expect.stringContaining("temperature") }] });
});

test("a setting that the model doesn't take is shown as a caveat, once for both calls", async () => {
  fake.respond = capableModel;
  await put("cold", { ...fake.connection(), prices: PRICES, models: { model: { temperature: false } } });

  expect(await check("tool", "cold", { settings: { temperature: 0 } })).toMatchObject({
    passed: true,
    warnings: [{ code: "caveat", message: expect.stringContaining("temperature") }],
  });
});

test("the structured check sends its schema to the provider", async () => {
  fake.respond = capableModel;
  await check("structured");

  expect(fake.calls[0].body).toMatchObject({
    response_format: { json_schema: { schema: { required: ["sentiment", "product"] } } },
  });
});

test("a refusal of the tool's result is told from a refusal of tools, and the first call is still counted", async () => {
  const error = { status: 400, message: "Invalid tool message at index 2" };
  fake.respond = (call) => (call.toolResults.length > 0 ? { error } : capableModel(call));

  expect(await check("tool")).toMatchObject({
    problem: { code: "tool_result_refused" },
    skipRest: false,
    usage: { modelCalls: 1, costUsd: 0.00002 },
  });
});

test("a bad key ends the test at any check, and no key is shown or logged, even if the provider echoes it", async () => {
  fake.respond = () => ({ error: { status: 401, message: `Incorrect API key provided: ${fake.apiKey}` } });
  const refused = await check("tool");
  fake.respond = () => `Your key is ${fake.apiKey}`;
  const echoed = await check("plain");

  expect(refused).toMatchObject({ problem: { code: "bad_credentials" }, skipRest: true });
  expect(echoed.reply).toContain("Your key is");
  expect(JSON.stringify([refused, echoed, deployment().logs])).not.toContain(fake.apiKey);
});

test("a missing key, a wrong path and a server that isn't running each get their own advice", async () => {
  const stopped = await startSink(200);
  stopped.close();
  const lost = await startSink(404);
  onTestFinished(lost.close);
  const problemAt = async (baseUrl: string) => {
    await put("bare", { type: "openai-compatible", baseUrl });
    const { code, advice } = (await check("plain", "bare")).problem;
    return `${code}: ${advice}`;
  };

  expect(await problemAt(`${fake.url}/v1`)).toMatch(/^bad_credentials: The connection has no key/);
  expect(await problemAt(lost.url)).toMatch(/^wrong_url: Check baseUrl/);
  expect(await problemAt(stopped.url)).toMatch(/^unreachable: Nothing is listening/);
});

test("an unknown price and missing usage are told apart, and neither fails the check or reads as free", async () => {
  await put("unpriced", fake.connection());
  const unpriced = await check("plain", "unpriced");
  fake.respond = () => ({ text: "Hello", usage: null });
  const uncounted = await check("plain");

  expect([codesOf(unpriced), codesOf(uncounted)]).toEqual([["price_unknown"], ["no_usage"]]);
  expect(unpriced.warnings[0].connectionYaml).toMatch(/^prices: \{ "model": \{ inputPerMTok/);
  for (const result of [unpriced, uncounted]) expect(result).toMatchObject({ passed: true, usage: { costUsd: null } });
});

test.each([
  ["structured", "schema_not_enforced", `\`\`\`json\n${REVIEW}\n\`\`\``],
  ["plain", "reasoning_in_text", "<think>A greeting.</think> Hello."],
  ["plain", "token_limit", { text: "Hello hello hello", finishReason: "length" }],
])("the %s check passes with the warning %s on %j", async (kind, code, reply) => {
  fake.respond = () => reply;
  const result = await check(kind);

  expect([result.passed, codesOf(result)]).toEqual([true, [code]]);
});

test("at its time limit a check hangs up on the provider, and its cost is unknown", async () => {
  fake.respond = () => ({ hang: true });
  const result = await check("plain", "fake", { timeoutSeconds: 0.5 });

  expect(result).toMatchObject({ passed: false, problem: { code: "timeout" }, usage: { costUsd: null } });
  await expect.poll(() => fake.calls.every((call) => call.aborted)).toBe(true);
});

test("a scripted connection is labelled so, and a model isn't", async () => {
  await put("dry", { type: "scripted", rules: [{ reply: "Hello." }] });

  expect(await check("plain", "dry")).toMatchObject({ passed: true, scripted: true });
  expect(await check("plain")).toMatchObject({ passed: true, scripted: false });
});

test("a tool connection, an unknown name and a key that may only run are refused before any call", async () => {
  await put("box", { type: "mcp", baseUrl: fake.url });
  const { key } = await api.ok("POST", "/v1/keys", { name: "app", scopes: ["read", "run"] });
  const refusal = async (name: string, options = {}) => {
    const { body } = await api.send("POST", `/v1/connections/${name}/test`, { model: "m", check: "plain" }, options);
    return `${body.status} ${body.detail}`;
  };

  expect(await refusal("box")).toMatch(/^409 .*consort connection tools box/);
  expect(await refusal("fkae")).toMatch(/^404 .*did you mean "fake"/);
  expect(await refusal("fake", { key })).toMatch(/^403/);
  expect(fake.calls).toEqual([]);
});
