import { afterEach, describe, expect, test, vi } from "vitest";
import { redactError, redactText, secretsOf } from "../../../lib/providers/model/redaction.ts";
import { call, fakeSaying, replyTo, SEARCH, serve, TYPES } from "./calls.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe.each(TYPES)("%s", (type) => {
  test("a wrong key blocks the run, and isn't repeated although the provider echoes it", async () => {
    const fake = await fakeSaying();

    const outcome = await call({ ...fake.connection(type), apiKey: "sk-wrong-0123456789" });

    expect(outcome).toEqual({
      type: "blocked",
      code: "bad_credentials",
      message: expect.stringContaining("[redacted]"),
    });
    expect(JSON.stringify(outcome)).not.toContain("sk-wrong");
  });

  test("no part of a reply holds the key or a credential header's value", async () => {
    const fake = await fakeSaying();
    const leak = `${fake.apiKey} and gateway-t0ken`;
    fake.respond = () => ({ text: leak, reasoning: leak, toolCalls: [{ name: "search", arguments: { leak } }] });
    const connection = { ...fake.connection(type), headers: { "x-gateway-auth": "Bearer gateway-t0ken" } };

    const reply = await replyTo(connection, { tools: [SEARCH] });

    expect(reply.text).toBe("[redacted] and [redacted]");
    expect(JSON.stringify(reply)).not.toMatch(/sk-fake|gateway-t0ken/);
  });

  test("a connection without a key is never lent the environment's", async () => {
    for (const name of [
      "OPENAI_API_KEY",
      "AZURE_API_KEY",
      "ANTHROPIC_API_KEY",
      "AWS_BEARER_TOKEN_BEDROCK",
      "GOOGLE_GENERATIVE_AI_API_KEY",
    ]) {
      vi.stubEnv(name, "from-the-environment");
    }
    const fake = await fakeSaying();

    await call({ ...fake.connection(type), apiKey: undefined });

    expect(fake.calls).toHaveLength(1);
    expect(JSON.stringify(fake.calls[0]?.headers)).not.toMatch(/from-the-environment|Bearer|api-key/);
  });

  test("a redirect is refused, and its target hears nothing", async () => {
    const fake = await fakeSaying();
    const baseUrl = await serve((request, response) =>
      response.writeHead(307, { location: fake.url + request.url }).end(),
    );

    expect(await call({ ...fake.connection(type), baseUrl: `${baseUrl}/v1` })).toMatchObject({
      type: "refused",
      message: expect.stringContaining("follow no redirect"),
    });
    expect(fake.calls).toEqual([]);
  });

  test("nothing is logged, even where the SDK has a warning", async () => {
    const spies = (["log", "info", "warn", "error"] as const).map((level) => vi.spyOn(console, level));
    const fake = await fakeSaying({ text: "ok", usage: { input: 9, output: 5, cacheWrite: 2, reasoning: 3 } });

    await replyTo(fake.connection(type), { model: "gpt-5-mini", settings: { temperature: 2, effort: "low" } });

    expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
  });
});

test("a long refusal is cut to 1,000 characters, and never through a key", async () => {
  const fake = await fakeSaying();
  fake.respond = () => ({ error: { status: 400, message: `${"x".repeat(960)}${fake.apiKey.repeat(50)}` } });

  const outcome = await call(fake.connection());

  expect(outcome).toHaveProperty("message.length", 1000);
  expect(JSON.stringify(outcome)).not.toContain("sk-");
});

test("a dummy key doesn't mangle a reply", async () => {
  const fake = await fakeSaying("Install ollama first.");
  const headers = { Authorization: `Bearer ${fake.apiKey}` };

  expect((await replyTo({ ...fake.connection(), apiKey: "ollama", headers })).text).toBe("Install ollama first.");
});

test.each([
  [{ headers: { "X-Title": "Acme Research" } }, "Acme Research"],
  [{ headers: { "X-Author": "Ada Lovelace" } }, "Ada Lovelace"],
  [{ apiKey: "not-needed" }, "not-needed"],
  [{ headers: { Authorization: "Bearer no-key-required" } }, "no-key-required"],
])("%j stays in a reply, and leaves an error", (connection, words) => {
  expect(redactText(`By ${words}.`, secretsOf(connection))).toBe(`By ${words}.`);
  expect(redactError(`By ${words}.`, secretsOf(connection))).toBe("By [redacted].");
});

test.each(["Authorization", "X-Api-Key", "x-token", "Client-Secret", "Cookie", "X-Password", "X-Signature"])(
  "the value of %s leaves a reply, even if it is all lower-case letters",
  (name) => {
    const value = "qzjxkvwpbnmfhdgtrlsc";

    expect(redactText(value, secretsOf({ headers: { [name]: value } }))).toBe("[redacted]");
  },
);

describe("bedrock without a key", () => {
  test.each([
    ["eu-west-3", "ap-south-1", "eu-west-3"],
    [undefined, "ap-south-1", "ap-south-1"],
    [undefined, undefined, "us-east-1"],
  ])("with the region %s and AWS_REGION %s signs for %s", async (region, fromEnvironment, signed) => {
    vi.stubEnv("AWS_REGION", fromEnvironment);
    const fake = await fakeSaying();

    await replyTo({ type: "bedrock", baseUrl: fake.url, region });

    expect(fake.calls[0]?.headers.authorization).toMatch(new RegExp(`Credential=testing/\\d+/${signed}/bedrock/`));
  });

  test("doesn't repeat a session token that AWS quotes", async () => {
    vi.stubEnv("AWS_SESSION_TOKEN", "session-token-123");
    const fake = await fakeSaying();
    fake.respond = ({ headers }) => ({ error: { status: 403, message: `Signed: ${headers["x-amz-security-token"]}` } });

    expect(await call({ type: "bedrock", baseUrl: fake.url })).toHaveProperty(
      "message",
      "The provider answered 403: Signed: [redacted]",
    );
  });

  test("blocks the run when there are no AWS credentials, and works once there are", async () => {
    vi.stubEnv("AWS_ACCESS_KEY_ID", undefined);
    vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
    vi.stubEnv("AWS_CONFIG_FILE", "no-such-file");
    vi.stubEnv("AWS_SHARED_CREDENTIALS_FILE", "no-such-file");
    const fake = await fakeSaying();
    const connection = { type: "bedrock", baseUrl: fake.url } as const;

    expect(await call(connection)).toMatchObject({ type: "blocked", code: "bad_credentials" });
    expect(fake.calls).toEqual([]);

    vi.stubEnv("AWS_ACCESS_KEY_ID", "testing");
    expect(await call(connection)).toMatchObject({ type: "reply" });
  });
});
