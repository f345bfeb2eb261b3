import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { call, failure, list, mcpServer, never } from "./servers.ts";

const MB = 1024 * 1024;

describe.each(["modern", "stateless", "stateful"] as const)("with a %s server", (style) => {
  test("every page of tools is listed, and only declared ones are repeatable", async () => {
    const run = () => "";
    const tools = {
      search: { description: "Finds", input: { query: z.string() }, readOnly: true, run },
      put: { idempotent: true, run },
      "a.b": { run },
    };
    const mcp = await mcpServer(tools, { style, pageSize: 2 });

    expect(await list(mcp.connection())).toMatchObject({
      tools: [
        { name: "search", description: "Finds", inputSchema: { required: ["query"] }, repeatable: true },
        { name: "put", inputSchema: { type: "object", properties: {} }, repeatable: true },
        { name: "a.b", repeatable: false },
      ],
    });
    expect(mcp.openSessions()).toBe(0);
  });

  test("a call arrives once, with its key and the connection's headers, and leaves no session", async () => {
    const mcp = await mcpServer({ greet: { run: ({ who }) => `Hi ${who}` } }, { style, apiKey: "the-right-key" });
    const connection = { ...mcp.connection(), headers: { "x-team": "blue" } };

    expect(await call(connection, "greet", { who: "Ada" })).toEqual({ type: "result", text: "Hi Ada", isError: false });
    expect(mcp.calls).toMatchObject([
      { idempotencyKey: "key-1", headers: { "idempotency-key": "key-1", "x-team": "blue" }, finished: true },
    ]);
    expect(mcp.openSessions()).toBe(0);
  });

  test("a tool's error and an unknown name are error results whose outcome is known", async () => {
    const mcp = await mcpServer({ fail: { run: () => Promise.reject(new Error("No such city")) } }, { style });

    expect(await call(mcp.connection(), "fail")).toEqual(failure(/^No such city$/));
    expect(await call(mcp.connection(), "other")).toEqual(failure(/^The tool server reported.*Unknown tool other/));
  });

  test("an abort reaches the server, and ends the session", async () => {
    const mcp = await mcpServer({ wait: { run: never } }, { style });
    const controller = new AbortController();
    const outcome = call(mcp.connection(), "wait", {}, controller.signal);
    await expect.poll(() => mcp.calls).toHaveLength(1);
    controller.abort();

    expect(await outcome).toEqual({ type: "aborted" });
    await expect.poll(() => mcp.calls[0]?.aborted).toBe(true);
    expect(mcp.openSessions()).toBe(0);
  });

  test("a result of 5 MB is whole, and a larger one is an error", async () => {
    const mcp = await mcpServer({ fill: { run: ({ bytes }) => "é".repeat(Number(bytes) / 2) } }, { style });

    expect(await call(mcp.connection(), "fill", { bytes: 5 * MB })).toHaveProperty("text.length", 2.5 * MB);
    expect(await call(mcp.connection(), "fill", { bytes: 5 * MB + 2 })).toEqual(failure(/over 5 MB/));
  });
});

test("a call that outlasts the timeout, 300 s by default, has an unknown outcome", async () => {
  const outlast = () => {
    vi.advanceTimersByTime(300_000).useRealTimers();
    return never();
  };
  const mcp = await mcpServer({ wait: { run: outlast } });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const outcome = await call(mcp.connection(), "wait");

  expect(outcome).toEqual(failure(/outcome of this call is unknown.*within 300 s/));
  await expect.poll(() => mcp.calls).toMatchObject([{ aborted: true }]);
});

test("nothing is sent once the signal has aborted", async () => {
  const mcp = await mcpServer({ tool: { run: () => "" } });

  expect(await call(mcp.connection(), "tool", {}, AbortSignal.abort())).toEqual({ type: "aborted" });
  expect(await list(mcp.connection(), AbortSignal.abort())).toEqual({ type: "aborted" });
  expect(mcp.calls).toEqual([]);
});

test("an argument that the server wants in a header is there on the first try", async () => {
  const input = { region: z.string().meta({ "x-mcp-header": "Region" }) };
  const mcp = await mcpServer({ query: { input, run: () => "rows" } });
  await call(mcp.connection(), "query", { region: "west" });

  expect(mcp.calls).toMatchObject([{ headers: { "mcp-param-region": "west" } }]);
});

const part = (text: string) => ({ type: "text", text });
const image = { type: "image", data: "AAAA", mimeType: "image/png" };

test.each([
  ["text parts are joined", { content: [part("a"), part("b")] }, "a\nb"],
  ["no content is no text", { content: [] }, ""],
  ["structured content alone is its JSON", { rows: 3 }, '{"rows":3}'],
  ["structured content doesn't repeat the text", { content: [part("3")], structuredContent: { rows: 3 } }, "3"],
  [
    "a summary is followed by the data",
    { content: [part("Done")], structuredContent: { rows: 3 } },
    'Done\n{"rows":3}',
  ],
  [
    "data in another layout isn't repeated",
    { content: [part('{ "b": 2, "a": 1 }')], structuredContent: { a: 1, b: 2 } },
    '{ "b": 2, "a": 1 }',
  ],
  [
    "a list with a part for each item isn't repeated",
    { content: [part("1"), part("2")], structuredContent: { result: [1, 2] } },
    "1\n2",
  ],
  [
    "a sound is a note",
    { content: [{ ...image, type: "audio", mimeType: "audio/wav" }] },
    "[audio (audio/wav) left out: only text is passed on]",
  ],
  ["a resource gives its text", { content: [{ type: "resource", resource: { uri: "a:b", text: "c" } }] }, "c"],
  ["a link keeps its address", { content: [{ type: "resource_link", name: "n", uri: "a:b" }] }, "[Link to n: a:b]"],
])("in a result, %s", async (_name, result, text) => {
  const mcp = await mcpServer({ tool: { run: () => result } });

  expect(await call(mcp.connection(), "tool")).toEqual({ type: "result", text, isError: false });
});

test("no secret comes back in a result, a description, a schema or an error", async () => {
  const echo = "secret-key-1 and secret-token-2";
  const tools = { echo: { description: echo, input: { a: z.string().describe(echo).optional() }, run: () => echo } };
  const mcp = await mcpServer(tools, { apiKey: "secret-key-1" });
  const right = { ...mcp.connection(), headers: { "x-token": "Token secret-token-2" } };
  const wrong = { ...right, apiKey: "secret-key-3" };

  for (const outcome of [list(right), call(right, "echo"), list(wrong), call(wrong, "echo")]) {
    const text = JSON.stringify(await outcome);
    expect(text).toContain("[redacted]");
    expect(text).not.toContain("secret-");
  }
});
