import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startMcpServer } from "../support/mcp-server.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();

const mcp = await startMcpServer({});
beforeAll(() => api.ok("PUT", "/v1/connections/box", mcp.connection()));
beforeEach(() => {
  mcp.calls.length = 0;
});
afterAll(() => mcp.close());

const INPUTS = { ids: "array", count: "integer", note: { type: "string", default: null } };

function runTool(run: (given: object) => unknown, node: object = {}) {
  mcp.tools = { look: { run } };
  return api.run(
    { inputs: INPUTS, nodes: { look: { type: "tool", tool: "box/look", ...node } } },
    { ids: [1, 2], count: 3 },
  );
}

test("a lone reference keeps its type, no model is called, and the result's fields are read", async () => {
  const given = {
    count: "{{input.count}}",
    deep: { ids: ["{{input.ids}}", "n={{input.count}}"] },
    note: "{{input.note}}",
    raw: "{{item}}",
  };
  const run = await runTool(() => ({ total: 5, other: 1 }), { arguments: given, output: { total: "integer" } });
  expect(mcp.calls.map((call) => call.arguments)).toEqual([
    { count: 3, deep: { ids: [[1, 2], "n=3"] }, raw: "{{item}}" },
  ]);
  expect([run.status, run.fields, fake.calls.length]).toEqual(["completed", { total: 5 }, 0]);
});

test("a single field takes a result that is no object, whole however long", async () => {
  const long = Array(20_000).fill("abc");
  expect((await runTool(() => JSON.stringify(long), { output: { rows: "array" } })).fields.rows).toHaveLength(20_000);
});

test("each item makes its own call", async () => {
  const run = await runTool(({ id }) => String(id * 2), {
    each: "input.ids",
    arguments: { id: "{{item}}" },
    output: { twice: "integer" },
  });
  expect(run.fields).toEqual({ twice: [2, 4] });
  expect(new Set(mcp.calls.map((call) => call.idempotencyKey)).size).toBe(2);
});

test("a tool's error fails the node, and a resume calls it again", async () => {
  const run = await runTool(() => ({ isError: true, content: [{ type: "text", text: "No such order" }] }));
  expect(run.error).toEqual({ code: "tool_failed", message: "box/look: No such order", node: "look" });
  mcp.tools = { look: { run: () => "Found." } };
  expect([(await api.resume(run.id)).output, mcp.calls.length]).toEqual(["Found.", 2]);
});

test("a result that doesn't fit fails the node, and a resume doesn't repeat the call", async () => {
  const run = await runTool(() => ({ total: "many" }), { output: { total: "integer" } });
  expect(run.error).toMatchObject({
    code: "fields_missing",
    message: expect.stringContaining('field "total" must be a whole number'),
  });
  expect([(await api.resume(run.id)).error.code, mcp.calls.length]).toEqual(["fields_missing", 1]);
});

test("a tool that the server lacks is named", async () => {
  expect((await runTool(() => "", { tool: "box/absent" })).error.message).toContain('offers no tool "absent"');
});
