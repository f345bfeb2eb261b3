import { describe, expect, onTestFinished, test, vi } from "vitest";
import { call, fakeSaying, serve, TYPES } from "./calls.ts";

describe.each(TYPES)("%s", (type) => {
  test.each([408, 429, 500, 503, 529])("a %i is transient, and is not tried again here", async (status) => {
    const fake = await fakeSaying({ error: { status, message: "Not now.", retryAfter: 7 } });

    expect(await call(fake.connection(type))).toEqual({
      type: "transient",
      message: `The provider answered ${status}: Not now.`,
      retryAfterSeconds: 7,
    });
    expect(fake.calls).toHaveLength(1);
  });

  describe.each(["The capital is", ""])("after the text %j", (text) => {
    test.each(["throttle", "drop", "end"] as const)(
      "a stream's %s is transient, and the text is dropped",
      async (how) => {
        const fake = await fakeSaying({ text, failMidStream: how });
        const declined = text === "" && how === "throttle";

        expect(await call(fake.connection(type))).toEqual({
          type: "transient",
          message: expect.not.stringContaining("The capital"),
          ...(!declined && { interrupted: true }),
        });
      },
    );
  });

  test("a connection that is reset before any answer is transient, and names the server", async () => {
    const baseUrl = await serve((request) => request.socket.destroy());

    expect(await call({ type, baseUrl })).toEqual({
      type: "transient",
      message: expect.stringContaining(`Could not reach ${baseUrl}`),
      interrupted: true,
    });
  });

  test("any other refusal quotes the provider", async () => {
    const fake = await fakeSaying({ error: { status: 400, message: "No such model." } });

    expect(await call(fake.connection(type))).toEqual({
      type: "refused",
      code: "provider_refused",
      message: "The provider answered 400: No such model.",
    });
  });
});

test.each([
  ["openai", { status: 429, code: "insufficient_quota", message: "You exceeded your current quota." }, "quota_spent"],
  ["openai-compatible", { status: 402, message: "Insufficient credits." }, "quota_spent"],
  ["anthropic", { status: 400, message: "Your credit balance is too low to access the Anthropic API." }, "quota_spent"],
  ["anthropic", { status: 400, message: "You have reached your specified API usage limits." }, "quota_spent"],
  ["anthropic", { status: 429, message: "You have reached your monthly spend limit." }, "quota_spent"],
  ["bedrock", { status: 429, message: "Too many tokens per day, please wait before trying again." }, "quota_spent"],
  ["bedrock", { status: 400, code: "ExpiredTokenException", message: "The token is expired" }, "bad_credentials"],
  ["azure", { status: 403, message: "Access denied." }, "bad_credentials"],
  [
    "openai-compatible",
    { status: 429, message: "Rate limit reached on tokens per day (TPD): Limit 100000." },
    "quota_spent",
  ],
  ["openai-compatible", { status: 429, message: "Rate limit exceeded: free-models-per-day." }, "quota_spent"],
  [
    "gemini",
    { status: 429, code: "GenerateRequestsPerDayPerProjectPerModel", message: "You exceeded your current quota." },
    "quota_spent",
  ],
  [
    "bedrock",
    { status: 404, message: "Model use case details have not been submitted for this account." },
    "model_unavailable",
  ],
  [
    "bedrock",
    { status: 403, message: "You don't have access to the model with the specified model ID." },
    "model_unavailable",
  ],
] as const)("%s's %j blocks the run, since waiting won't help", async (type, error, code) => {
  const fake = await fakeSaying({ error });

  expect(await call(fake.connection(type))).toEqual({
    type: "blocked",
    code,
    message: expect.stringContaining(error.message),
  });
});

test.each([
  ["azure", { status: 429, message: "You exceeded the token rate limit. Request a quota increase." }],
  ["bedrock", { status: 400, code: "ServiceQuotaExceededException" }],
  [
    "gemini",
    { status: 429, code: "GenerateRequestsPerMinutePerProjectPerModel", message: "You exceeded your current quota." },
  ],
] as const)("%s's %j speaks of quota but passes with time", async (type, error) => {
  const fake = await fakeSaying({ error });

  expect(await call(fake.connection(type))).toMatchObject({ type: "transient" });
});

test.each(["openai", "openai-compatible"] as const)(
  "%s is blocked by spent quota inside a stream too",
  async (type) => {
    const error = { message: "You exceeded your current quota.", code: "insufficient_quota" };
    const baseUrl = await serve((_, response) => response.end(`data: ${JSON.stringify({ error })}\n\n`));

    expect(await call({ type, baseUrl })).toMatchObject({ type: "blocked", code: "quota_spent" });
  },
);

test.each([
  [{ "retry-after": "1.2" }, 2],
  [{ "retry-after": "Tue, 01 Jan 2030 00:01:30 GMT" }, 90],
  [{ "retry-after": "Mon, 01 Jan 2001 00:00:00 GMT" }, 0],
  [{ "retry-after": "60", "retry-after-ms": "2500" }, 3],
  [{ "retry-after": "soon" }, undefined],
  [{}, undefined],
])("the headers %j ask for a wait of %s seconds", async (headers, retryAfterSeconds) => {
  vi.setSystemTime("2030-01-01T00:00:00Z");
  onTestFinished(() => void vi.useRealTimers());
  const baseUrl = await serve((_, response) => response.writeHead(429, headers).end());

  expect(await call({ type: "openai", baseUrl })).toEqual({
    type: "transient",
    message: "The provider answered 429",
    retryAfterSeconds,
  });
});

test("a baseUrl that serves a web page is refused, not tried again", async () => {
  const baseUrl = await serve((_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Hi"));

  expect(await call({ type: "openai", baseUrl })).toMatchObject({
    type: "refused",
    message: expect.stringContaining("baseUrl"),
  });
});

test.each([
  [
    "openai",
    { status: 429, message: "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 35000." },
  ],
  ["openai-compatible", { status: 413, code: "rate_limit_exceeded", message: "Request too large for model `x`." }],
  ["openai-compatible", { status: 501, message: "This server does not support that." }],
  ["bedrock", { status: 404, message: "This model version has reached the end of its life." }],
] as const)("%s's %j is a refusal, since neither waiting nor a person would help", async (type, error) => {
  const fake = await fakeSaying({ error });

  expect(await call(fake.connection(type))).toMatchObject({ type: "refused", code: "provider_refused" });
  expect(fake.calls).toHaveLength(1);
});

test("Gemini's wait is read from its error's body", async () => {
  const error = { code: 429, message: "Slow down.", details: [{ retryDelay: "45.5s" }] };
  const baseUrl = await serve((_, response) => response.writeHead(429).end(JSON.stringify({ error }, null, 2)));

  expect(await call({ type: "gemini", baseUrl })).toMatchObject({ type: "transient", retryAfterSeconds: 46 });
});
