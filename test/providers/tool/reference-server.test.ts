import { afterAll, beforeAll, expect, test } from "vitest";
import { callTool } from "../../../lib/providers/tool/call.ts";
import { type EverythingServer, startEverythingServer } from "../../support/everything-server.ts";
import { chain } from "../../support/protocols.ts";
import { useWorld } from "../../support/world.ts";
import { call, failure, never, REQUEST, unaborted } from "./servers.ts";

const { api, fake } = useWorld();
let server: EverythingServer;
const connection = () => ({ type: "mcp" as const, baseUrl: server.url });
beforeAll(async () => {
  server = await startEverythingServer();
});
afterAll(() => server.close());

test("the reference server keeps its state between a turn's calls, and every session is ended", async () => {
  await api.ok("PUT", "/v1/connections/everything", connection());
  const toggle = { toolCalls: [{ name: "toggle-simulated-logging", arguments: {} }] };
  fake.respond = ({ toolResults }) =>
    toolResults.length < 2 ? toggle : toolResults.map(({ text }) => text).join("\n");
  const run = await api.run(chain(["a"], { a: { tools: ["everything/toggle-simulated-logging"] } }));

  expect(run.output).toMatch(/^Started simulated.*\nStopped simulated/);
  // One for the listing, and one for the calls.
  await expect
    .poll(() => server.output().match(/Session initialized|Transport closed/g))
    .toEqual(["Session initialized", "Transport closed", "Session initialized", "Transport closed"]);
});

test("its structured content reaches the model once", async () => {
  const outcome = await call(connection(), "get-structured-content", { location: "Chicago" });

  expect(JSON.parse(outcome.type === "result" ? outcome.text : "")).toHaveProperty("temperature");
});

test("its 400 for an unknown session is taken for a lost one", async () => {
  const keeper = async (_open: unknown, lostId?: string) => ({
    session: { id: "forgotten", version: "2025-11-25" },
    isReplacement: lostId !== undefined,
  });
  const request = { ...REQUEST, tool: "echo", arguments: { message: "Hi" } };
  const platform = { toolFunctions: { allowed: [], invoke: never } };

  expect(await callTool(platform, connection(), request, unaborted(), { session: keeper })).toEqual(
    failure(/not run.*session.*lost/),
  );
});
