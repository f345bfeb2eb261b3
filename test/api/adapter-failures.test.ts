import { expect, onTestFinished, test, vi } from "vitest";
import { assistant } from "../support/conversations.ts";
import { startLocalDeployment } from "../support/deployment.ts";
import { latch } from "../support/latch.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, deployment } = useWorld(startLocalDeployment);
const headers = { accept: "application/json, text/event-stream", "a2a-version": "1.0" };

const REQUESTS = {
  MCP: (name: string) => {
    const params = { name, arguments: { message: "Hi" }, _meta: { progressToken: 1 } };
    return { path: "/mcp", body: { jsonrpc: "2.0", id: 1, method: "tools/call", params } };
  },
  "AG-UI": (name: string) => ({
    path: `/v1/protocols/${name}/ag-ui`,
    body: { threadId: name, runId: "r", messages: [{ id: "m", role: "user", content: "Hi" }] },
  }),
  A2A: (name: string) => ({
    path: `/a2a/${name}/message:stream`,
    body: { message: { messageId: "m", role: "ROLE_USER", parts: [{ text: "Hi" }] } },
  }),
};

test.each(Object.keys(REQUESTS))(
  "%s: an error in mid-stream is logged, and the client gets only its id",
  async (kind) => {
    const { open, opened } = latch();
    fake.respond = () => opened.then(() => "Done.");
    onTestFinished(open);
    const { path, body } = REQUESTS[kind](await api.publish(assistant()));
    const { table } = deployment().platform;
    const query = table.query.bind(table);
    const broken = vi.spyOn(table, "query").mockImplementation((wanted) => {
      if (JSON.stringify(wanted).includes("feed#")) throw new Error("The table consort-private is gone");
      return query(wanted);
    });
    onTestFinished(() => broken.mockRestore());

    const { status, text } = await api.send("POST", path, body, { headers });
    expect([status, text.includes("consort-private")]).toEqual([200, false]);
    const [, requestId] = /under the request id ([\w-]+)/.exec(text);
    expect(deployment().logs.find((line) => line.includes(requestId))).toContain("consort-private");
  },
);
