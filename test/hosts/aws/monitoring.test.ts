import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { TIMEOUT_SECONDS } from "../../../lib/platform/functions.ts";
import { METRIC_NAMESPACE, METRICS } from "../../../lib/platform/metrics.ts";
import { synthesise } from "./synth.ts";

const stack = synthesise();
const alarms = stack.all("CloudWatch::Alarm").map(({ Properties }) => Properties);
const dashboard: { widgets: { properties: { metrics?: unknown[][] } }[] } = JSON.parse(
  String(stack.one("CloudWatch::Dashboard").Properties.DashboardBody),
);
const graphed = dashboard.widgets.flatMap(({ properties }) => properties.metrics ?? []);

test("every alarm names an entry of the runbook, and every entry has an alarm", () => {
  const [, runbook = ""] = readFileSync("docs/operating.md", "utf8").split("\n## Runbook\n");
  const entries = [...runbook.matchAll(/^### (.+)$/gm)].map(([, heading]) => heading);
  const named = alarms.map(
    ({ AlarmDescription }) => /"(.+)" in .*docs\/operating\.md/.exec(`${AlarmDescription}`)?.[1],
  );
  expect(new Set(named)).toEqual(new Set(entries));
});

test.each(["Errors", "Throttles"])("every function has an alarm on its %s", (metric) => {
  const watched = JSON.stringify(alarms.filter(({ MetricName }) => MetricName === metric));
  for (const name of Object.keys(TIMEOUT_SECONDS)) expect(watched).toContain(`<${stack.lambda(name).id}>`);
});

test("only housekeeping's silence raises an alarm in an idle deployment", () => {
  expect(alarms.filter(({ TreatMissingData }) => TreatMissingData !== "notBreaching")).toMatchObject([
    { MetricName: "Invocations", ComparisonOperator: "LessThanThreshold", TreatMissingData: "breaching" },
  ]);
});

test("alarms and graphs look for Consort's metrics where every function writes them", () => {
  const services = new Set(Object.keys(TIMEOUT_SECONDS).map((name) => stack.variables(name).POWERTOOLS_SERVICE_NAME));
  expect(services.size).toBe(1);
  const [service] = services;
  const own = alarms.filter(({ Namespace }) => Namespace === METRIC_NAMESPACE);
  expect(own.map(({ MetricName }) => MetricName)).toEqual(["ExecutionsDied", "RunsPaused", "InternalErrors"]);
  for (const { Dimensions } of own) expect(Dimensions).toEqual([{ Name: "service", Value: service }]);
  for (const name of Object.keys(METRICS)) {
    expect(graphed.map((metric) => metric.slice(0, 4))).toContainEqual([METRIC_NAMESPACE, name, "service", service]);
  }
});

test("the dashboard stays within the 50 metrics of a free one", () => {
  expect(graphed.length).toBeLessThanOrEqual(50);
});
