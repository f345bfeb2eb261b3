import { expect, test } from "vitest";
import { readConnection } from "../../../lib/clients/cli/files/connection.ts";
import { getConnectionRecord } from "../../../lib/store/connections.ts";
import { chain } from "../../support/protocols.ts";
import { useWorld } from "../../support/world.ts";
import { httpServer, mcpServer } from "./servers.ts";

const { api, fake, stored, deployment } = useWorld();
const QUERY = "?token=Hidden%2F42xyz&mode=full";
const put = (name: string, baseUrl: string) => api.send("PUT", `/v1/connections/${name}`, { type: "mcp", baseUrl });
const formatOf = async (name: string) => (await getConnectionRecord(deployment().platform, name))?.format;

test("a query goes with every request, and is in no view, record, result or log", async () => {
  const mcp = await mcpServer({ echo: { run: () => `Hidden/42xyz at ${mcp.paths[0]}` } }, { style: "stateful" });
  const views = [await put("box", mcp.url + QUERY), await api.list("/v1/connections")];
  fake.respond = ({ toolResults }) => toolResults[0]?.text ?? { toolCalls: [{ name: "echo", arguments: {} }] };
  const run = await api.run(chain(["a"], { a: { tools: ["box/echo"] } }));

  expect(run.output).toBe("[redacted] at /mcp?[redacted]");
  expect(new Set(mcp.paths)).toEqual(new Set([`/mcp${QUERY}`]));
  expect(await api.get("/v1/connections/box")).toMatchObject({ baseUrl: mcp.url, hasQuery: true });
  const records = [await stored("connections", "none"), await stored(`run#${run.id}`, `runs/${run.id}`)];
  expect(JSON.stringify([views, records, deployment().logs])).not.toContain("Hidden");
});

test.each([401, 404, 307])("a %i that echoes the query is redacted", async (status) => {
  const url = await httpServer((response, _body, { url }) => response.writeHead(status, { location: url }).end(url));
  await put(`echo${status}`, url + QUERY);
  const reply = JSON.stringify(await api.send("GET", `/v1/connections/echo${status}/tools`));

  expect(reply).toContain("/?[redacted]");
  expect(reply).not.toContain("Hidden");
});

test("a query that is left out is kept for the same URL, never sent to another, and removed by a bare ?", async () => {
  const mcp = await mcpServer({});
  const pathUsed = () => api.list("/v1/connections/kept/tools").then(() => mcp.paths.at(-1));
  await put("kept", mcp.url + QUERY);

  await put("kept", (await api.get("/v1/connections/kept")).baseUrl);
  expect([await pathUsed(), await formatOf("kept")]).toEqual([`/mcp${QUERY}`, 2]);
  expect(JSON.stringify(await put("kept", `${mcp.url}/other`))).toContain("its query must be given again");
  await put("kept", `${mcp.url}?token=new`);
  expect(await pathUsed()).toBe("/mcp?token=new");
  await put("kept", `${mcp.url}?`);
  expect([await pathUsed(), await formatOf("kept")]).toEqual(["/mcp", 1]);
  expect(await api.get("/v1/connections/kept")).not.toHaveProperty("hasQuery");
});

test.each(["http://a.test/?k=Hidden#top", "http://a.test/?k=Hidden x", "http://u:Hidden@a.test/?k", "a.test?k=Hidden"])(
  "%s is refused without being quoted",
  async (url) => {
    const reply = await put("bad", url);

    expect(reply.status).toBe(422);
    expect(JSON.stringify(reply)).not.toContain("Hidden");
  },
);

test("the CLI reads such a URL from a variable", async () => {
  const { body } = await readConnection({ type: "mcp", baseUrlEnv: "URL" }, { URL: `http://a.test/${QUERY}` });

  expect(body).toEqual({ type: "mcp", baseUrl: `http://a.test/${QUERY}` });
});
