import { expect, onTestFinished, test } from "vitest";
import { createProject } from "../../clients/cli/project.ts";
import { CALLER, startCollector, TRACEPARENT } from "../../support/collector.ts";
import { numbered } from "../../support/protocols.ts";

test("a collector is added and tested, and a command sends every batch under TRACEPARENT before it exits", async () => {
  const [project, collector] = [await createProject(() => "é".repeat(16_000)), await startCollector()];
  onTestFinished(() => project.close());
  const url = `${collector.url}/v1/traces`;
  await project.consort("connection", "add", "otel", "--type", "otlp", "--base-url", url, "--include-content");
  collector.answer = () => ({ status: 401 });
  expect(await project.consort("connection", "test", "otel")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/HTTP 401.*headers/s),
  });
  collector.answer = () => ({ status: 200 });
  const { traceId } = await project.json("connection", "test", "otel");
  expect(collector.spans.splice(0)).toMatchObject([{ traceId }]);

  const inputs = { items: { type: "array", default: numbered(80) } };
  const nodes = { worker: { each: "input.items", prompt: "{{item}}" } };
  await project.write("map.yaml", JSON.stringify({ name: "map", model: "openai/gpt-5-mini", inputs, nodes }));
  const { code } = await project.start(["run", "map.yaml"], { env: { TRACEPARENT, TRACESTATE: "a=\n1" } }).done;
  expect([code, collector.spans.length, collector.requests.length > 5]).toEqual([0, 162, true]);
  expect(collector.spans.at(-1)).toMatchObject({ traceId: CALLER.traceId, parentSpanId: CALLER.spanId });
});
