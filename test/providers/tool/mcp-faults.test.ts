import type { ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { expect, test } from "vitest";
import { startMcpServer } from "../../support/mcp-server.ts";
import { call, failure, faultyServer, httpServer, list } from "./servers.ts";

const REFUSED = { type: "refused", code: "tool_server_refused" };
const stream = (response: ServerResponse) => response.writeHead(200, { "content-type": "text/event-stream" });

test.each([
  [401, { type: "blocked", code: "bad_credentials" }],
  [403, { type: "blocked", code: "bad_credentials" }],
  [404, REFUSED],
  [429, { type: "transient", retryAfterSeconds: 7 }],
  [503, { type: "transient", retryAfterSeconds: 7 }],
])("a listing answered with %i says what would mend it", async (status, expected) => {
  const baseUrl = await httpServer((response) => response.writeHead(status, { "retry-after": "7" }).end("Sorry"));

  expect(await list({ type: "mcp", baseUrl })).toEqual({
    ...expected,
    message: `The tool server answered ${status}: Sorry`,
  });
});

test("a server that is down may come back, and has run nothing", async () => {
  const mcp = await startMcpServer({});
  await mcp.close();

  expect(await list(mcp.connection())).toMatchObject({ type: "transient" });
  expect(await call(mcp.connection(), "tool")).toEqual({ ...failure(/was not run.*ECONNREFUSED/), isOutage: true });
});

test("a server that never answers is given up on, and hung up on", async () => {
  let open = 0;
  const baseUrl = await httpServer((response) => {
    open++;
    response.on("close", () => open--);
  });

  expect(await list({ type: "mcp", baseUrl, timeoutSeconds: 1 })).toMatchObject({ type: "transient" });
  await expect.poll(() => open).toBe(0);
});

test("a web page is not taken for a tool server", async () => {
  const baseUrl = await httpServer((response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"));

  expect(await list({ type: "mcp", baseUrl })).toMatchObject(REFUSED);
});

test("no redirect is followed, even on the same server", async () => {
  const server = await faultyServer(({ response }) => response.writeHead(307, { location: "/other" }).end());

  expect(await list(server.connection)).toMatchObject({ ...REFUSED, message: expect.stringContaining("/other") });
  expect(await call(server.connection, "tool")).toEqual(failure(/was not run.*redirect/));
  expect(server.requests).toEqual(["tools/list", "tools/call"]);
});

test.each<[string, (response: ServerResponse) => void]>([
  ["a dropped connection", (response) => response.destroy()],
  ["a 502", (response) => response.writeHead(502).end()],
  ["a stream that ends early", (response) => stream(response).end(": working\n\n")],
  ["a stream that breaks", (response) => stream(response).write(": working\n\n", () => response.destroy())],
  ["broken JSON", (response) => response.writeHead(200, { "content-type": "application/json" }).end("{")],
])("after %s the outcome is unknown, and the call is not sent again", async (_name, fault) => {
  const server = await faultyServer(({ response }) => fault(response));

  expect(await call(server.connection, "tool")).toEqual(failure(/outcome of this call is unknown/));
  expect(server.requests).toEqual(["tools/call"]);
});

test.each(["application/json", "text/event-stream"])("an endless reply in %s is cut off", async (type) => {
  let closed = false;
  function* endless() {
    for (;;) yield "x".repeat(65_536);
  }
  const server = await faultyServer(({ response }) => {
    pipeline(Readable.from(endless()), response.writeHead(200, { "content-type": type })).catch(() => {
      closed = true;
    });
  });

  expect(await call(server.connection, "tool")).toEqual(failure(/over 5 MB/));
  await expect.poll(() => closed).toBe(true);
});

test("a list with no last page is refused", async () => {
  const server = await faultyServer(({ answer }) => answer({ tools: [], nextCursor: "more" }));

  expect(await list(server.connection)).toMatchObject({ ...REFUSED, message: expect.stringContaining("100 pages") });
});

test("a list of more than 1,000 tools is refused", async () => {
  const tools = Array.from({ length: 1001 }, (_, index) => ({ name: `tool${index}` }));
  const server = await faultyServer(({ answer }) => answer({ tools }));

  expect(await list(server.connection)).toMatchObject({ ...REFUSED, message: expect.stringContaining("1000 tools") });
});

test("a tool that is listed twice, or without a schema, is offered once with an object's", async () => {
  const tools = [{ name: "a" }, { name: "a", description: null, inputSchema: null }];
  const server = await faultyServer(({ answer }) => answer({ tools }));

  expect(await list(server.connection)).toEqual({
    type: "tools",
    tools: [{ name: "a", inputSchema: { type: "object", properties: {} }, repeatable: false }],
  });
});

test.each<[string, (response: ServerResponse) => void]>([
  ["a 500", (response) => response.writeHead(500).end("Missing handler for request type")],
  ["a 501", (response) => response.writeHead(501).end()],
  ["an empty 200", (response) => response.end()],
  ["a 202 and then nothing", (response) => response.writeHead(202).end()],
  ["broken JSON", (response) => response.writeHead(200, { "content-type": "application/json" }).end("{")],
  ["an empty stream", (response) => stream(response).end()],
  ["a dropped connection", (response) => response.destroy()],
])("a 2025 server that answers server/discover with %s is greeted with initialize", async (_name, fault) => {
  const server = await faultyServer(
    ({ answer }) => answer({ tools: [{ name: "a" }] }),
    ({ response }) => fault(response),
  );

  expect(await list(server.connection)).toMatchObject({ tools: [{ name: "a" }] });
});

test("a 2026 server's passing 500 stays transient, though it refuses initialize", async () => {
  const baseUrl = await httpServer((response, body) => response.writeHead(body.includes("discover") ? 500 : 400).end());

  expect(await list({ type: "mcp", baseUrl })).toMatchObject({ type: "transient" });
});

const NULLS = { annotations: null, _meta: null };

test.each([
  [{ content: [{ type: "text", text: "a", ...NULLS }], structuredContent: null, isError: null, _meta: null }, "a"],
  [{ content: [{ type: "text", text: "a", annotations: { audience: null, priority: null } }] }, "a"],
  [{ content: null, structuredContent: { owner: null, list: [null] } }, '{"owner":null,"list":[null]}'],
  [{ content: [null, { type: "text", text: null }] }, ""],
  [{ content: [{ type: "resource", resource: { uri: "a:b", text: "c", mimeType: null, blob: null } }] }, "c"],
])("nulls that stand for absent fields don't cost a result: %j", async (result, text) => {
  const message = (id: unknown) => JSON.stringify({ jsonrpc: "2.0", id, result, error: null });
  const plain = await faultyServer(({ answer }) => answer(result));
  const streamed = await faultyServer(({ id, response }) => stream(response).end(`data: ${message(id)}\r\n\r\n`));

  for (const { connection } of [plain, streamed]) {
    expect(await call(connection, "tool")).toEqual({ type: "result", text, isError: false });
  }
});

test.each([
  ["Found one", 'Found one\n{"id":"1234567890123456789"}'],
  ['{"id": 1234567890123456789}', '{"id": 1234567890123456789}'],
])("an integer of 19 digits in structured content keeps its digits, beside the text %j", async (summary, text) => {
  const content = JSON.stringify([{ type: "text", text: summary }]);
  const result = `{"content":${content},"structuredContent":{"id":1234567890123456789}}`;
  const { connection } = await faultyServer(({ id, response }) =>
    stream(response).end(`data: {"jsonrpc":"2.0","id":${id},"result":${result}}\n\n`),
  );

  expect(await call(connection, "tool")).toEqual({ type: "result", text, isError: false });
});

test("nulls in a listing are absent fields, except inside a schema", async () => {
  const inputSchema = { type: "object", properties: { a: { default: null } } };
  const tools = [{ name: "a", title: null, outputSchema: null, inputSchema, ...NULLS }];
  const server = await faultyServer(({ answer }) => answer({ tools, nextCursor: null, _meta: null }));

  expect(await list(server.connection)).toEqual({
    type: "tools",
    tools: [{ name: "a", inputSchema, repeatable: false }],
  });
});
