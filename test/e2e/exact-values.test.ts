import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { calling } from "../support/backlogs.ts";
import { startMcpServer } from "../support/mcp-server.ts";
import { chain } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();

const LONG = "1234567890123456789";

const mcp = await startMcpServer({ show: { input: { id: z.unknown() }, run: ({ id }) => JSON.stringify(id) } });
beforeAll(() => api.ok("PUT", "/v1/connections/box", mcp.connection()));
afterAll(() => mcp.close());

test("arguments reach a tool as they were written, or the model is told why they can't", async () => {
  const ids = [`[${LONG}]`, "1.000000000000000001", '"\\ud83d"', `"${LONG}"`, "6.02e23", '"\\ud83d\\ude00"'];
  const calls = ids.map((id) => ({ name: "show", arguments: `{"id": ${id}}` }));
  fake.respond = ({ messages }) => (messages.length === 1 ? calling(...calls) : "Done.");
  await api.run(chain(["a"], { a: { tools: ["box/show"] } }));

  expect(fake.calls[1].toolResults.map(({ text }) => text)).toEqual([
    expect.stringMatching(/not run.*"id\.0".*Send it as a string/),
    expect.stringMatching(/not run.*"id".*Send it as a string/),
    expect.stringMatching(/not run.*half of a surrogate pair/),
    `"${LONG}"`,
    "6.02e+23",
    '"😀"',
  ]);
  expect(mcp.calls).toHaveLength(3);
});

test.each([
  ["integer", LONG, "id"],
  ["object", `{"inner": ${LONG}}`, "id.inner"],
])("a field of type %s is never rounded", async (type, value, path) => {
  fake.respond = () => `{"id": ${value}}`;
  const run = await api.run(chain(["a"], { a: { output: { id: { type, required: true } } } }));
  expect(run.error.code).toBe("fields_missing");
  expect(run.error.message).toContain(`"${path}" has more digits than can be kept exactly; declare it as a string`);
});

test("an extraction call that shortens a long integer is not believed", async () => {
  fake.respond = () => `{"id": ${fake.calls.length === 1 ? LONG : LONG.slice(0, 15)}}`;
  const run = await api.run(chain(["a"], { a: { output: { id: { type: "integer", required: true } } } }));
  expect(run.error).toMatchObject({ code: "fields_missing", message: expect.stringContaining("more digits") });
});

test("a long fraction, and a long integer that no field declares, don't spoil an answer", async () => {
  fake.respond = () => `{"pi": 3.14159265358979323846, "stray": ${LONG}}`;
  const run = await api.run(chain(["a"], { a: { output: { pi: "number" } } }));
  expect([run.fields, run.usage.modelCalls]).toEqual([{ pi: Math.PI }, 1]);
});

test.each(["application/json", "application/yaml"])(
  "an input that would be rounded is refused, in %s",
  async (type) => {
    const protocol = await api.publish({ ...chain(["a"]), inputs: { ids: "array" } });
    const body = `{"protocol": "${protocol}", "input": {"ids": [6.02e23, "${LONG}", ${LONG}]}}`;
    const reply = await api.send("POST", "/v1/runs", body, { headers: { "content-type": type } });
    expect([reply.status, reply.body.errors]).toMatchObject([
      422,
      [{ path: "input.ids.2", message: expect.stringContaining("give it as a string") }],
    ]);
  },
);
