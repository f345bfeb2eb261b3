import { expect, test } from "vitest";
import { startAgent } from "../support/a2a-agent.ts";
import { addCollector, CALLER, TRACEPARENT, treeOf } from "../support/collector.ts";
import { chain } from "../support/protocols.ts";
import { refunding, useRefunds } from "../support/requests.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, deployment } = useWorld();
const { mcp } = await useRefunds(api);

test("a run is one trace under its caller's span, with tokens and cost, and its tools are given their own spans", async () => {
  const collector = await addCollector(api, { headers: { "x-token": "7f3a" } });
  const events = [];
  const functionArn = deployment().standInForTool((event) => events.push(event) && "ok");
  await api.ok("PUT", "/v1/connections/fn", { type: "lambda", functionArn, tools: [{ name: "note" }] });
  const agent = await startAgent(() => ({ state: "COMPLETED", say: "Booked." }));
  await api.ok("PUT", "/v1/connections/travel", agent.connection);
  const c = { type: "tool", tool: "travel/send_message", arguments: { message: "Book it." } };
  fake.respond = ({ toolResults }) => (toolResults.length === 0 ? refunding(40) : "Done.");
  // Long enough for the run's spec and its prompt to be in blobs.
  const { nodes } = chain(["a"], { a: { tools: ["pay/refund"], prompt: "Long. ".repeat(6000) } });
  const protocol = await api.publish({
    nodes: { ...nodes, b: { type: "tool", tool: "fn/note" }, c },
    edges: [["a", "b", "c"]],
  });
  const start = (traceparent: string) =>
    api.ok(
      "POST",
      "/v1/runs",
      { protocol, tags: { ticket: "7" } },
      { headers: { traceparent, tracestate: "vendor=1", "idempotency-key": "once" } },
    );
  const { id } = await start(TRACEPARENT);
  expect((await start(TRACEPARENT.replace("4bf9", "aaaa"))).id).toBe(id);
  const { usage } = await api.wait(id);

  const spans = await collector.traceOf(id);
  expect(treeOf(spans)).toEqual([
    `invoke_workflow ${protocol}`,
    "  invoke_agent a",
    "    chat model",
    "    execute_tool refund",
    "    chat model",
    "  tool b",
    "    execute_tool note",
    "  tool c",
    "    execute_tool send_message",
  ]);
  const root = spans.at(-1);
  expect(root).toMatchObject({ traceId: CALLER.traceId, parentSpanId: CALLER.spanId, traceState: "vendor=1" });
  expect(root.attributes).toMatchObject({ "consort.tag.ticket": "7", "consort.total.cost_usd": usage.costUsd });
  const sum = (name: string) => spans.reduce((total, { attributes }) => total + (attributes[name] ?? 0), 0);
  expect([sum("gen_ai.usage.input_tokens"), sum("gen_ai.usage.output_tokens"), sum("consort.cost_usd")]).toEqual([
    usage.inputTokens,
    usage.outputTokens,
    expect.closeTo(usage.costUsd, 10),
  ]);
  expect(usage.costUsd).toBeGreaterThan(0);
  expect(spans.find(({ name }) => name === "chat model").attributes).toMatchObject({
    "gen_ai.provider.name": "openai-compatible",
    "gen_ai.request.model": "model",
  });
  expect(collector.requests[0].headers).toMatchObject({ "x-token": "7f3a", "content-type": "application/json" });

  const contextOf = (tool: string) => ({
    traceparent: `00-${CALLER.traceId}-${spans.find(({ name }) => name === `execute_tool ${tool}`).spanId}-01`,
    tracestate: "vendor=1",
  });
  expect(mcp.calls).toMatchObject([{ headers: contextOf("refund"), meta: contextOf("refund") }]);
  expect(events).toMatchObject([contextOf("note")]);
  expect(agent.traceparents[0]).toBe(contextOf("send_message").traceparent);
});

test("a collector that is down holds up no run, and gets the trace when it is back", async () => {
  const [silent, down] = [await addCollector(api), await addCollector(api)];
  silent.answer = () => "hang";
  down.answer = () => ({ status: 503 });
  const { id, status } = await api.run(chain(["a"]));
  await expect.poll(() => down.requests.filter(({ body }) => body.includes(id)).length).toBeGreaterThan(0);
  expect([status, (await api.run(chain(["b"]))).status]).toEqual(["completed", "completed"]);

  down.answer = () => ({ status: 200 });
  expect(await down.traceOf(id)).toHaveLength(3);
  expect(new Set(down.requests.map(({ body }) => body).filter((body) => body.includes(id))).size).toBe(1);
});
