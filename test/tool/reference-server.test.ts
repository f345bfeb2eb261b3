import { afterAll, beforeAll, expect, test } from "vitest";
import { listTools } from "../../lib/tool/list.ts";
import { type EverythingServer, startEverythingServer } from "../support/everything-server.ts";

let server: EverythingServer;
beforeAll(async () => {
  server = await startEverythingServer();
});
afterAll(() => server.close());

test("the reference server's tools are listed", async () => {
  const listing = await listTools(
    { type: "mcp", baseUrl: server.url, timeoutSeconds: 30 },
    new AbortController().signal,
  );
  expect(listing).toMatchObject({ tools: expect.arrayContaining([expect.objectContaining({ name: "get-sum" })]) });
});
