import { expect, test } from "vitest";
import { connectionSettings, knownConnections } from "../../../lib/providers/connection/registry.ts";
import { startLocalDeployment } from "../../support/deployment.ts";
import { useWorld } from "../../support/world.ts";
import { mcpServer, never } from "./servers.ts";

const ARN = "arn:aws:lambda:us-east-1:123456789012:function:search";
const LAMBDA = { type: "lambda", functionArn: ARN, tools: [{ name: "search", readOnly: true }] };
const withSchema = (inputSchema: object) => ({ tools: [{ name: "search", inputSchema }] });

const { api, deployment } = useWorld(() => startLocalDeployment({ toolFunctions: { allowed: [ARN], invoke: never } }));

test("a server's tools are listed with the stored key, page by page, whatever their names", async () => {
  const names = ["a b/c", "a.b", "x".repeat(67)];
  const mcp = await mcpServer(Object.fromEntries(names.map((name) => [name, { run: never }])), { apiKey: "right-key" });
  await api.ok("PUT", "/v1/connections/docs", mcp.connection());

  expect((await api.list("/v1/connections/docs/tools?limit=1")).map((tool) => tool.name)).toEqual(names);
});

test("a function's tools are those that its connection declares", async () => {
  await api.ok("PUT", "/v1/connections/fn", LAMBDA);

  expect(await api.list("/v1/connections/fn/tools")).toEqual([
    { name: "search", inputSchema: { type: "object", properties: {} }, repeatable: true },
  ]);
});

test("a listing that can't be had says why", async () => {
  const mcp = await mcpServer({}, { apiKey: "right-key" });
  await api.ok("PUT", "/v1/connections/locked", { ...mcp.connection(), apiKey: "wrong-key" });
  const problem = async (name: string) => (await api.send("GET", `/v1/connections/${name}/tools`)).body;

  expect(await problem("locked")).toMatchObject({ status: 502, detail: expect.stringMatching(/401.*\[redacted]/) });
  expect(await problem("fake")).toMatchObject({
    status: 409,
    detail: expect.stringContaining("only mcp, lambda and a2a"),
  });
  expect(await problem("missing")).toMatchObject({ status: 404 });
});

test.each([
  ["a function that isn't allowed", { functionArn: `${ARN}2` }, "functionArn", "toolFunctions"],
  ["a timeout that Lambda couldn't wait for", { timeoutSeconds: 841 }, "timeoutSeconds", "840"],
  ["a name used twice", { tools: [{ name: "a" }, { name: "a" }] }, "tools.1.name", "twice"],
  ["a schema of a string", withSchema({ type: "string" }), "tools.0.inputSchema", "object"],
  ["a misspelt type", withSchema({ properties: { a: { type: "text" } } }), "tools.0.inputSchema", "text"],
  ["a dangling reference", withSchema({ properties: { a: { $ref: "#/$defs/b" } } }), "tools.0.inputSchema", "$defs/b"],
  ["properties that aren't an object", withSchema({ properties: 5 }), "tools.0.inputSchema", "properties"],
])("%s is refused when the connection is put", async (_name, change, path, words) => {
  const { body } = await api.send("PUT", "/v1/connections/bad", { ...LAMBDA, ...change });

  expect(body).toMatchObject({ status: 422, errors: [{ path, message: expect.stringContaining(words) }] });
});

test("a tool connection is no model's, and its settings are read without its secrets", async () => {
  const { platform } = deployment().backend;
  const mcp = await mcpServer({}, { apiKey: "right-key" });
  await api.ok("PUT", "/v1/connections/keyed", mcp.connection());
  const { modelConnections, toolConnections } = await knownConnections(platform);
  const secrets = { ...platform.secrets, get: () => Promise.reject(new Error("A secret was read")) };

  expect([modelConnections.has("keyed"), toolConnections.has("keyed")]).toEqual([false, true]);
  expect(toolConnections.has("fake")).toBe(false);
  expect(await connectionSettings({ ...platform, secrets }, "keyed")).toEqual({ type: "mcp", baseUrl: mcp.url });
});
