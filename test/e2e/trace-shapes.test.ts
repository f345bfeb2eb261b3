import { expect, test } from "vitest";
import { building, putBacklog, stories } from "../support/backlogs.ts";
import { addCollector, CALLER, TRACEPARENT, treeOf } from "../support/collector.ts";
import { fields, looped, router } from "../support/graphs.ts";
import { latch } from "../support/latch.ts";
import { CRITIC, chain, verdict } from "../support/protocols.ts";
import { GUARDED, refunding, refundOnce, useRefunds } from "../support/requests.ts";
import { reuseOf } from "../support/reuse.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();
const { mcp, answer } = await useRefunds(api);

const REFUSED = { error: { status: 400, message: "Refused" } };
const attributeOf = (spans, name: string) => spans.flatMap(({ attributes }) => attributes[name] ?? []);

test("no text leaves without includeContent, and each kind does with it", async () => {
  const [bare, full] = [await addCollector(api), await addCollector(api, { includeContent: true })];
  mcp.tools = {
    refund: { run: () => "secret-result" },
    balance: { run: () => Promise.reject(new Error("secret-error")) },
  };
  fake.respond = ({ system, toolResults }) => {
    if (system === "critic") return verdict(true, "secret-feedback");
    if (system === "b") return { error: { status: 400, message: "secret-refusal" } };
    const invented = ["balance", "secret-name"].map((name) => ({ name, arguments: {} }));
    return toolResults.length > 0
      ? "secret-reply"
      : { toolCalls: [...refunding("secret-argument").toolCalls, ...invented] };
  };
  const a = { system: "secret-system", prompt: "secret-prompt", tools: ["pay/*"], critic: CRITIC };
  const { id } = await api.run({ inputs: { x: "string" }, ...chain(["a", "b"], { a }) }, { x: "secret-input" });

  const secretsIn = (spans) => [...new Set(JSON.stringify(spans).match(/(?<=secret-)[a-z]+/g))].sort().join(" ");
  expect(secretsIn(await bare.traceOf(id))).toBe("");
  const spans = await full.traceOf(id);
  expect(secretsIn(spans)).toBe("argument error feedback input name prompt refusal reply result system");
  expect(JSON.parse(attributeOf(spans, "gen_ai.input.messages")[1])).toMatchObject([
    { role: "tool", parts: Array(3).fill({ type: "tool_call_response" }) },
  ]);
});

test("a run that waits for a person is traced up to there, and what follows joins the same trace", async () => {
  const collector = await addCollector(api, { includeContent: true });
  fake.respond = refundOnce;
  const child = await api.publish(chain(["a"], { a: GUARDED }));
  const { id, protocol } = await api.run({ nodes: { sub: { type: "protocol", protocol: child } } });
  expect(await collector.traceOf(id)).toHaveLength(4);

  const { output } = await answer(id, { approved: true, arguments: { amount: 25 } });
  const spans = await collector.traceOf(id, 2);
  expect(treeOf(spans)).toEqual([
    `invoke_workflow ${protocol}`,
    `  invoke_workflow ${child}`,
    "    invoke_agent a",
    "      chat model",
    "    invoke_agent a",
    "      execute_tool refund",
    "      chat model",
    `  invoke_workflow ${protocol}`,
    `    invoke_workflow ${child}`,
  ]);
  expect(attributeOf(spans, "consort.run.status")).toEqual(["paused", "completed"]);
  expect(attributeOf(spans, "gen_ai.tool.call.arguments")).toEqual(['{"amount":25}']);
  expect(JSON.parse(spans.at(-1).attributes["gen_ai.output.messages"])[0].parts[0].content).toBe(output);
  expect(mcp.calls[0].headers.traceparent).toBeUndefined();
});

test("a failed run that is resumed repeats no span, even if the collector gets both parts afterwards", async () => {
  const collector = await addCollector(api);
  collector.answer = () => ({ status: 503 });
  fake.respond = ({ system }) => (system === "b" ? REFUSED : "ok");
  const { id, protocol, error } = await api.run(chain(["a", "b"]));
  fake.respond = () => "ok";
  await api.resume(id);
  collector.answer = () => ({ status: 200 });

  expect(treeOf(await collector.traceOf(id, 2))).toEqual([
    `invoke_workflow ${protocol} !${error.code}`,
    "  invoke_agent a",
    "    chat model",
    `  invoke_agent b !${error.code}`,
    `    chat model !${error.code}`,
    `  invoke_workflow ${protocol}`,
    "    invoke_agent b",
    "      chat model",
  ]);
});

test("a tool call that a cancel cuts short still has its span", async () => {
  const collector = await addCollector(api);
  const [began, never] = [latch(), latch()];
  mcp.tools = { refund: { run: () => began.open() ?? never.opened } };
  fake.respond = refundOnce;
  const id = await api.start(chain(["a"], { a: { tools: ["pay/*"] } }));
  await began.opened;
  await api.cancel(id);

  const spans = await collector.traceOf(id);
  expect(treeOf(spans).slice(1)).toEqual(["  invoke_agent a", "    chat model", "    execute_tool refund !cancelled"]);
  expect(attributeOf(spans, "consort.run.status")).toEqual(["cancelled"]);
});

test("each pass of a loop has a span, and a skipped node has none", async () => {
  const collector = await addCollector(api);
  fake.respond = () => fields({ passed: fake.calls.length > 2, queue: "billing" });
  const turnsOf = async (protocol: object) =>
    attributeOf(await collector.traceOf((await api.run(protocol)).id), "consort.turn").join(" ");
  expect(await turnsOf(looped())).toBe("coder:pass-0001 coder:pass-0002 ship tester:pass-0001 tester:pass-0002");
  expect(await turnsOf(router())).toBe("billing classify reply");
});

test("a reused turn names its source, and has no call and no cost", async () => {
  const collector = await addCollector(api);
  const source = await api.run(chain(["a", "b"]));
  const { id, usage } = await reuseOf(api).rerun(source, chain(["a", "b"], { b: { prompt: "Changed." } }));

  const spans = await collector.traceOf(id);
  expect(treeOf(spans).slice(1)).toEqual(["  invoke_agent a", "  invoke_agent b", "    chat model"]);
  expect(attributeOf(spans, "consort.reused_from")).toEqual([source.id]);
  expect(attributeOf(spans, "consort.total.cost_usd")).toEqual([0, usage.costUsd, usage.costUsd]);
});

test("a backlog's run goes under its caller's span too", async () => {
  const collector = await addCollector(api);
  fake.respond = building;
  const { path } = await putBacklog(api, { stories: stories("log-in") });
  const { id } = await api.ok("POST", `${path}/runs`, {}, { headers: { traceparent: TRACEPARENT } });

  const spans = await collector.traceOf(id);
  expect(treeOf(spans).slice(1, 4)).toEqual(["  invoke_agent dev", "    chat model", "    execute_tool write_file"]);
  expect([spans.at(-1).parentSpanId, attributeOf(spans, "consort.node")[0]]).toEqual([CALLER.spanId, "log-in"]);
});

test("each run of a sweep is a trace of its own, with its cell", async () => {
  const collector = await addCollector(api);
  const sweeps = sweepsOf(api);
  await sweeps.sweep(await sweeps.define(chain(["a"]), { factors: TONE, replicates: 1 }));

  const roots = () => collector.spans.filter(({ attributes }) => attributes["consort.tag.cell"]);
  await expect.poll(() => new Set(roots().map(({ traceId }) => traceId)).size).toBe(2);
});
