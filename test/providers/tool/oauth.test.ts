import { expect, test } from "vitest";
import { call, failure, httpServer, list, mcpServer } from "./servers.ts";

const SECRET = "client-Secret-8841";

/** An MCP server that takes only the latest token of its authorization server, and names `advertised` as that. */
async function guardedServer(advertised?: string) {
  const grants: Record<string, string>[] = [];
  const heard: string[] = [];
  const state = { token: "", status: 200 };
  const json = { "content-type": "application/json" };
  const issuer: string = await httpServer((response, body, { method, headers }) => {
    heard.push(JSON.stringify(headers));
    const endpoints = { authorization_endpoint: `${issuer}/authorize`, token_endpoint: `${issuer}/token` };
    const answer = (status: number, reply: object) => void response.writeHead(status, json).end(JSON.stringify(reply));
    if (method === "GET") return answer(200, { issuer, ...endpoints, response_types_supported: ["code"] });
    if (headers.authorization !== `Basic ${btoa(`team:${SECRET}`)}`) {
      return answer(401, { error: "invalid_client", error_description: `Not ours: ${headers.authorization}` });
    }
    state.token = `Token-${grants.push(Object.fromEntries(new URLSearchParams(body)))}-77aa31`;
    answer(state.status, { access_token: state.token, token_type: "Bearer" });
  });
  const mcp = await mcpServer({ whoami: { run: () => `You sent ${state.token}` } });
  const front: string = await httpServer(async (response, body, { method, headers }) => {
    const metadata = { resource: `${front}/mcp`, authorization_servers: [advertised ?? issuer] };
    if (method === "GET") return void response.writeHead(200, json).end(JSON.stringify(metadata));
    if (headers.authorization !== `Bearer ${state.token}`) {
      const challenge = `Bearer scope="tools", resource_metadata="${advertised ?? front}/metadata"`;
      return void response.writeHead(401, { "www-authenticate": challenge }).end();
    }
    const reply = await fetch(mcp.url, { method, body, headers: { ...headers, connection: "close" } });
    response.writeHead(reply.status, { "content-type": reply.headers.get("content-type") }).end(await reply.text());
  });
  const oauth = { issuer, clientId: "team" };
  const connection = { type: "mcp" as const, baseUrl: `${front}/mcp`, oauth, secret: SECRET };
  return { connection, grants, heard, state, mcp };
}

test("one token serves many calls, is replaced when it is refused, and is in no result", async () => {
  const { connection, grants, state, mcp } = await guardedServer();
  const results = await Promise.all([1, 2, 3].map(() => call(connection, "whoami")));
  expect(grants).toEqual([{ grant_type: "client_credentials", scope: "tools", resource: connection.baseUrl }]);

  state.token = "expired";
  results.push(await call(connection, "whoami"));
  expect(results).toEqual(Array(4).fill({ type: "result", text: "You sent [redacted]", isError: false }));
  expect([grants.length, mcp.calls.length]).toEqual([2, 4]);
});

test("a wrong secret is a matter of credentials, and an outage of the issuer is one to wait out", async () => {
  const { connection, state } = await guardedServer();
  const wrong = { ...connection, secret: "wrong-Secret-1290" };
  const listing = await list(wrong);

  expect(listing).toMatchObject({
    type: "blocked",
    code: "bad_credentials",
    message: expect.stringMatching(/invalid_client.*redacted/),
  });
  expect(JSON.stringify(listing)).not.toContain(btoa("team:wrong-Secret-1290"));
  expect(await call(wrong, "whoami")).toEqual(failure(/not run.*gave no token/));
  state.status = 503;
  const outage = await list(connection);
  expect([outage.type, JSON.stringify(outage).includes(state.token)]).toEqual(["transient", false]);
});

test("the secret goes only to the connection's issuer, and the server's headers and query never do", async () => {
  const strays: string[] = [];
  const other = await httpServer((response, _, { url }) => void response.writeHead(404).end(String(strays.push(url))));
  const { connection, heard, grants } = await guardedServer(other);
  const secretive = { ...connection, baseUrl: `${connection.baseUrl}?key=q-5521`, headers: { "x-key": "h-5521" } };

  expect((await list(secretive)).type).toBe("tools");
  expect([strays, JSON.stringify([heard, grants]).includes("-5521")]).toEqual([[], false]);
});
